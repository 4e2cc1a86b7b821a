package io.bactrian.sources.internal.relational;

import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** One record of a Debezium task. */
public record Message(Kind kind, SourceRecord record) {
    public enum Kind {
        CHANGE,
        BEGIN,
        END,
        HEARTBEAT,
        DDL,
        OTHER
    }

    public static Message of(SourceRecord record) {
        Kind kind = Kind.OTHER;
        if (record.value() instanceof Struct value) {
            if (value.schema().field("op") != null) {
                kind = Kind.CHANGE;
            } else if (value.schema().field("status") != null) {
                kind = value.getString("status").equals("BEGIN") ? Kind.BEGIN : Kind.END;
            } else if (value.schema().field("tableChanges") != null) {
                kind = Kind.DDL;
            } else if (String.valueOf(value.schema().name()).endsWith(".Heartbeat")) {
                kind = Kind.HEARTBEAT;
            }
        }
        return new Message(kind, record);
    }

    public Struct value() {
        return (Struct) record.value();
    }

    public Map<String, ?> offset() {
        return record.sourceOffset();
    }

    /** A field of the source block of a change or a DDL statement, as text; null if the connector gives none. */
    public @Nullable String source(String field) {
        Struct source = value().getStruct("source");
        return source.schema().field(field) == null ? null : Objects.toString(source.get(field), null);
    }

    /** When the source made a change, in milliseconds since the epoch. */
    public long time() {
        return value().getStruct("source").getInt64("ts_ms");
    }

    public String entity() {
        return source("schema") + "." + source("table");
    }

    boolean hasHeader(String name) {
        return record.headers().lastWithName(name) != null;
    }
}
