package io.bactrian.sources.internal.db2;

import io.bactrian.sources.internal.capture.SourceConnector;
import io.bactrian.sources.internal.capture.SourceKind;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.function.Function;

/** Registers Db2 as a source. */
public final class Db2SourceKind implements SourceKind {
    @Override
    public String scheme() {
        return "debezium-db2";
    }

    @Override
    public Function<String, SourceConnector> prepare(DebeziumOptions options) {
        return Db2Source.prepare(options);
    }
}
