package io.bactrian.camel.internal.exchange.rows;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.camel.support.ObjectHelper;
import org.jspecify.annotations.Nullable;

/**
 * The fields of an item: a map's entries, or the properties of a record or a bean. Jackson finds the properties, so
 * {@code @JsonProperty} and {@code @JsonIgnore} hold. The values are not serialized, and keep their classes.
 */
final class Fields {
    private static final ObjectMapper JACKSON = new ObjectMapper();

    private static final ClassValue<Map<String, AnnotatedMember>> GETTERS = new ClassValue<>() {
        @Override
        protected Map<String, AnnotatedMember> computeValue(Class<?> type) {
            Map<String, AnnotatedMember> getters = new LinkedHashMap<>();
            SerializationConfig config = JACKSON.getSerializationConfig();
            BeanDescription bean = config.introspect(JACKSON.constructType(type));
            Set<String> ignored = config.getAnnotationIntrospector()
                    .findPropertyIgnoralByName(config, bean.getClassInfo())
                    .findIgnoredForSerialization();
            for (BeanPropertyDefinition property : bean.findProperties()) {
                if (property.couldSerialize() && !ignored.contains(property.getName())) {
                    property.getAccessor().fixAccess(false);
                    getters.put(property.getName(), property.getAccessor());
                }
            }
            return getters;
        }
    };

    private Fields() {}

    /** Refuses an item that has none. */
    static Map<?, ?> of(@Nullable Object item, String target) {
        Map<?, ?> fields = item instanceof Map<?, ?> map ? map : item != null && isBean(item) ? properties(item) : null;
        if (fields == null) {
            throw new IllegalArgumentException("Cannot write "
                    + (item == null ? "null" : "a " + item.getClass().getName()) + " to \"" + target
                    + "\". The body must be a Map, a record, a bean, JSON, a list of them, or Debezium's event."
                    + (item instanceof List ? " A CSV file needs a header line, and useMaps=true." : ""));
        } else if (fields.isEmpty()) {
            throw new IllegalArgumentException("Cannot write "
                    + (item instanceof Map
                            ? "an empty map"
                            : "a " + Objects.requireNonNull(item).getClass().getName() + ", which has no getters,")
                    + " to \"" + target + "\".");
        }
        return fields;
    }

    /** The JDK's own classes are values or containers, whatever getters they have. */
    private static boolean isBean(Object item) {
        return !(item instanceof Enum
                        || item instanceof Iterable
                        || item.getClass().isArray())
                && !item.getClass().getName().startsWith("java.");
    }

    private static Map<String, @Nullable Object> properties(Object bean) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        GETTERS.get(bean.getClass()).forEach((name, getter) -> fields.put(name, getter.getValue(bean)));
        return fields;
    }

    /** A tree of Jackson's as maps, lists and plain values; anything else as it is. */
    static @Nullable Object fromTree(@Nullable Object value) {
        return value instanceof JsonNode tree ? JACKSON.convertValue(tree, Object.class) : value;
    }

    /** A field's value with no wrapper around it, and as a {@code List} if it is a collection or an array. */
    static @Nullable Object unwrap(@Nullable Object value) {
        Object bare = fromTree(value instanceof Optional<?> maybe ? maybe.orElse(null) : value);
        if (bare instanceof Collection || (bare != null && bare.getClass().isArray() && !(bare instanceof byte[]))) {
            List<@Nullable Object> items = new ArrayList<>();
            ObjectHelper.createIterator(bare).forEachRemaining(item -> items.add(unwrap(item)));
            return items;
        }
        return bare;
    }
}
