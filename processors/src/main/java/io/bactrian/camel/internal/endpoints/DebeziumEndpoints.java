package io.bactrian.camel.internal.endpoints;

import io.bactrian.ConfigurationException;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.component.debezium.DebeziumEndpoint;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a stock {@code debezium-*} endpoint. It is only loaded once that component is known to be there. */
final class DebeziumEndpoints {
    private static final Logger LOG = LoggerFactory.getLogger(DebeziumEndpoints.class);

    private DebeziumEndpoints() {}

    static DebeziumOptions options(CamelContext context, String uri, Map<String, Object> options) {
        if (uri.startsWith("debezium-mysql:")) {
            requireMySqlDriver(uri);
        }
        requireQualifiedTables(uri, options.get("tableIncludeList"));
        return DebeziumOptions.of(
                uri,
                options,
                StockEndpoints.optionsOf(context, StockEndpoints.scheme(uri)),
                stock -> ((DebeziumEndpoint<?>) StockEndpoints.create(context, uri, stock))
                        .getConfiguration()
                        .createDebeziumConfiguration());
    }

    /** Camel's component leaves the driver out, and Debezium cannot even read its options without it. */
    private static void requireMySqlDriver(String uri) {
        try {
            Class.forName("com.mysql.cj.jdbc.Driver", false, DebeziumEndpoint.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new ConfigurationException(
                    "Cannot set up bactrian:" + uri + ": MySQL's driver is not on the class path."
                            + " Add com.mysql:mysql-connector-j, also for MariaDB.",
                    e);
        }
    }

    /** Debezium matches each item against schema.table, so a bare name selects nothing, and says nothing. */
    private static void requireQualifiedTables(String uri, @Nullable Object list) {
        List<String> items = Stream.of(Objects.toString(list, "").split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
        List<String> bare =
                items.stream().filter(item -> item.matches("[\\p{L}\\w -]+")).toList();
        if (bare.isEmpty()) {
            return;
        }
        String advice = "The option tableIncludeList of bactrian:" + uri + " has " + bare.get(0)
                + ", which matches no table. "
                + (uri.startsWith("debezium-mysql")
                        ? "Put its database in front, as in shop."
                        : "Put its schema in front, as in public.")
                + bare.get(0) + ".";
        if (bare.size() == items.size()) {
            throw new ConfigurationException(advice);
        }
        LOG.warn("{}", advice);
    }
}
