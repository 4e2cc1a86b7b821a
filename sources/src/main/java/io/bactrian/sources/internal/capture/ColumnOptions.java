package io.bactrian.sources.internal.capture;

import io.bactrian.Column;
import io.bactrian.Shape;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Reloads;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.debezium.function.Predicates;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Notices that the endpoint's masks or column lists give an entity other values than at the last start. Each entity keeps
 * a digest of those options, since a mask's name may hold a salt, and one of what they did to its columns.
 */
final class ColumnOptions {
    private static final String FACT = Reloads.TABLE_FACT;

    private final Map<String, String> options = new TreeMap<>();
    private final String digest;

    ColumnOptions(DebeziumOptions endpoint) {
        endpoint.config().asMap().forEach((name, value) -> {
            if (name.matches("column\\.(mask|truncate|include|exclude)\\..*|field\\.(exclude\\.list|renames)")) {
                options.put(name, value);
            }
        });
        this.digest = digest(options);
    }

    /** Whether an entity is a table of this source, and not one that a step of the route makes up. */
    static boolean isTable(Feed feed, String entity) {
        return feed.fact(entity, FACT) != null;
    }

    /** Reloads each entity on which a change of the options bears. Call it once the shapes are declared. */
    void follow(Feed feed, List<Shape> shapes) {
        Map<String, String> facts = new HashMap<>();
        for (Shape shape : shapes) {
            String stored = feed.fact(shape.entity(), FACT);
            String effect = effect(shape);
            if (stored != null && !stored.startsWith(digest) && !stored.endsWith(effect)) {
                feed.reload(shape.entity(), "The route has changed its masks or column lists.");
            }
            facts.put(shape.entity(), digest + "/" + effect);
        }
        feed.storeFacts(FACT, facts);
    }

    private String effect(Shape shape) {
        StringBuilder effect =
                new StringBuilder(shape.columns().stream().map(Column::name).collect(Collectors.joining("\0")));
        options.forEach((name, value) -> {
            if (name.startsWith("field.")) {
                effect.append(name).append(value); // a document's fields are not among its columns
            } else if (!name.endsWith(".list")) {
                shape.columns().stream()
                        .map(column -> shape.entity() + "." + column.name())
                        .filter(Predicates.includes(value))
                        .forEach(column -> effect.append(name).append(column));
            }
        });
        return digest(effect);
    }

    private static String digest(Object value) {
        return UUID.nameUUIDFromBytes(value.toString().getBytes(StandardCharsets.UTF_8))
                .toString();
    }
}
