package io.bactrian.sources.internal.postgres;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.Transaction;
import io.bactrian.catalog.internal.reactions.OriginMarks;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.SizeLimit;
import io.bactrian.internal.source.UndecodableException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the messages of pgoutput's protocol 1 into changes and alterations. It runs on the log reader's thread. */
final class LogDecoder {
    private static final Duration LOOKS = Duration.ofSeconds(2);

    /** A commit is in the log before other sessions see it: for a moment, or until a synchronous standby has answered. */
    private static final int VISIBILITY_LOOKS = 100;

    private final PostgresConnection sql;
    private final PostgresCatalog catalog;
    private final TableTracker tables;
    private final LogQueue queue;
    private final ServerText text;
    private final boolean skipsUnchanged;
    private final @Nullable PostgresSnapshot limit;
    private final Map<Long, LoggedTable> descriptions = new HashMap<>();

    /** By oid. Empty for a table whose changes are not wanted. */
    private final Map<Long, Optional<RowMessages>> layouts = new HashMap<>();

    /** The tables that the transaction has truncated, and has not changed since. */
    private final Set<Long> emptied = new HashSet<>();

    private @Nullable CatalogReading latest;

    /** A catalog that differs from the tables, and whose moment the log has yet to reach. */
    private @Nullable CatalogReading awaited;

    private long lastLook = System.nanoTime() - LOOKS.toNanos();
    private long position;
    private @Nullable Transaction transaction;
    private long transactionId;

    /** The table that the previous message described, or 0. */
    private long justDescribed;

    private boolean finished;

    /** With a {@code limit}, it reads up to that snapshot, and goes by the snapshot's catalog. */
    LogDecoder(
            PostgresConnector connector,
            PostgresConnection sql,
            Feed feed,
            long position,
            @Nullable PostgresSnapshot limit,
            LogQueue queue) {
        this.sql = sql;
        this.catalog = new PostgresCatalog(sql, connector);
        this.queue = queue;
        this.text = sql.text();
        this.position = position;
        this.limit = limit;
        this.skipsUnchanged = connector.options().config().getBoolean("skip.messages.without.change", false);
        this.tables = new TableTracker(
                feed,
                connector.options(),
                partition -> sql.test("select pg_relation_size(?::oid) = 0", partition),
                queue::change);
    }

    /** Where the last whole transaction ends. */
    long position() {
        return position;
    }

    /** Whether it has reached its limit. */
    boolean finished() {
        return finished;
    }

    /** {@code length} is more than the buffer holds if the message was too large to fetch. */
    void hear(ByteBuffer message, long length) {
        byte type = message.get();
        long described = justDescribed;
        justDescribed = 0;
        if (type == 'B') {
            begin(message);
        } else if (type == 'R') {
            LoggedTable table = LoggedTable.read(message, text);
            descriptions.put(table.oid(), table);
            layouts.remove(table.oid());
            justDescribed = table.oid();
        } else if (transaction != null) { // else it is outside any transaction, or in one that the target has already
            hear(type, message, length, described, transaction);
        }
    }

    private void hear(byte type, ByteBuffer message, long length, long described, Transaction within) {
        if (type == 'I' || type == 'U' || type == 'D') {
            change(type, message, length, described, within);
        } else if (type == 'T') {
            truncate(message, within);
        } else if (type == 'M' && length <= message.limit()) {
            mark(message, within);
        } else if (type == 'C') {
            transaction = null;
            emptied.clear();
            position = message.getLong(message.position() + 9);
            queue.end(PostgresDatabase.position(position));
        }
    }

    private void begin(ByteBuffer message) {
        long commit = message.getLong(); // where its commit record begins
        long committedAt = SlotStream.EPOCH_MILLIS + message.getLong() / 1000;
        transactionId = LoggedTable.oid(message);
        passed(commit);
        if (!finished && commit >= position) {
            transaction = new Transaction(
                    Long.toString(transactionId), PostgresDatabase.position(commit), committedAt, false);
        }
    }

    /** A write of Bactrian's says which databases its rows came through. Other messages are an application's own. */
    private void mark(ByteBuffer message, Transaction within) {
        boolean transactional = (message.get() & 1) != 0;
        message.getLong(); // its position
        if (transactional && text.name(message).equals(OriginMarks.MESSAGE_PREFIX)) {
            byte[] content = new byte[message.getInt()];
            message.get(content);
            OriginMarks.find(content).ifPresent(origins -> transaction = within.from(origins));
        }
    }

    /** Hears that every transaction which ends at or before a position has come. */
    void passed(long reached) {
        if (transaction != null || finished) {
            return;
        } else if (limit != null) {
            finished = reached >= PostgresDatabase.lsn(limit.position());
            if (finished) {
                reach(limit.catalog(), limit.position());
            }
            return;
        }
        if (awaited == null && System.nanoTime() - lastLook > LOOKS.toNanos()) {
            CatalogReading now = look();
            awaited = tables.differsFrom(now) ? now : null;
            if (awaited != null && reached < now.position()) {
                sql.nudge();
            }
        }
        if (awaited != null && reached >= awaited.position()) {
            reach(awaited, PostgresDatabase.position(position));
            awaited = null;
        }
    }

    private CatalogReading look() {
        latest = catalog.read();
        lastLook = System.nanoTime();
        return latest;
    }

    private void reach(CatalogReading reading, String at) {
        tables.reach(reading, new Transaction("catalog", at, System.currentTimeMillis(), false));
        layouts.clear();
        queue.end(at);
    }

    /** A catalog that shows what the current transaction, and so every earlier one, did. */
    private CatalogReading covering() {
        if (limit != null) {
            return limit.catalog();
        }
        CatalogReading reading = latest;
        for (int looks = 0; reading == null || (!reading.shows(transactionId) && looks < VISIBILITY_LOOKS); looks++) {
            if (looks > 0) {
                sql.execute("select pg_sleep(0.02)");
            }
            reading = catalog.read();
        }
        latest = reading;
        return reading;
    }

    private Optional<RowMessages> layout(long oid, Transaction within) {
        Optional<RowMessages> layout = layouts.get(oid);
        if (layout == null) {
            LoggedTable logged = requireNonNull(descriptions.get(oid), "a change came before its table's description");
            CatalogReading reading = covering();
            long before = tables.alterations();
            layout = tables.describe(logged, reading, within)
                    .map(shape ->
                            new RowMessages(logged, shape, reading.byOid().get(oid), text, tables.required(shape)));
            layouts.put(oid, layout);
            // A catalog from before this transaction would take its alterations back.
            if (awaited != null && tables.alterations() != before && !awaited.shows(transactionId)) {
                awaited = null;
            }
        }
        return layout;
    }

    /** A partition's rows come as its table's, after a description of both. */
    private void change(byte type, ByteBuffer message, long length, long described, Transaction within) {
        boolean whole = length <= message.limit();
        long oid = LoggedTable.oid(message);
        RowMessages layout = layout(oid, within).orElse(null);
        if (layout == null) {
            return;
        }
        String entity = layout.shape().entity();
        if (described != 0 && described != oid) {
            tables.hasPartition(entity, described, within);
        }
        if (!emptied.isEmpty() && emptied.remove(oid)) {
            tables.truncated(oid, transactionId, false);
        }
        try {
            if (!whole) {
                throw new UndecodableException(SizeLimit.refusal(entity, length), null);
            }
            pass(layout.read(type, message, within), layout, oid);
        } catch (UndecodableException e) {
            queue.undecodable(entity, String.valueOf(e.getMessage()));
        }
    }

    private void pass(Change change, RowMessages layout, long oid) {
        Row after = change.after();
        for (String column : layout.relaxed(after)) {
            tables.relax(change.entity(), column, change.transaction());
            layouts.remove(oid);
        }
        if (!(skipsUnchanged && layout.logsWholeRows() && isUnchanged(change.before(), after))) {
            queue.change(change);
        }
    }

    private static boolean isUnchanged(@Nullable Row before, @Nullable Row after) {
        return before != null
                && after != null
                && IntStream.range(0, after.shape().columns().size())
                        .allMatch(i -> Objects.deepEquals(before.value(i), after.value(i)));
    }

    private void truncate(ByteBuffer message, Transaction within) {
        List<Change> truncates = new ArrayList<>();
        for (long oid : LoggedTable.truncated(message)) {
            layout(oid, within).ifPresent(layout -> {
                truncates.add(Change.truncate(layout.shape(), within));
                tables.truncated(oid, transactionId, true);
                emptied.add(oid);
            });
        }
        truncates.forEach(queue::change);
    }
}
