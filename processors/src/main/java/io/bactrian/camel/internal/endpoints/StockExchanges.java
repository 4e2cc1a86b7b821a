package io.bactrian.camel.internal.endpoints;

import io.bactrian.catalog.internal.envelope.ConnectValues;
import io.bactrian.catalog.internal.envelope.Encoding;
import io.bactrian.catalog.internal.envelope.Event;
import io.debezium.config.Configuration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.camel.Endpoint;
import org.apache.camel.Message;
import org.apache.camel.component.debezium.DebeziumEndpoint;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Reads what a stock {@code debezium-*} endpoint is set to, and what its consumer puts into an exchange. */
public final class StockExchanges {
    private StockExchanges() {}

    /** The body is the new row, or what the route has made of it. Nothing for a message that is no change. */
    public static Optional<Event> event(Message message) {
        String op = message.getHeader(StockHeaders.OPERATION, String.class);
        if (op == null || op.equals("m") || !(message.getHeader(StockHeaders.SOURCE) instanceof Map<?, ?> source)) {
            return Optional.empty();
        }
        Object before = message.getHeader(StockHeaders.BEFORE);
        Object after = op.equals("d") || op.equals("t") ? null : message.getBody();
        Object newest = after != null ? after : before;
        return Optional.of(new Event(
                op,
                source,
                row(before),
                row(after),
                newest instanceof Struct struct ? ConnectValues.columns(struct.schema()) : null,
                message.getHeader(StockHeaders.KEY) instanceof Struct key
                        ? key.schema().fields().stream().map(Field::name).toList()
                        : null));
    }

    private static @Nullable Map<?, ?> row(@Nullable Object row) {
        if (row == null || row instanceof Struct || row instanceof Map) {
            return (Map<?, ?>) ConnectValues.plain(row);
        }
        throw new IllegalArgumentException("Behind a stock debezium-* consumer the body must be the row, as a Struct or"
                + " a Map, and not a " + row.getClass().getName()
                + ". For MongoDB's events, read from bactrian:debezium-mongodb:.");
    }

    public static Encoding encoding(Endpoint source) {
        Configuration settings = settings(source);
        return new Encoding(
                "",
                settings.getString("unavailable.value.placeholder", Encoding.DEFAULT_PLACEHOLDER),
                settings.getString("binary.handling.mode", "bytes"));
    }

    /** The items of the endpoint's {@code tableIncludeList}, read as plain names. */
    public static List<String> included(Endpoint source) {
        return Stream.of(settings(source).getString("table.include.list", "").split(","))
                .map(name -> name.replace("\\", "").strip())
                .filter(name -> !name.isEmpty())
                .toList();
    }

    private static Configuration settings(Endpoint source) {
        return ((DebeziumEndpoint<?>) source).getConfiguration().createDebeziumConfiguration();
    }
}
