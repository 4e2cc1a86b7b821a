package io.bactrian.sources.internal.relational;

import io.bactrian.Transaction;
import io.bactrian.sources.internal.capture.Log;
import io.debezium.relational.RelationalChangeRecordEmitter;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A relational connector's stream, as whole transactions in which a change of key is one update. */
final class RelationalLog implements Log {
    private final RelationalSource.Records records;
    private final Boundaries boundaries;
    private final RowDecoder decoder;
    private final Consumer<Message> statements;
    private @Nullable String start;
    private @Nullable KeyChanges changes;
    private long marked;
    private boolean halfAKeyChange;

    /** {@code statements} hears the DDL that the connector passes on. */
    RelationalLog(
            RelationalSource.Records records,
            String position,
            Boundaries boundaries,
            RowDecoder decoder,
            Consumer<Message> statements) {
        this.records = records;
        this.start = position;
        this.boundaries = boundaries;
        this.decoder = decoder;
        this.statements = statements;
    }

    /** Every call must have the same listener. */
    @Override
    public boolean poll(Listener listener) {
        KeyChanges joined = changes != null ? changes : new KeyChanges(listener::change);
        changes = joined;
        // A reader that is already where it wants to be learns so, even if nothing ever comes.
        end(start, joined, listener);
        start = null;
        List<SourceRecord> batch = records.poll();
        boolean quiet = true;
        for (SourceRecord record : batch) {
            Message message = Message.of(record);
            end(boundaries.before(message), joined, listener);
            if (message.kind() == Message.Kind.CHANGE) {
                quiet = false;
                KeyChanges.Pair pair = pair(message);
                Transaction transaction = boundaries.transaction();
                if (transaction != null) {
                    decoder.decode(message, transaction).ifPresent(change -> joined.add(change, pair));
                }
            } else if (message.kind() == Message.Kind.DDL) {
                statements.accept(message);
            }
        }
        if (quiet && !halfAKeyChange) {
            end(boundaries.quiet(), joined, listener);
        }
        return !batch.isEmpty() || !boundaries.beats();
    }

    /**
     * Debezium marks the halves that it makes of an update with headers. SQL Server makes its own, which have no headers and
     * share a log sequence number.
     */
    private KeyChanges.@Nullable Pair pair(Message change) {
        halfAKeyChange = change.hasHeader(RelationalChangeRecordEmitter.PK_UPDATE_NEWKEY_FIELD);
        if (halfAKeyChange) {
            return new KeyChanges.Pair(String.valueOf(++marked), false);
        } else if (change.hasHeader(RelationalChangeRecordEmitter.PK_UPDATE_OLDKEY_FIELD)) {
            return new KeyChanges.Pair(String.valueOf(marked), false);
        }
        return change.source("event_serial_no") == null
                ? null
                : new KeyChanges.Pair(String.valueOf(change.source("change_lsn")), true);
    }

    private static void end(@Nullable String position, KeyChanges changes, Listener listener) {
        if (position != null) {
            changes.flush();
            listener.end(position);
        }
    }

    /** None of these sources keeps its log for a reader. */
    @Override
    public void acknowledge(String position) {}

    @Override
    public void close() {
        records.close();
    }
}
