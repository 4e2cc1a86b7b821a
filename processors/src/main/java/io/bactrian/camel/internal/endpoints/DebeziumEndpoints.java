package io.bactrian.camel.internal.endpoints;

import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.component.debezium.DebeziumEndpoint;

/** Reads a stock {@code debezium-*} endpoint. It is only loaded once that component is known to be there. */
final class DebeziumEndpoints {
    private DebeziumEndpoints() {}

    static DebeziumOptions options(CamelContext context, String uri, Map<String, Object> options) {
        return DebeziumOptions.of(
                uri,
                options,
                StockEndpoints.optionsOf(context, StockEndpoints.scheme(uri)),
                stock -> ((DebeziumEndpoint<?>) StockEndpoints.create(context, uri, stock))
                        .getConfiguration()
                        .createDebeziumConfiguration());
    }
}
