package io.bactrian.sources.internal.mysql;

import io.bactrian.sources.internal.capture.SourceConnector;
import io.bactrian.sources.internal.capture.SourceKind;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.function.Function;

/** Registers MySQL and MariaDB as a source. */
public final class MySqlSourceKind implements SourceKind {
    @Override
    public String scheme() {
        return "debezium-mysql";
    }

    @Override
    public Function<String, SourceConnector> prepare(DebeziumOptions options) {
        return MySqlConnector.prepare(options);
    }
}
