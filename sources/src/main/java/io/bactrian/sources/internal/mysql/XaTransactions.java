package io.bactrian.sources.internal.mysql;

import static java.util.Objects.requireNonNull;

import io.bactrian.ConfigurationException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The binlog's events, with those of an XA transaction moved from where it is prepared to where it commits. One that
 * rolls back is never seen. Events that are too many to hold, or older than this reader, are read a second time.
 */
final class XaTransactions implements AutoCloseable {
    private static final long HELD_BYTES = 8 << 20;
    private static final int MARIADB_PREPARED = 64;

    /** Where a transaction starts, and its events if they are held. */
    private static final class Prepared {
        final String file;
        final long offset;

        @Nullable
        Deque<BinlogEvent> events;

        long bytes;

        Prepared(String file, long offset) {
            this.file = file;
            this.offset = offset;
        }
    }

    private final MySqlConnector connector;
    private final MySqlSql sql;
    private final BinlogReader reader;
    private final boolean wantsRows;
    private final Map<String, Prepared> prepared = new HashMap<>();
    private long held;
    private @Nullable Prepared preparing;
    private String xid = "";

    /** What is being replayed, from memory or from the server, and the event that commits it. */
    private Deque<BinlogEvent> replayed = new ArrayDeque<>();

    private @Nullable BinlogReader rereader;
    private @Nullable BinlogEvent commit;

    /** Without {@code wantsRows}, a transaction that was prepared before the reader began is not searched for. */
    XaTransactions(MySqlConnector connector, MySqlSql sql, BinlogReader reader, boolean wantsRows) {
        this.wantsRows = wantsRows;
        this.connector = connector;
        this.sql = sql;
        this.reader = reader;
    }

    /**
     * The next event; null if none has come.
     *
     * @param position the end of the last transaction that was delivered
     */
    @Nullable
    BinlogEvent next(long millis, BinlogPosition position) throws IOException {
        if (commit != null) {
            return replay();
        }
        for (BinlogEvent event = reader.next(millis); event != null; event = reader.next(0)) {
            Prepared open = preparing;
            if (open == null) {
                return outside(event, position);
            } else if (event.type == BinlogEvent.Type.XA_PREPARE) {
                preparing = null;
                boolean onePhase = event.body[0] != 0;
                if (onePhase) {
                    return begin(open, event);
                }
                prepared.put(xid, open);
                return event;
            } else if (event.type == BinlogEvent.Type.COMMIT
                    || event.text.matches("commit|rollback|xa (commit|rollback) .*")) {
                // It was never prepared, and is an ordinary transaction.
                preparing = null;
                return begin(open, event);
            }
            hold(open, event);
        }
        return null;
    }

    private BinlogEvent outside(BinlogEvent event, BinlogPosition position) throws IOException {
        if (starts(event)) {
            preparing = new Prepared(position.file(), position.offset());
            preparing.events = new ArrayDeque<>();
        } else if (event.text.startsWith("xa commit ")) {
            Prepared known = prepared.remove(xidOf(event));
            if (known != null || wantsRows) {
                return begin(known != null ? known : search(xidOf(event), position), event);
            }
        } else if (event.text.startsWith("xa rollback ")) {
            Prepared known = prepared.remove(xidOf(event));
            held -= known == null ? 0 : known.bytes;
        }
        return event;
    }

    private static boolean starts(BinlogEvent event) {
        return event.type == BinlogEvent.Type.MARIADB_GTID
                ? (event.body[12] & MARIADB_PREPARED) != 0
                : event.text.startsWith("xa start ");
    }

    private static String xidOf(BinlogEvent event) {
        return event.text.substring(event.text.indexOf(' ', "xa ".length()) + 1);
    }

    private void hold(Prepared open, BinlogEvent event) {
        if (event.text.startsWith("xa end ")) {
            xid = xidOf(event);
        } else if (open.events != null && held + event.weight() > HELD_BYTES) {
            held -= open.bytes;
            open.bytes = 0;
            open.events = null;
        } else if (open.events != null) {
            held += event.weight();
            open.bytes += event.weight();
            open.events.add(event);
        }
    }

    private BinlogEvent begin(Prepared transaction, BinlogEvent end) throws IOException {
        commit = end;
        held -= transaction.bytes;
        if (transaction.events != null) {
            replayed = transaction.events;
        } else {
            BinlogReader again = new BinlogReader(connector, transaction.file, transaction.offset, false);
            rereader = again;
            BinlogEvent event = again.take();
            while (!starts(event)) {
                event = again.take();
            }
        }
        return end.replay();
    }

    private BinlogEvent replay() throws IOException {
        BinlogEvent event = rereader != null ? rereader.take() : replayed.poll();
        if (event != null && event.type != BinlogEvent.Type.COMMIT && !event.text.startsWith("xa ")) {
            return event;
        }
        closeRereader();
        BinlogEvent end = requireNonNull(commit);
        commit = null;
        return end;
    }

    /** Looks back for a transaction that was prepared before this reader began, and notes the others that wait there. */
    private Prepared search(String sought, BinlogPosition position) throws IOException {
        List<String> files = List.copyOf(sql.binlogFiles().keySet());
        for (int i = files.indexOf(position.file()); i >= 0; i--) {
            boolean current = files.get(i).equals(position.file());
            Map<String, Prepared> waiting = waitingAt(files.get(i), current ? position.offset() : Long.MAX_VALUE);
            Prepared found = waiting.remove(sought);
            if (current) {
                waiting.forEach(prepared::putIfAbsent);
            }
            if (found != null) {
                return found;
            }
        }
        throw new ConfigurationException(
                "The XA transaction " + sought + " commits at " + position.place()
                        + ", and the binlog that holds its rows has been purged. Remove the pipeline (bactrian remove), and start it anew.");
    }

    private Map<String, Prepared> waitingAt(String file, long limit) throws IOException {
        Map<String, Prepared> waiting = new HashMap<>();
        try (BinlogReader scan = new BinlogReader(connector, file, BinlogPosition.FIRST_OFFSET, false)) {
            long start = BinlogPosition.FIRST_OFFSET;
            long offset = start;
            // The commit that is sought lies past the limit, so an event does too.
            for (BinlogEvent event = scan.take(); event.next <= limit; event = scan.take()) {
                if (event.type == BinlogEvent.Type.ROTATE && !event.file().equals(file)) {
                    break;
                } else if (event.type == BinlogEvent.Type.GTID
                        || event.type == BinlogEvent.Type.OTHER_GTID
                        || event.type == BinlogEvent.Type.MARIADB_GTID) {
                    start = offset;
                } else if (event.text.startsWith("xa end ")) {
                    waiting.put(xidOf(event), new Prepared(file, start));
                } else if (event.text.startsWith("xa commit ") || event.text.startsWith("xa rollback ")) {
                    waiting.remove(xidOf(event));
                } else if (event.type == BinlogEvent.Type.XA_PREPARE && event.body[0] != 0) {
                    long committed = start;
                    waiting.values().removeIf(transaction -> transaction.offset == committed);
                }
                offset = Math.max(offset, event.next);
            }
        }
        return waiting;
    }

    private void closeRereader() {
        if (rereader != null) {
            rereader.close();
            rereader = null;
        }
    }

    @Override
    public void close() {
        closeRereader();
        reader.close();
    }
}
