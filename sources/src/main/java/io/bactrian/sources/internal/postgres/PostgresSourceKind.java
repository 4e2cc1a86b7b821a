package io.bactrian.sources.internal.postgres;

import io.bactrian.sources.internal.capture.SourceConnector;
import io.bactrian.sources.internal.capture.SourceKind;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.function.Function;

/** Registers PostgreSQL as a source. */
public final class PostgresSourceKind implements SourceKind {
    @Override
    public String scheme() {
        return "debezium-postgres";
    }

    @Override
    public Function<String, SourceConnector> prepare(DebeziumOptions options) {
        return PostgresConnector.prepare(options);
    }
}
