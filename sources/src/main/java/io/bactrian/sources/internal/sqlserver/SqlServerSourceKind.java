package io.bactrian.sources.internal.sqlserver;

import io.bactrian.sources.internal.capture.SourceConnector;
import io.bactrian.sources.internal.capture.SourceKind;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.function.Function;

/** Registers SQL Server as a source. */
public final class SqlServerSourceKind implements SourceKind {
    @Override
    public String scheme() {
        return "debezium-sqlserver";
    }

    @Override
    public Function<String, SourceConnector> prepare(DebeziumOptions options) {
        return SqlServerSource.prepare(options);
    }
}
