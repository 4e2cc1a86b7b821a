package io.bactrian.catalog.internal.state;

import static java.util.Objects.requireNonNull;

import io.bactrian.ColumnType;
import io.bactrian.ConfigurationException;
import io.bactrian.Operation;
import io.bactrian.catalog.internal.connection.CheckedRows;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.RowBatch.Match;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table of the state, whose rows take the same fast path as the user's. In the SQL that its methods take,
 * <code>{name}</code> is a column, and {@code :name} is the next value, as a value of that column.
 */
final class StateTable {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}|:(\\w+)");

    private static final DateTimeFormatter SORTABLE =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX", Locale.ROOT);

    private final Link link;
    private final CheckedRows rows;
    private final Table table;
    private final boolean transactional;
    private final List<TableColumn> columns;
    private final List<TableColumn> key;

    StateTable(Link link, CheckedRows rows, StateLayout layout, Table table, boolean transactional) {
        this.transactional = transactional;
        this.link = link;
        this.rows = rows;
        this.table = table;
        columns = layout.columns().stream()
                .map(column -> column(table, column.name()))
                .toList();
        key = columns.subList(0, layout.key().size());
    }

    static long number(@Nullable Object value) {
        return ((Number) requireNonNull(value)).longValue();
    }

    /** A time as every product holds it. */
    static OffsetDateTime time(Instant instant) {
        return instant.truncatedTo(java.time.temporal.ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
    }

    static Instant instant(@Nullable Object value) {
        if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        }
        return value instanceof LocalDateTime wall
                ? wall.toInstant(ZoneOffset.UTC)
                : OffsetDateTime.parse(String.valueOf(value)).toInstant();
    }

    Syntax syntax() {
        return link.syntax();
    }

    /** Adds rows of all columns. Without transactions, an attempt that crashed may have left some of them. */
    void insert(List<@Nullable Object[]> values) throws SQLException {
        if (transactional) {
            claim(values);
        } else {
            save(values);
        }
    }

    /** The same, with each row made only when it is sent, so that the server stores one while the next is made. */
    void insert(int count, IntFunction<@Nullable Object[]> row) throws SQLException {
        if (transactional) {
            rows.insertState(table, columns, count, index -> portable(row.apply(index)));
        } else {
            save(IntStream.range(0, count).mapToObj(row).toList());
        }
    }

    /** Inserts rows of all columns, or is refused as a duplicate. */
    void claim(List<@Nullable Object[]> values) throws SQLException {
        rows.write(new RowBatch(
                table, Operation.INSERT, columns, List.of(), List.of(), Match.KEY, false, portable(values)));
    }

    private List<@Nullable Object[]> portable(List<@Nullable Object[]> values) {
        values.forEach(this::portable);
        return values;
    }

    private @Nullable Object[] portable(@Nullable Object[] row) {
        for (int i = 0; i < row.length; i++) {
            row[i] = portable(row[i], columns.get(i));
        }
        return row;
    }

    /** Some products have no empty text, and some no exact time, which is then text that sorts rightly. */
    private static @Nullable Object portable(@Nullable Object value, TableColumn column) {
        if (value instanceof OffsetDateTime time && column.type().kind() == ColumnType.Kind.TEXT) {
            return SORTABLE.format(time);
        }
        return "".equals(value) ? null : value;
    }

    /** Inserts or replaces rows of all columns, in one statement if all are there. No other session writes them. */
    void save(List<@Nullable Object[]> values) throws SQLException {
        List<@Nullable Object[]> keyLast = new ArrayList<>();
        List<Object[]> keys = new ArrayList<>();
        for (@Nullable Object[] row : portable(values)) {
            @Nullable Object[] rotated = row.clone();
            Collections.rotate(Arrays.asList(rotated), -key.size());
            keyLast.add(rotated);
            keys.add(Arrays.copyOf(row, key.size()));
        }
        List<TableColumn> rest = columns.subList(key.size(), columns.size());
        if (!rows.write(new RowBatch(table, Operation.UPDATE, rest, List.of(), key, Match.KEY, false, keyLast))) {
            List<@Nullable Object @Nullable []> found = rows.find(table, key, keys, List.of());
            claim(IntStream.range(0, values.size())
                    .filter(i -> found.get(i) == null)
                    .mapToObj(values::get)
                    .toList());
        }
    }

    /** Whether a row was changed. The assignments must change it, since some drivers count no others. */
    boolean update(String set, String where, @Nullable Object... values) throws SQLException {
        return updateAll(set, where, values) > 0;
    }

    /** The same, which tells how many. */
    int updateAll(String set, String where, @Nullable Object... values) throws SQLException {
        String statement = "update %s set " + set + " where " + where;
        if (transactional) {
            return change(statement, values);
        }
        List<TableColumn> changed = PLACEHOLDER
                .matcher(set)
                .results()
                .filter(found -> found.group(1) != null)
                .map(found -> column(table, found.group(1)))
                .distinct()
                .toList();
        int first = (int) set.chars().filter(c -> c == ':').count();
        List<@Nullable Object[]> old = select(
                names(Stream.concat(changed.stream(), key.stream())),
                where,
                Arrays.copyOfRange(values, first, values.length));
        int found = change(statement, values);
        if (found > 0) {
            link.undoLog()
                    .add(() -> rows.write(
                            new RowBatch(table, Operation.UPDATE, changed, List.of(), key, Match.KEY, false, old)));
        }
        return found;
    }

    /** Gives one column a value of its own in each of some rows. Each is that value, and then the row's key. */
    void set(String name, List<@Nullable Object[]> values) throws SQLException {
        if (!values.isEmpty()) {
            rows.write(new RowBatch(
                    table, Operation.UPDATE, List.of(column(table, name)), List.of(), key, Match.KEY, false, values));
        }
    }

    void delete(String where, Object... values) throws SQLException {
        if (transactional) {
            change("delete from %s where " + where, values);
        } else {
            rows.write(new RowBatch(
                    table,
                    Operation.DELETE,
                    List.of(),
                    List.of(),
                    key,
                    Match.KEY,
                    false,
                    select(names(key.stream()), where, values)));
        }
    }

    private static String names(Stream<TableColumn> some) {
        return some.map(TableColumn::name).collect(Collectors.joining(", "));
    }

    /** The columns that a list with commas names. */
    List<@Nullable Object[]> select(String names, String where, Object... values) throws SQLException {
        return first(Integer.MAX_VALUE, names, where, values);
    }

    List<@Nullable Object[]> first(int limit, String names, String where, Object... values) throws SQLException {
        List<TableColumn> select = Stream.of(names.split(", ", -1))
                .map(name -> column(table, name))
                .toList();
        return query(limit, "1" + link.selection("", select), where, values, row -> link.read(row, 2, select));
    }

    long count(String where, Object... values) throws SQLException {
        return query(Integer.MAX_VALUE, "count(*)", where, values, row -> row.getLong(1))
                .get(0);
    }

    /** For each of the first rows, its {@code id} and about how many characters these columns hold together. */
    List<long[]> sizes(int limit, List<String> texts, String where, Object... values) throws SQLException {
        String lengths = texts.stream()
                .map(name -> ", " + syntax().length("{" + name + "}"))
                .collect(Collectors.joining());
        return query(limit, expand("{id}" + lengths, List.of()), where, values, row -> {
            long[] size = {row.getLong(1), 0};
            for (int i = 0; i < texts.size(); i++) {
                size[1] += row.getLong(2 + i);
            }
            return size;
        });
    }

    private interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private <T> List<T> query(int limit, String selection, String where, Object[] values, RowReader<T> reader)
            throws SQLException {
        List<T> found = new ArrayList<>();
        if (limit <= 0) {
            return found;
        }
        List<TableColumn> bound = new ArrayList<>();
        String sql = "select " + selection + " from " + link.syntax().quote(table) + " where " + expand(where, bound);
        try (PreparedStatement query =
                link.prepare(limit == Integer.MAX_VALUE ? sql : link.syntax().limit(sql, limit))) {
            bind(query, bound, values);
            if (limit != Integer.MAX_VALUE) {
                query.setMaxRows(limit);
            }
            try (ResultSet result = query.executeQuery()) {
                while (result.next()) {
                    found.add(reader.read(result));
                }
            }
        }
        return found;
    }

    private int change(String template, @Nullable Object[] values) throws SQLException {
        List<TableColumn> bound = new ArrayList<>();
        String sql = expand(template, bound);
        int name = sql.indexOf("%s");
        try (PreparedStatement statement =
                link.prepare(sql.substring(0, name) + link.syntax().quote(table) + sql.substring(name + 2))) {
            bind(statement, bound, values);
            return statement.executeUpdate();
        }
    }

    private String expand(String sql, List<TableColumn> bound) {
        return PLACEHOLDER.matcher(sql).replaceAll(found -> {
            if (found.group(1) != null) {
                return Matcher.quoteReplacement(
                        link.syntax().quote(column(table, found.group(1)).name()));
            }
            TableColumn column = column(table, found.group(2));
            bound.add(column);
            return Matcher.quoteReplacement(link.codec().marker(column));
        });
    }

    private void bind(PreparedStatement statement, List<TableColumn> bound, @Nullable Object[] values)
            throws SQLException {
        for (int i = 0; i < values.length; i++) {
            link.codec()
                    .bind(
                            statement,
                            i + 1,
                            link.codec().fit(portable(values[i], bound.get(i)), bound.get(i)),
                            bound.get(i));
        }
    }

    private static TableColumn column(Table table, String name) {
        int index = table.indexOf(name);
        if (index < 0) {
            throw new ConfigurationException("Cannot keep the state in " + table.id() + ": it has no column " + name
                    + ", so it is not Bactrian's. Rename that table, or set stateStore to another database.");
        }
        return table.columns().get(index);
    }
}
