package io.bactrian.sources.internal.mysql;

import io.bactrian.Change;
import io.bactrian.sources.internal.capture.Log;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a binlog file is the one that a position was taken in. After a reset or a restore, a server writes new
 * files under the old names, and hands out the old GTIDs again.
 */
final class BinlogIdentity {
    private final MySqlConnector connector;
    private final MySqlSql sql;

    BinlogIdentity(MySqlConnector connector, MySqlSql sql) {
        this.connector = connector;
        this.sql = sql;
    }

    /** A position with the time at which its file was created. */
    BinlogPosition stamped(BinlogPosition position) {
        try (BinlogReader reader = new BinlogReader(connector, position.file(), BinlogPosition.FIRST_OFFSET, false)) {
            BinlogEvent event = reader.take();
            while (event.type != BinlogEvent.Type.FORMAT) {
                event = reader.take();
            }
            return position.createdAt(event.time);
        } catch (IOException e) {
            throw Binlog.damaged(position, e);
        }
    }

    /** Whether the file has the time of creation that the position notes, if it notes one. */
    boolean hasTimeOf(BinlogPosition position) {
        return position.created() == 0 || stamped(position).created() == position.created();
    }

    /** How the file, which exists and is long enough, differs from the position's; nothing if it does not. */
    Optional<String> difference(BinlogPosition position) {
        boolean gtids = !position.gtids().equals(Gtids.UNKNOWN);
        if (!hasTimeOf(position)) {
            return Optional.of("it was created at another time");
        } else if (position.created() == 0 && walkTo(position).isEmpty()) {
            return Optional.of("no transaction ends at that offset");
        }
        return gtids && !agrees(position)
                ? Optional.of("its GTIDs there are not " + position.gtids())
                : Optional.empty();
    }

    private boolean agrees(BinlogPosition position) {
        if (sql.isMariaDb()) {
            // FLUSH BINARY LOGS may have deleted a domain that the position still has.
            String there = Gtids.before(sql, position.file(), position.offset());
            return there.isEmpty()
                    || List.of(position.gtids().split(",", -1)).containsAll(List.of(there.split(",", -1)));
        }
        // A transaction is sent before it counts as executed.
        String committing = sql.value("select @@global.gtid_owned").replaceAll("#\\d+", "");
        return sql.test("select gtid_subset(?, concat(@@global.gtid_executed, ',', ?))", position.gtids(), committing);
    }

    /** Reads a position's file up to it. Returns it as the reader finds it, if it is between two transactions. */
    Optional<BinlogPosition> walkTo(BinlogPosition place) {
        BinlogPosition start = new BinlogPosition(
                place.file(), BinlogPosition.FIRST_OFFSET, place.server(), "", Gtids.before(sql, place.file()), 0);
        return walk(start, position -> !place.isAfter(position))
                .filter(found -> found.file().equals(place.file())
                        && (found.offset() == place.offset() || place.offset() == BinlogPosition.FIRST_OFFSET));
    }

    /** The first position from a start on that is sought; nothing if the binlog ends before one. */
    Optional<BinlogPosition> walk(BinlogPosition start, Predicate<BinlogPosition> sought) {
        BinlogPosition present = BinlogPosition.present(sql);
        var walker = new Log.Listener() {
            @Nullable
            BinlogPosition found;

            boolean done;

            @Override
            public void change(Change change) {}

            @Override
            public void end(String text) {
                BinlogPosition position = BinlogPosition.parse(text);
                if (!done && sought.test(position)) {
                    found = position;
                }
                done |= found != null || !present.isAfter(position);
            }
        };
        try (Log log = new Binlog(connector, sql, SchemaHistory.unstored(), start, BinlogTables.Entities.NONE)) {
            while (!walker.done) {
                log.poll(walker);
            }
        }
        return Optional.ofNullable(walker.found);
    }
}
