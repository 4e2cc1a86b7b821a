package io.bactrian.camel.internal.source;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.StockEndpoints;
import io.bactrian.camel.internal.source.db2.Db2Source;
import io.bactrian.camel.internal.source.mongodb.MongoConnector;
import io.bactrian.camel.internal.source.mysql.MySqlConnector;
import io.bactrian.camel.internal.source.oracle.OracleSource;
import io.bactrian.camel.internal.source.postgres.PostgresConnector;
import io.bactrian.camel.internal.source.sqlserver.SqlServerSource;
import io.bactrian.internal.options.Spelling;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.camel.CamelContext;

/** The kinds of source, by the scheme of their stock endpoint. Debezium's classes load only once one is used. */
public final class Sources {
    private static final List<String> SCHEMES = List.of(
            "debezium-postgres",
            "debezium-mysql",
            "debezium-mongodb",
            "debezium-sqlserver",
            "debezium-oracle",
            "debezium-db2");

    private Sources() {}

    /** Checks a source's options, and returns what makes its connector once the pipeline's name is known. */
    public static Function<String, SourceConnector> prepare(
            CamelContext context, String uri, Map<String, Object> options) {
        String scheme = StockEndpoints.scheme(uri);
        if (!SCHEMES.contains(scheme)) {
            throw new ConfigurationException("Bactrian cannot read from " + scheme + ": endpoints."
                    + (scheme.contains("maria")
                            ? " MariaDB is read with debezium-mysql."
                            : Spelling.suggestion(scheme, SCHEMES)));
        }
        StockEndpoints.component(context, scheme);
        DebeziumOptions given = DebeziumOptions.of(context, uri, options);
        return switch (scheme) {
            case "debezium-mysql" -> MySqlConnector.prepare(given);
            case "debezium-mongodb" -> MongoConnector.prepare(given);
            case "debezium-sqlserver" -> SqlServerSource.prepare(given);
            case "debezium-oracle" -> OracleSource.prepare(given);
            case "debezium-db2" -> Db2Source.prepare(given);
            default -> PostgresConnector.prepare(given);
        };
    }
}
