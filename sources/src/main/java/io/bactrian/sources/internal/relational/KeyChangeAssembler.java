package io.bactrian.sources.internal.relational;

import io.bactrian.Change;
import io.debezium.relational.RelationalChangeRecordEmitter;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Recognises the delete and the insert that stand for a change of key, and has {@link KeyChanges} join them. */
public final class KeyChangeAssembler implements ChangeAssembler {
    private final KeyChanges joined;
    private long marked;

    public KeyChangeAssembler(Consumer<Change> next) {
        this.joined = new KeyChanges(next);
    }

    /** Whether an event is the delete of a pair that Debezium made of an update. Its insert comes next. */
    public static boolean opensAPair(Message message) {
        return message.hasHeader(RelationalChangeRecordEmitter.PK_UPDATE_NEWKEY_FIELD);
    }

    @Override
    public void add(Change change, Message message) {
        joined.add(change, pair(message));
    }

    /** Takes a change that is no half of a change of key. */
    public void pass(Change change) {
        joined.add(change, null);
    }

    /**
     * Debezium marks the halves that it makes of an update with headers. SQL Server makes its own, which have no headers and
     * share a log sequence number.
     */
    private KeyChanges.@Nullable Pair pair(Message change) {
        if (opensAPair(change)) {
            return new KeyChanges.Pair(String.valueOf(++marked), false);
        } else if (change.hasHeader(RelationalChangeRecordEmitter.PK_UPDATE_OLDKEY_FIELD)) {
            return new KeyChanges.Pair(String.valueOf(marked), false);
        }
        return change.source("event_serial_no") == null
                ? null
                : new KeyChanges.Pair(String.valueOf(change.source("change_lsn")), true);
    }

    @Override
    public void endTransaction() {
        joined.flush();
    }
}
