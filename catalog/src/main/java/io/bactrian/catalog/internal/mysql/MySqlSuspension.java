package io.bactrian.catalog.internal.mysql;

import io.bactrian.catalog.internal.reactions.Suspension;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Lookup;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes under {@code foreign_key_checks = 0}, which any user may set. It stops the cascades too, but no trigger. */
final class MySqlSuspension implements Suspension {
    private final Link link;
    private final MySqlRows rows;

    MySqlSuspension(Link link, MySqlRows rows) {
        this.link = link;
        this.rows = rows;
    }

    @Override
    public Optional<String> obstacle(Table table) throws SQLException {
        for (ForeignKey key : table.foreignKeys()) {
            String other = key.child().equals(table.id()) ? key.parent() : key.child();
            if (new MySqlPermits(link)
                    .denied("select * from " + link.syntax().quote(Suspension.named(other)) + " lock in share mode")) {
                return Optional.of("the user could not check its foreign key with " + other
                        + " afterwards. Grant it SELECT there");
            }
        }
        return Optional.empty();
    }

    @Override
    public void suspend(boolean off) throws SQLException {
        link.execute("set session foreign_key_checks = " + (off ? 0 : 1));
    }

    @Override
    public Optional<Table> end(ForeignKey key, boolean parent) {
        return Optional.of(Suspension.named(parent ? key.parent() : key.child()));
    }

    /** No constraint is deferrable here, so nobody asks for {@link Question#SEVERAL}. */
    @Override
    public List<@Nullable Object @Nullable []> ask(
            Question question, Table table, List<TableColumn> by, List<@Nullable Object[]> keys) throws SQLException {
        List<@Nullable Object @Nullable []> found = Lookup.nothing(keys.size());
        int start = 0;
        for (List<@Nullable Object[]> chunk : link.chunks(keys, MySqlRows.ROWS_PER_JOIN)) {
            try (PreparedStatement query =
                    link.prepare("select distinct u.n from " + rows.joined(table, by, chunk.size())
                            + (question == Question.ANY_LOCKED ? " lock in share mode" : ""))) {
                link.bind(query, by, chunk);
                Lookup.collect(link, query, List.of(), found.subList(start, start + chunk.size()));
            }
            start += chunk.size();
        }
        return found;
    }

    @Override
    public String bytes(List<TableColumn> columns) {
        return columns.stream()
                .map(column -> "coalesce(length(t." + link.syntax().quote(column.name()) + "), 0)")
                .collect(Collectors.joining(" + "));
    }

    @Override
    public long sum(Table table, List<TableColumn> by, List<@Nullable Object[]> keys, String number)
            throws SQLException {
        long sum = 0;
        for (List<@Nullable Object[]> chunk : link.chunks(keys, MySqlRows.ROWS_PER_JOIN)) {
            try (PreparedStatement query =
                    link.prepare("select sum(" + number + ") from " + rows.joined(table, by, chunk.size()))) {
                link.bind(query, by, chunk);
                try (ResultSet row = query.executeQuery()) {
                    sum += row.next() ? row.getLong(1) : 0;
                }
            }
        }
        return sum;
    }
}
