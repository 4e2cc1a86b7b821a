package io.bactrian.sources.internal.mysql;

import java.io.IOException;
import java.util.function.BiConsumer;

/** Reads ahead in the binlog for its statements, which tell how today's catalog differs from that of an earlier place. */
final class StatementsAhead {
    private StatementsAhead() {}

    /** Hands on each statement between two positions that changes the catalog, with the position of its end. */
    static void read(
            MySqlConnector connector,
            MySqlSql sql,
            BinlogPosition from,
            BinlogPosition to,
            BiConsumer<LoggedStatement, BinlogPosition> statements) {
        if (!to.isAfter(from)) {
            return;
        }
        BinlogPosition at = from;
        try (BinlogReader reader = new BinlogReader(connector, from.file(), from.offset(), false)) {
            boolean skip = false;
            while (to.isAfter(at)) {
                BinlogEvent event = reader.take();
                if (event.type == BinlogEvent.Type.ROTATE) {
                    at = at.at(event.file(), event.open().readLong(8));
                } else if (event.type != BinlogEvent.Type.HEARTBEAT && event.type != BinlogEvent.Type.FORMAT) {
                    at = at.at(at.file(), Math.max(at.offset(), event.next));
                }
                if (event.type == BinlogEvent.Type.MARIADB_GTID) {
                    skip = event.altersNothing();
                } else if (event.type == BinlogEvent.Type.QUERY && !skip && !event.controlsTransaction()) {
                    LoggedStatement statement = event.statement(sql);
                    LoggedStatement.Kind kind = statement.kind();
                    if (kind == LoggedStatement.Kind.TABLES || kind == LoggedStatement.Kind.PROGRAMS) {
                        statements.accept(statement, at);
                    }
                }
            }
        } catch (IOException e) {
            throw Binlog.damaged(at, e);
        }
    }
}
