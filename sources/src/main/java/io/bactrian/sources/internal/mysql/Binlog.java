package io.bactrian.sources.internal.mysql;

import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.Operation;
import io.bactrian.Transaction;
import io.bactrian.sources.internal.capture.Log;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The binlog as whole transactions. Every place between two of them is reported, so that a reader can stop at any. */
final class Binlog implements Log {
    private static final int POLL_BYTES = 1 << 20;
    private static final int STATEMENT_END = 1;
    private static final int STANDALONE = 1;
    private static final long LAST_OFFSET = 0xFFFFFFFFL;
    private static final Pattern ABOUT_TABLES = Pattern.compile(
            "truncate\\b|(alter|rename|drop|create)\\s+((online|ignore|or\\s+replace)\\s+)*tables?\\b|drop\\s+(database|schema)\\b");
    private static final Pattern ABOUT_ROWS = Pattern.compile("(insert|update|delete|replace|load|with)\\b");

    private final MySqlSql sql;
    private final XaTransactions events;
    private final BinlogTables definitions;
    private final BinlogTables.Entities entities;
    private final Map<Long, Optional<RowsEvent>> statement = new HashMap<>();
    private final Set<String> touched = new HashSet<>();
    private Cascades cascades;
    private BinlogPosition position;
    private @Nullable Gtids gtids;
    private String gtid = "";
    private @Nullable Transaction transaction;
    private @Nullable BinlogEvent deferred;
    private long committedAt;
    private long statements;

    Binlog(
            MySqlConnector connector,
            MySqlSql sql,
            SchemaHistory history,
            BinlogPosition from,
            BinlogTables.Entities entities) {
        this.sql = sql;
        this.definitions = new BinlogTables(sql, connector.options(), history, from.schema(), entities);
        this.entities = entities;
        this.cascades = definitions.cascades();
        this.position = from;
        this.gtids = known(from.gtids());
        this.events = new XaTransactions(
                connector, sql, new BinlogReader(connector, from.file(), from.offset(), entities.isPipeline()));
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

    @Override
    public boolean poll(Listener listener) {
        int bytes = 0;
        try {
            while (bytes < POLL_BYTES) {
                BinlogEvent event = deferred != null ? deferred : events.next(bytes == 0 ? 15 : 0, position);
                deferred = null;
                if (event == null) {
                    break;
                } else if (bytes > 0
                        && event.type == BinlogEvent.Type.QUERY
                        && ABOUT_TABLES.matcher(event.text).lookingAt()) {
                    // It may lead to a reload, which must not loosen the strategies for the changes before it.
                    deferred = event;
                    break;
                }
                bytes += event.weight();
                handle(event, listener);
            }
        } catch (IOException e) {
            throw unreadable("an event is damaged (" + e.getMessage() + ")");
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
                moveTo(event.file(), offset, listener);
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
                if ((in.read() & STANDALONE) == 0) {
                    begin(event);
                }
            }
            case REPLAY -> begin(event);
            case QUERY -> query(event, listener);
            case TABLE_MAP -> statement.put(in.readLong(6), definitions.reader(event.body));
            case INSERT -> rows(event, in, Operation.INSERT, listener);
            case UPDATE, PARTIAL_UPDATE -> rows(event, in, Operation.UPDATE, listener);
            case DELETE -> rows(event, in, Operation.DELETE, listener);
            case COMMIT, XA_PREPARE -> end(event, listener);
            case INCIDENT -> throw unreadable("the server has noted that changes are missing from it");
            case HEARTBEAT -> {}
            case FORMAT, PAYLOAD, OTHER -> {
                if (statement.values().stream().anyMatch(Optional::isPresent)) {
                    throw unreadable("it holds rows in a form that Bactrian does not know");
                } else if (transaction == null && gtid.isEmpty() && event.next > position.offset()) {
                    end(event, listener);
                }
            }
        }
    }

    private ConfigurationException unreadable(String reason) {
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
        cascades.flush(listener::change);
        if (gtids != null && !gtid.isEmpty()) {
            gtids.add(gtid);
        }
        transaction = null;
        gtid = "";
        committedAt = 0;
        statement.clear();
        touched.clear();
        // An event's offset has 32 bits, and a large transaction makes a file longer than that.
        moveTo(position.file(), position.offset() + ((event.next - position.offset()) & LAST_OFFSET), listener);
    }

    /** No reader can start past 4 GB. The server begins a new file right after, and that place is reported. */
    private void moveTo(String file, long offset, Listener listener) {
        position = new BinlogPosition(
                file, offset, position.server(), definitions.version(), gtids == null ? Gtids.UNKNOWN : gtids.text());
        if (offset <= LAST_OFFSET) {
            listener.end(position.toString());
        }
    }

    private void rows(BinlogEvent event, ByteArrayInputStream in, Operation operation, Listener listener)
            throws IOException {
        RowsEvent rows =
                statement.getOrDefault(in.readLong(6), Optional.empty()).orElse(null);
        int flags = in.readInteger(2);
        if (rows != null) {
            String entity = rows.shape().entity();
            touched.add(entity);
            if (event.type == BinlogEvent.Type.PARTIAL_UPDATE) {
                entities.doubt(entity, "A session has logged an update with binlog_row_value_options=PARTIAL_JSON.");
            } else if (!rows.read(
                    event,
                    in,
                    operation,
                    begin(event),
                    change -> cascades.pass(change, this::writes, listener::change))) {
                entities.doubt(entity, "A session has left columns out of the binlog with binlog_row_image.");
            }
        }
        if ((flags & STATEMENT_END) != 0) {
            cascades.flush(listener::change);
            statement.clear();
        }
    }

    private boolean writes(String entity) {
        return statement.values().stream()
                .flatMap(Optional::stream)
                .anyMatch(rows -> rows.shape().entity().equals(entity));
    }

    private void query(BinlogEvent event, Listener listener) {
        String text = event.text;
        if (text.equals("begin") || text.startsWith("xa start")) {
            begin(event);
            return;
        }
        boolean ends =
                transaction == null || text.equals("commit") || text.equals("rollback") || text.startsWith("xa ");
        if (text.startsWith("rollback") || text.startsWith("xa rollback")) {
            touched.forEach(entity ->
                    entities.doubt(entity, "The source has rolled back changes that were in the binlog already."));
        } else if (ABOUT_TABLES.matcher(text).lookingAt()) {
            statements++;
            definitions
                    .follow(event.sql, event.database)
                    .forEach(shape -> listener.change(Change.truncate(shape, begin(event))));
            cascades = definitions.namedIn(event.sql, event.database).isEmpty() ? cascades : definitions.cascades();
        } else if (ABOUT_ROWS.matcher(text).lookingAt()) {
            definitions
                    .namedIn(event.sql, event.database)
                    .forEach(
                            table -> entities.doubt(
                                    table.entity(),
                                    "A session with binlog_format=STATEMENT or MIXED has logged a statement, and not its rows."));
        } else if (transaction == null && !text.startsWith("xa ")) {
            statements++;
        }
        if (ends) {
            end(event, listener);
        }
    }

    /** The server keeps its binlog for a set time, whoever has read it. */
    @Override
    public void acknowledge(String committed) {}

    @Override
    public void close() {
        events.close();
    }
}
