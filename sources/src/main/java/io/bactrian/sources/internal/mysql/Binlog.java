package io.bactrian.sources.internal.mysql;

import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.Operation;
import io.bactrian.Transaction;
import io.bactrian.catalog.internal.reactions.OriginMarks;
import io.bactrian.internal.source.SizeLimit;
import io.bactrian.sources.internal.capture.Log;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.spi.OutageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The binlog as whole transactions. Every place between two of them is reported, so that a reader can stop at any. */
final class Binlog implements Log {
    private static final Logger LOG = LoggerFactory.getLogger(Binlog.class);
    private static final int POLL_BYTES = 1 << 20;
    private static final int STATEMENT_END = 1;
    private static final int STANDALONE = 1;
    private static final long LAST_OFFSET = 0xFFFFFFFFL;
    private static final int NO_FOREIGN_KEY_CHECKS = 2;
    private static final String NO_ROWS =
            "A session with binlog_format=STATEMENT or MIXED has logged a statement, and not its rows.";

    private final MySqlSql sql;
    private final XaTransactions events;
    private final BinlogTables definitions;
    private final BinlogTables.Entities entities;
    private final DebeziumOptions options;
    private final StatementReach reach;
    private final Map<Long, BinlogTables.Mapped> statement = new HashMap<>();
    private final OpenTransaction open = new OpenTransaction();
    private Cascades cascades;
    private BinlogPosition position;
    private @Nullable Gtids gtids;
    private String gtid = "";
    private @Nullable Transaction transaction;
    private @Nullable BinlogEvent deferred;
    private long committedAt;
    private long statements;
    private boolean altersNothing;

    Binlog(
            MySqlConnector connector,
            MySqlSql sql,
            SchemaHistory history,
            BinlogPosition from,
            BinlogTables.Entities entities) {
        this.sql = sql;
        this.definitions = new BinlogTables(sql, connector.options(), history, from.schema(), entities);
        this.entities = entities;
        this.options = connector.options();
        this.reach = new StatementReach(connector, sql);
        this.cascades = definitions.cascades();
        this.position = from;
        this.gtids = known(from.gtids());
        this.events = new XaTransactions(
                connector,
                sql,
                new BinlogReader(connector, from.file(), from.offset(), entities.isPipeline()),
                !entities.equals(BinlogTables.Entities.NONE));
    }

    private @Nullable Gtids known(String text) {
        return text.equals(Gtids.UNKNOWN) ? null : Gtids.parse(text, sql.isMariaDb());
    }

    BinlogTables definitions() {
        return definitions;
    }

    /** The end of the last whole transaction. */
    BinlogPosition position() {
        return position;
    }

    /** How many statements it has met that may have altered the catalog. */
    long statements() {
        return statements;
    }

    /** Compares the definitions with the catalog, unless a transaction is half read. Returns whether it has. */
    boolean compare(Collection<MySqlCatalog.Entry> catalogued, Listener listener) {
        if (transaction != null || !gtid.isEmpty()) {
            return false;
        }
        definitions.compare(catalogued);
        if (!definitions.version().equals(position.schema())) {
            moveTo(position, listener);
        }
        return true;
    }

    /**
     * A statement that bears on entities gets a poll of its own. It may lead to a reload, which must not loosen the
     * strategies for the changes before it, or rename an entity, which must be committed before its next change is read.
     */
    @Override
    public boolean poll(Listener listener) {
        int bytes = 0;
        try {
            while (bytes < POLL_BYTES) {
                BinlogEvent event = deferred != null ? deferred : events.next(bytes == 0 ? 15 : 0, position);
                deferred = null;
                if (event == null) {
                    break;
                } else if (event.type != BinlogEvent.Type.QUERY || event.controlsTransaction()) {
                    handle(event, listener);
                } else {
                    LoggedStatement logged = event.statement(sql);
                    LoggedStatement.Kind kind = altersNothing ? LoggedStatement.Kind.HARMLESS : logged.kind();
                    List<MySqlTable> written =
                            kind == LoggedStatement.Kind.ROWS || Ddl.selects(logged) ? written(logged) : List.of();
                    boolean alone = kind == LoggedStatement.Kind.TABLES || !written.isEmpty();
                    if (alone && bytes > 0) {
                        deferred = event;
                        break;
                    }
                    written.forEach(table -> entities.reload(table.entity(), NO_ROWS));
                    statement(event, logged, kind, listener);
                    bytes += alone ? POLL_BYTES : 0;
                }
                bytes += event.weight();
            }
        } catch (IOException e) {
            throw damaged(position, e);
        }
        return bytes > 0;
    }

    private void handle(BinlogEvent event, Listener listener) throws IOException {
        ByteArrayInputStream in = event.open();
        switch (event.type) {
            case ROTATE -> {
                long offset = in.readLong(8);
                if (gtids == null && offset == BinlogPosition.FIRST_OFFSET) {
                    gtids = known(Gtids.before(sql, event.file()));
                }
                // It is reported with the file's time of creation, which the next event has.
                position = position.at(event.file(), offset);
            }
            case FORMAT -> {
                if (position.created() != 0 && position.created() != event.time) {
                    throw new OutageException("The source has replaced its binlog " + position.file() + ".", null);
                }
                moveTo(
                        position.at(position.file(), Math.max(position.offset(), event.next))
                                .createdAt(event.time),
                        listener);
            }
            case GTID -> {
                ByteBuffer source = ByteBuffer.wrap(in.read(17), 1, 16);
                gtid = new UUID(source.getLong(), source.getLong()) + ":" + in.readLong(8);
                committedAt = event.commitTime();
            }
            case OTHER_GTID -> {
                gtids = null;
                committedAt = event.commitTime();
            }
            case MARIADB_GTID -> {
                long sequence = in.readLong(8);
                gtid = in.readLong(4) + "-" + event.serverId + "-" + sequence;
                altersNothing = event.altersNothing();
                if ((in.read() & STANDALONE) == 0) {
                    begin(event);
                }
            }
            case REPLAY -> begin(event);
            case QUERY -> control(event, listener);
            case TABLE_MAP -> statement.put(in.readLong(6), definitions.map(event.body));
            case INSERT -> rows(event, in, Operation.INSERT, listener);
            case UPDATE, PARTIAL_UPDATE -> rows(event, in, Operation.UPDATE, listener);
            case DELETE -> rows(event, in, Operation.DELETE, listener);
            case COMMIT, XA_PREPARE -> end(event, listener);
            case INCIDENT -> throw unreadable(position, "the server has noted that changes are missing from it");
            case HEARTBEAT -> {}
            case PAYLOAD, OTHER -> {
                if (statement.values().stream().anyMatch(table -> table.rows() != null)) {
                    throw unreadable(position, "it holds rows in a form that Bactrian does not know");
                } else if (transaction == null && gtid.isEmpty() && event.next > position.offset()) {
                    end(event, listener);
                }
            }
        }
    }

    static ConfigurationException damaged(BinlogPosition position, IOException cause) {
        return unreadable(position, "an event is damaged (" + cause.getMessage() + ")");
    }

    private static ConfigurationException unreadable(BinlogPosition position, String reason) {
        return new ConfigurationException("Cannot read the binlog after " + position.place() + ": " + reason
                + ". Remove the pipeline (bactrian remove), and start it anew with a snapshot.");
    }

    private Transaction begin(BinlogEvent event) {
        if (transaction == null) {
            transaction = new Transaction(
                    gtid.isEmpty() ? position.place() : gtid,
                    position.place(),
                    committedAt > 0 ? committedAt : event.time,
                    false);
        }
        return transaction;
    }

    private void end(BinlogEvent event, Listener listener) {
        cascades.flush(open::add);
        open.commit(listener::change);
        if (gtids != null && !gtid.isEmpty()) {
            gtids.add(gtid);
        }
        transaction = null;
        gtid = "";
        committedAt = 0;
        statement.clear();
        altersNothing = false;
        // An event's offset has 32 bits, and a large transaction makes a file longer than that.
        moveTo(
                position.at(position.file(), position.offset() + ((event.next - position.offset()) & LAST_OFFSET)),
                listener);
    }

    /** No reader can start past 4 GB. The server begins a new file right after, and that place is reported. */
    private void moveTo(BinlogPosition place, Listener listener) {
        position = place.with(definitions.version(), gtids == null ? Gtids.UNKNOWN : gtids.text());
        if (position.offset() <= LAST_OFFSET) {
            listener.end(position.toString());
        }
    }

    private void rows(BinlogEvent event, ByteArrayInputStream in, Operation operation, Listener listener)
            throws IOException {
        BinlogTables.Mapped table = statement.get(in.readLong(6));
        int flags = in.readInteger(2);
        boolean keysOn = (flags & NO_FOREIGN_KEY_CHECKS) == 0;
        boolean cascading = keysOn && operation != Operation.INSERT;
        RowsEvent rows = table == null ? null : table.rows();
        if (rows != null && event.type != BinlogEvent.Type.PARTIAL_UPDATE) {
            decode(rows, event, in, operation, change -> {
                if (cascading) {
                    entities.mayCascade(change.entity(), operation == Operation.DELETE, change);
                }
                cascades.pass(keysOn ? change : change.withForeignKeysOff(), this::writes, open::add);
            });
            open.grow(event.weight(), listener::change);
        } else if (table != null
                && event.type == BinlogEvent.Type.INSERT
                && table.entity().endsWith("." + OriginMarks.TABLE)) {
            // Another pipeline has marked the changes that follow with the databases that they came through.
            cascades.flush(open::add);
            OriginMarks.find(event.images(in))
                    .ifPresent(origins -> transaction = begin(event).from(origins));
        } else if (table != null) {
            if (rows != null) {
                entities.reload(
                        table.entity(), "A session has logged an update with binlog_row_value_options=PARTIAL_JSON.");
            }
            if (cascading) {
                entities.mayCascade(table.entity(), operation == Operation.DELETE, null);
            }
        }
        if ((flags & STATEMENT_END) != 0) {
            cascades.flush(open::add);
            statement.clear();
        }
    }

    /** An event says how long it is, so one that cannot be read is no obstacle to the next. */
    private void decode(
            RowsEvent rows, BinlogEvent event, ByteArrayInputStream in, Operation operation, Consumer<Change> out) {
        String entity = rows.shape().entity();
        List<Change> changes = new ArrayList<>();
        boolean complete;
        try {
            complete = rows.read(event, in, operation, begin(event), changes::add);
        } catch (BinlogEvent.TooLargeException e) {
            entities.undecodable(
                    entity, SizeLimit.refusal(entity, operation == Operation.UPDATE ? e.bytes / 2 : e.bytes));
            return;
        } catch (OutageException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            LOG.debug("Cannot decode a row of {}", entity, e);
            entities.undecodable(
                    entity,
                    "Cannot read " + entity + ": a row in the binlog after " + position.place() + " cannot be decoded ("
                            + e + "). Resume, which reloads the entity.");
            return;
        }
        if (!complete) {
            entities.reload(entity, "A session has left columns out of the binlog with binlog_row_image.");
        }
        changes.forEach(out);
    }

    private boolean writes(String entity) {
        return statement.values().stream()
                .anyMatch(table -> table.rows() != null && table.entity().equals(entity));
    }

    private void control(BinlogEvent event, Listener listener) throws IOException {
        String text = event.text;
        if (text.equals("begin") || text.startsWith("xa start")) {
            begin(event);
        } else if (text.startsWith("savepoint ")) {
            open.savepoint(savepoint(event));
        } else if (text.startsWith("rollback to ")) {
            rolledBack(open.rollBackTo(savepoint(event)));
        } else {
            if (text.startsWith("rollback") || text.startsWith("xa rollback")) {
                rolledBack(open.rollBack());
            }
            end(event, listener);
        }
    }

    private String savepoint(BinlogEvent event) throws IOException {
        SqlTokens tokens = event.statement(sql).tokens();
        tokens.accept("savepoint", "rollback to savepoint", "rollback to");
        return tokens.name();
    }

    private void rolledBack(Set<String> tooLate) {
        tooLate.forEach(entity -> entities.reload(
                entity, "The source has rolled back a large transaction that was in the binlog already."));
    }

    private void statement(BinlogEvent event, LoggedStatement logged, LoggedStatement.Kind kind, Listener listener) {
        boolean standalone = transaction == null;
        if (kind == LoggedStatement.Kind.TABLES) {
            String before = definitions.version();
            entities.altering(logged, position);
            new DdlFollower(definitions, entities, options, () -> begin(event), open::add).follow(logged);
            if (!before.equals(definitions.version()) || logged.words().contains("foreign")) {
                cascades = definitions.cascades();
            }
        }
        if (kind != LoggedStatement.Kind.ROWS) {
            statements++;
            reach.catalogChanged(position);
        }
        if (standalone) {
            end(event, listener);
        }
    }

    /** The entities that a statement has probably written. Those that it cannot be proved to have left alone are doubted. */
    private List<MySqlTable> written(LoggedStatement logged) {
        List<MySqlTable> followed = definitions.all().stream()
                .filter(table -> entities.follows(table.entity()))
                .toList();
        if (followed.isEmpty()) {
            return followed;
        }
        StatementReach.Reach found = reach.of(logged, position, followed);
        found.unsure()
                .ifPresent(reason -> followed.stream()
                        .filter(table -> !found.written().contains(table))
                        .forEach(table -> entities.doubt(table.entity(), NO_ROWS + " " + reason)));
        return List.copyOf(found.written());
    }

    /** The server keeps its binlog for a set time, whoever has read it. */
    @Override
    public void acknowledge(String committed) {}

    @Override
    public void close() {
        events.close();
    }
}
