package io.bactrian.sources.internal.oracle;

import io.bactrian.sources.internal.capture.SourceConnector;
import io.bactrian.sources.internal.capture.SourceKind;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.function.Function;

/** Registers Oracle as a source. */
public final class OracleSourceKind implements SourceKind {
    @Override
    public String scheme() {
        return "debezium-oracle";
    }

    @Override
    public Function<String, SourceConnector> prepare(DebeziumOptions options) {
        return OracleSource.prepare(options);
    }
}
