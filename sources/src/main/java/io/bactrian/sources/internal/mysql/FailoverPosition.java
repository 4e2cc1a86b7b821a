package io.bactrian.sources.internal.mysql;

import io.bactrian.Change;
import io.bactrian.sources.internal.capture.Log;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a position again on a replica that has taken over: the place in its binlog after the very same transactions. */
final class FailoverPosition implements Log.Listener {
    private final BinlogPosition old;
    private final BinlogPosition present;
    private @Nullable BinlogPosition found;
    private boolean done;

    private FailoverPosition(BinlogPosition old, BinlogPosition present) {
        this.old = old;
        this.present = present;
    }

    /** Nothing if the server lacks some of those transactions, has purged later ones, or has them in another order. */
    static Optional<BinlogPosition> find(MySqlConnector connector, MySqlSql sql, BinlogPosition old) {
        boolean mariaDb = sql.isMariaDb();
        if (old.gtids().equals(Gtids.UNKNOWN)
                || old.gtids().isEmpty()
                || old.gtids().contains(":") == mariaDb) {
            return Optional.empty();
        }
        FailoverPosition takeover = new FailoverPosition(old, BinlogPosition.present(sql));
        Gtids wanted = Gtids.parse(old.gtids(), mariaDb);
        List<String> files = sql.query("show binary logs", row -> row.getString(1));
        for (int i = files.size() - 1; i >= 0; i--) {
            String before = Gtids.before(sql, files.get(i));
            if (!before.equals(Gtids.UNKNOWN)
                    && Gtids.parse(takeover.shared(before), mariaDb).isWithin(wanted)) {
                SchemaHistory history = SchemaHistory.unstored();
                BinlogPosition start = takeover.present
                        .at(files.get(i), BinlogPosition.FIRST_OFFSET)
                        .with("", before);
                try (Log log = new Binlog(connector, sql, history, start, BinlogTables.Entities.NONE)) {
                    while (!takeover.done) {
                        log.poll(takeover);
                    }
                }
                break;
            }
        }
        return Optional.ofNullable(takeover.found);
    }

    /** Leaves out what the server has written on its own as a replica, such as its users. */
    private String shared(String gtids) {
        String own = present.server() + ":";
        return old.gtids().contains(own)
                ? gtids
                : Stream.of(gtids.split(",", -1))
                        .filter(ranges -> !ranges.startsWith(own))
                        .collect(Collectors.joining(","));
    }

    @Override
    public void change(Change change) {}

    @Override
    public void end(String text) {
        BinlogPosition position = BinlogPosition.parse(text);
        if (!done && shared(position.gtids()).equals(old.gtids())) {
            found = position.with(old.schema(), position.gtids());
        }
        done = found != null || !present.isAfter(position);
    }
}
