package io.bactrian.sources.internal.relational;

import io.bactrian.Change;
import io.bactrian.Transaction;
import io.bactrian.internal.source.UndecodableException;
import io.bactrian.sources.internal.capture.Log;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A relational connector's stream, as whole transactions. */
final class RelationalLog implements Log {
    private final RelationalSource.Records records;
    private final VendorServer server;
    private final Boundaries boundaries;
    private final RowDecoder decoder;
    private final EntityAlerts alerts;
    private final Consumer<Message> statements;
    private @Nullable String start;
    private @Nullable ChangeAssembler assembler;
    private boolean halfAKeyChange;

    /** {@code statements} hears the DDL that the connector passes on. */
    RelationalLog(
            RelationalSource.Records records,
            String position,
            VendorServer server,
            RowDecoder decoder,
            EntityAlerts alerts,
            Consumer<Message> statements) {
        this.records = records;
        this.start = position;
        this.server = server;
        this.boundaries = server.boundaries(position);
        this.decoder = decoder;
        this.alerts = alerts;
        this.statements = statements;
    }

    /** Every call must have the same listener. */
    @Override
    public boolean poll(Listener listener) {
        ChangeAssembler changes = assembler != null ? assembler : server.assembler(listener::change, alerts);
        assembler = changes;
        // A reader that is already where it wants to be learns so, even if nothing ever comes.
        end(start, changes, listener);
        start = null;
        List<SourceRecord> batch = records.poll();
        boolean quiet = true;
        for (SourceRecord record : batch) {
            Message message = Message.of(record);
            end(boundaries.before(message), changes, listener);
            if (message.kind() == Message.Kind.CHANGE) {
                quiet = false;
                halfAKeyChange = KeyChangeAssembler.opensAPair(message);
                Transaction transaction = boundaries.transaction();
                if (transaction != null) {
                    decode(message, transaction).ifPresent(change -> changes.add(change, message));
                }
            } else if (message.kind() == Message.Kind.DDL) {
                statements.accept(message);
            }
        }
        if (quiet && !halfAKeyChange) {
            end(boundaries.quiet(), changes, listener);
        }
        return !batch.isEmpty() || !boundaries.beats();
    }

    private Optional<Change> decode(Message message, Transaction transaction) {
        try {
            return decoder.decode(message, transaction);
        } catch (UndecodableException e) {
            alerts.stop().accept(message.entity(), String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    private static void end(@Nullable String position, ChangeAssembler changes, Listener listener) {
        if (position != null) {
            changes.endTransaction();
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
