package io.bactrian.camel.internal.endpoints;

import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/** Tells the exchanges of a stock {@code debezium-*} consumer, with no Debezium on the class path. */
public final class StockHeaders {
    public static final String TOPIC = "CamelDebeziumIdentifier";
    static final String OPERATION = "CamelDebeziumOperation";
    static final String SOURCE = "CamelDebeziumSourceMetadata";
    static final String KEY = "CamelDebeziumKey";
    static final String BEFORE = "CamelDebeziumBefore";

    private StockHeaders() {}

    public static boolean isStock(@Nullable Endpoint endpoint) {
        return endpoint != null && endpoint.getEndpointUri().startsWith("debezium-");
    }

    /** Whether the headers say what the body is. A tombstone or a heartbeat has no operation, and no body. */
    public static boolean describe(Message message) {
        return message.getHeader(OPERATION) != null
                ? message.getHeader(SOURCE) instanceof Map
                : message.getHeader(TOPIC) != null && message.getBody() == null;
    }
}
