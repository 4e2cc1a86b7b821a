package io.bactrian.sources.internal.mysql;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the place in a server's binlog after exactly some transactions: for a failover, or for a start from a GTID set. */
final class GtidPosition {
    private GtidPosition() {}

    /** An old position on a replica that has taken over. What that has written on its own, such as its users, is left out. */
    static Optional<BinlogPosition> afterFailover(MySqlConnector connector, MySqlSql sql, BinlogPosition old) {
        if (old.gtids().equals(Gtids.UNKNOWN)
                || old.gtids().isEmpty()
                || old.gtids().contains(":") == sql.isMariaDb()) {
            return Optional.empty();
        }
        String own = BinlogPosition.serverOf(sql) + ":";
        UnaryOperator<String> shared = gtids -> old.gtids().contains(own)
                ? gtids
                : Stream.of(gtids.split(",", -1))
                        .filter(ranges -> !ranges.startsWith(own))
                        .collect(Collectors.joining(","));
        return find(connector, sql, old.gtids(), shared).map(found -> found.with(old.schema(), found.gtids()));
    }

    /** Nothing if the server lacks some of those transactions, has purged later ones, or has them in another order. */
    static Optional<BinlogPosition> find(
            MySqlConnector connector, MySqlSql sql, String gtids, UnaryOperator<String> compared) {
        Gtids wanted = Gtids.parse(gtids, sql.isMariaDb());
        List<String> files = List.copyOf(sql.binlogFiles().keySet());
        for (int i = files.size() - 1; i >= 0; i--) {
            String before = Gtids.before(sql, files.get(i));
            if (!before.equals(Gtids.UNKNOWN)
                    && Gtids.parse(compared.apply(before), sql.isMariaDb()).isWithin(wanted)) {
                BinlogPosition start = new BinlogPosition(
                        files.get(i), BinlogPosition.FIRST_OFFSET, BinlogPosition.serverOf(sql), "", before, 0);
                return new BinlogIdentity(connector, sql)
                        .walk(
                                start,
                                position -> compared.apply(position.gtids()).equals(gtids));
            }
        }
        return Optional.empty();
    }
}
