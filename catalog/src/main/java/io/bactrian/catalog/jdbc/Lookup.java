package io.bactrian.catalog.jdbc;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.internal.Values;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Looks many keys up in few plain queries. */
public final class Lookup {
    private static final Set<Kind> INTEGERS = EnumSet.of(Kind.SMALLINT, Kind.INTEGER, Kind.BIGINT);
    private static final int KEYS_PER_LIST = 1000;
    private static final int KEYS_PER_UNION = 50;

    private final Link link;
    private final Table table;
    private final List<TableColumn> by;
    private final List<TableColumn> select;

    Lookup(Link link, Table table, List<TableColumn> by, List<TableColumn> select) {
        this.link = link;
        this.table = table;
        this.by = by;
        this.select = select;
    }

    /** Whether a key is one integer, so that a row's own key tells which was sought. */
    public static boolean byInteger(List<TableColumn> by) {
        ColumnType type = by.get(0).type();
        return by.size() == 1 && (INTEGERS.contains(type.kind()) || (type.kind() == Kind.DECIMAL && type.scale() == 0));
    }

    /** A list that has found nothing yet. */
    public static List<@Nullable Object @Nullable []> nothing(int keys) {
        List<@Nullable Object @Nullable []> found = new ArrayList<>(keys);
        for (int i = 0; i < keys; i++) {
            found.add(null);
        }
        return found;
    }

    /** Runs a query whose first column is the position of a key, and keeps its other columns at that position. */
    public static void collect(
            Link link, PreparedStatement query, List<TableColumn> select, List<@Nullable Object @Nullable []> found)
            throws SQLException {
        try (ResultSet result = query.executeQuery()) {
            while (result.next()) {
                int position = result.getInt(1);
                found.set(position, link.read(result, 2, select));
            }
        }
    }

    List<@Nullable Object @Nullable []> find(List<@Nullable Object[]> keys) throws SQLException {
        return byInteger(by) ? byList(keys) : byUnion(keys);
    }

    private List<@Nullable Object @Nullable []> byList(List<@Nullable Object[]> keys) throws SQLException {
        String name = link.syntax().quote(by.get(0).name());
        Map<@Nullable Object, @Nullable Object[]> rows = new HashMap<>();
        for (List<@Nullable Object[]> chunk : link.chunks(keys, KEYS_PER_LIST)) {
            String markers = String.join(
                    ", ", Collections.nCopies(chunk.size(), link.codec().marker(by.get(0))));
            try (PreparedStatement query = link.prepare(
                    "select " + link.codec().select(name, by.get(0)) + from() + name + " in (" + markers + ")")) {
                link.bind(query, by, chunk);
                try (ResultSet result = query.executeQuery()) {
                    while (result.next()) {
                        rows.put(
                                Values.identity(link.codec().read(result, 1, by.get(0))), link.read(result, 2, select));
                    }
                }
            }
        }
        List<@Nullable Object @Nullable []> found = new ArrayList<>(keys.size());
        keys.forEach(key -> found.add(rows.get(Values.identity(key[0]))));
        return found;
    }

    /** Only the target knows which texts are equal, so each key has a branch that says its position. */
    private List<@Nullable Object @Nullable []> byUnion(List<@Nullable Object[]> keys) throws SQLException {
        String branch = from()
                + by.stream()
                        .map(column -> link.syntax().quote(column.name()) + " = "
                                + link.codec().marker(column))
                        .collect(Collectors.joining(" and "));
        List<@Nullable Object @Nullable []> found = nothing(keys.size());
        int start = 0;
        for (List<@Nullable Object[]> chunk : link.chunks(keys, KEYS_PER_UNION)) {
            String sql = IntStream.range(0, chunk.size())
                    .mapToObj(position -> "select " + position + branch)
                    .collect(Collectors.joining(" union all "));
            try (PreparedStatement query = link.prepare(sql)) {
                link.bind(query, by, chunk);
                collect(link, query, select, found.subList(start, start + chunk.size()));
            }
            start += chunk.size();
        }
        return found;
    }

    private String from() {
        return link.selection("", select) + " from " + link.syntax().rowsOf(table) + " where ";
    }
}
