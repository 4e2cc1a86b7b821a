package io.bactrian.camel.internal.exchange.sql;

import io.bactrian.camel.internal.exchange.rows.Cells;
import io.bactrian.catalog.internal.envelope.Event;
import io.bactrian.internal.Values;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** What the parameters of a {@code sql:} statement ask of a message. camel-sql has turned each {@code #} into {@code ?}. */
final class NamedParameters {
    private static final Pattern PARAMETER = Pattern.compile(":\\?(?:in:)?(?:(\\w+)|\\$(?:simple)?\\{([^}]*)})");
    private static final Pattern WHOLE_BODY = Pattern.compile(
            "(in\\.)?body(OneLine)?|(mandatoryB|b)odyAs\\([^)]*\\)|prettyBody|toJsonBody|(jq|jsonpath)\\(.*");
    private static final Set<String> IMAGES = Set.of("before", "after");

    private final Set<String> names = new LinkedHashSet<>();
    private final Set<String> words = new HashSet<>();
    private final boolean positional;
    private boolean wholeBody;

    NamedParameters(String query) {
        PARAMETER.matcher(query).results().forEach(found -> {
            if (found.group(1) != null) {
                names.add(found.group(1));
                words.add(found.group(1));
            } else {
                String expression = found.group(2).strip();
                wholeBody |= WHOLE_BODY.matcher(expression).matches();
                if (expression.contains("body")) {
                    words.add(expression);
                }
            }
        });
        positional = !query.contains(":?");
        // camel-sql binds a text body whole to a statement's only parameter.
        wholeBody |= positional && Inserts.parameters(query) == 1;
    }

    /**
     * Whether the statement stores a message of Debezium's, as an audit log or an outbox does, and is not about the row
     * in it: it takes the body whole, or the envelope's own fields, or none of the row's columns.
     */
    boolean storesEnvelope(@Nullable Event event) {
        Set<String> columns = new HashSet<>();
        Stream.ofNullable(event)
                .flatMap(own -> Stream.of(own.before(), own.after()))
                .filter(Objects::nonNull)
                .forEach(row -> row.keySet().forEach(column -> columns.add(String.valueOf(column))));
        return wholeBody
                || IMAGES.stream().anyMatch(image -> !columns.contains(image) && reads(image))
                || (!positional && !columns.isEmpty() && columns.stream().noneMatch(this::reads));
    }

    private boolean reads(String field) {
        Pattern word = Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(field) + "(?!\\w)");
        return words.stream().anyMatch(text -> word.matcher(text).find());
    }

    /**
     * A map in which each parameter finds the field that differs from it only in case, in the spaces around it or in a
     * byte order mark. What camel-sql would have found by itself comes first.
     */
    Map<?, ?> match(Map<?, ?> fields, Exchange exchange) {
        Map<Object, @Nullable Object> matched = null;
        for (String name : names) {
            if (fields.containsKey(name)
                    || exchange.getIn().getHeaders().containsKey(name)
                    || exchange.getVariable(name) != null) {
                continue;
            }
            List<?> similar = fields.keySet().stream()
                    .filter(field -> Cells.name(field).equalsIgnoreCase(name))
                    .toList();
            if (similar.size() == 1) {
                matched = matched == null ? new LinkedHashMap<>(fields) : matched;
                matched.put(name, fields.get(similar.get(0)));
            } else if (fields.size() == 1) {
                Cells.delimiterAdvice(String.valueOf(fields.keySet().iterator().next()))
                        .ifPresent(advice -> {
                            throw new IllegalArgumentException(
                                    Values.oneLine("Cannot find the parameter " + name + ": " + advice));
                        });
            }
        }
        return matched == null ? fields : matched;
    }
}
