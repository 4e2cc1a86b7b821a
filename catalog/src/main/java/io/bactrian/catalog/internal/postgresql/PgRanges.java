package io.bactrian.catalog.internal.postgresql;

import static java.util.Objects.requireNonNull;

import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Lookup;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks up integer keys that rise closely, as a sequence's do, by reading the range that they span. That is one walk
 * along the index in place of one descent for each key.
 */
final class PgRanges {
    /** Fewer keys are not worth a query of their own. */
    private static final int SHORTEST = 200;

    /** Looks up the keys that lie in no range. */
    @FunctionalInterface
    interface Scattered {
        List<@Nullable Object @Nullable []> find(List<@Nullable Object[]> keys) throws SQLException;
    }

    private final Link link;
    private final PgDriver driver;

    PgRanges(Link link, PgDriver driver) {
        this.link = link;
        this.driver = driver;
    }

    /** Whether the key is one integer with a unique index, so that a range holds at most as many rows as numbers. */
    static boolean serves(Table table, List<TableColumn> by) {
        Kind kind = by.get(0).type().kind();
        return by.size() == 1
                && (kind == Kind.BIGINT || kind == Kind.INTEGER || kind == Kind.SMALLINT)
                && table.uniqueIndexes().stream()
                        .anyMatch(index -> index.plain()
                                && index.columns().equals(List.of(by.get(0).name())));
    }

    List<@Nullable Object @Nullable []> find(
            Table table, TableColumn by, List<@Nullable Object[]> keys, List<TableColumn> select, Scattered scattered)
            throws SQLException {
        if (keys.size() < SHORTEST || keys.stream().anyMatch(key -> !(key[0] instanceof Long))) {
            return scattered.find(keys);
        }
        long[] sought =
                keys.stream().mapToLong(key -> (Long) requireNonNull(key[0])).toArray();
        long[] sorted = sought.clone();
        Arrays.sort(sorted);
        List<@Nullable Object @Nullable []> rows = Lookup.nothing(sorted.length);
        List<Integer> rest = new ArrayList<>();
        int from = 0;
        while (from < sorted.length) {
            int to = endOfRange(sorted, from);
            if (to - from >= SHORTEST) {
                read(table, by, select, Arrays.copyOfRange(sorted, from, to), rows.subList(from, to));
            } else {
                for (int i = from; i < to; i++) {
                    rest.add(i);
                }
            }
            from = to;
        }
        if (!rest.isEmpty()) {
            List<@Nullable Object @Nullable []> answers = scattered.find(rest.stream()
                    .<@Nullable Object[]>map(i -> new Object[] {sorted[i]})
                    .toList());
            for (int i = 0; i < answers.size(); i++) {
                rows.set(rest.get(i), answers.get(i));
            }
        }
        List<@Nullable Object @Nullable []> found = new ArrayList<>(sought.length);
        for (int i = 0; i < sought.length; i++) {
            found.add(rows.get(sorted[i] == sought[i] ? i : Arrays.binarySearch(sorted, sought[i])));
        }
        return found;
    }

    /** A range goes on while it rises, and at least every other number in it is sought. */
    private static int endOfRange(long[] sorted, int from) {
        int to = from + 1;
        while (to < sorted.length
                && sorted[to] != sorted[to - 1]
                && Long.compareUnsigned(sorted[to] - sorted[from], 2L * (to - from)) <= 0) {
            to++;
        }
        return to;
    }

    private void read(
            Table table,
            TableColumn by,
            List<TableColumn> select,
            long[] keys,
            List<@Nullable Object @Nullable []> rows)
            throws SQLException {
        String name = link.syntax().quote(by.name());
        try (PreparedStatement query = link.prepare("select " + name + link.selection("", select) + " from "
                + link.syntax().rowsOf(table) + " where " + name + " between ? and ?")) {
            driver.replan(query);
            query.setLong(1, keys[0]);
            query.setLong(2, keys[keys.length - 1]);
            try (ResultSet result = query.executeQuery()) {
                while (result.next()) {
                    int position = Arrays.binarySearch(keys, result.getLong(1));
                    if (position >= 0) {
                        rows.set(position, link.read(result, 2, select));
                    }
                }
            }
        }
    }
}
