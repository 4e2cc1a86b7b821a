package io.bactrian.sources.internal.mongodb;

import io.bactrian.sources.internal.capture.SourceConnector;
import io.bactrian.sources.internal.capture.SourceKind;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.function.Function;

/** Registers MongoDB as a source. */
public final class MongoSourceKind implements SourceKind {
    @Override
    public String scheme() {
        return "debezium-mongodb";
    }

    @Override
    public Function<String, SourceConnector> prepare(DebeziumOptions options) {
        return MongoConnector.prepare(options);
    }
}
