package io.bactrian.sources.internal.mysql;

import static java.util.Objects.requireNonNull;

import io.bactrian.Column;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.Values;
import io.bactrian.internal.source.SizeLimit;
import io.bactrian.internal.source.UndecodableException;
import io.bactrian.sources.internal.capture.KeyCursor;
import io.bactrian.sources.internal.capture.RangeReader;
import io.bactrian.sources.internal.capture.Snapshot;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.spi.OutageException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads tables through one connection's read view. */
final class ViewReader implements RangeReader {
    private static final int COMPARISONS = 500;

    private final DebeziumOptions options;
    private final Map<String, MySqlCatalog.Entry> tables;
    private final MySqlSql sql;
    private final @Nullable MySqlSql pinned;

    /** {@code pinned} reads the tables that have no transactions, if it holds their locks. */
    ViewReader(
            DebeziumOptions options, Map<String, MySqlCatalog.Entry> tables, MySqlSql sql, @Nullable MySqlSql pinned) {
        this.options = options;
        this.tables = tables;
        this.sql = sql;
        this.pinned = pinned;
    }

    private MySqlCatalog.Entry entry(String entity) {
        MySqlCatalog.Entry entry = tables.get(entity);
        if (entry == null || entry.table().obstacle(options).isPresent()) {
            throw new OutageException(
                    "The table " + entity + " was dropped, renamed or altered as the snapshot began.", null);
        }
        return entry;
    }

    @Override
    public String skip(String entity, String cursor, int rows) {
        return entry(entity).table().key().isEmpty()
                        || options.snapshotOverride(entity).isPresent()
                ? ""
                : range(entity, cursor, "", " limit 1 offset " + (rows - 1)).lastCursor();
    }

    @Override
    public KeyCursor.Rows read(String entity, String cursor, String through) {
        return range(entity, cursor, through, "");
    }

    private KeyCursor.Rows range(String entity, String cursor, String through, String limit) {
        MySqlTable table = entry(entity).table();
        String key = keyOf(table);
        Supplier<@Nullable Row> rows = select(
                entity,
                options.snapshotOverride(entity)
                                .map(query -> "(" + query + ") t")
                                .orElse(table.quoted())
                        + " where " + bound(table, ">", ">", cursor) + " and " + bound(table, "<", "<=", through)
                        + (key.isEmpty() ? "" : " order by " + key) + limit);
        return new KeyCursor.Rows(table.shape(options), rows, Values::text);
    }

    /** Compares the key with a cursor column by column, since no index serves a comparison of rows. */
    private String bound(MySqlTable table, String strict, String last, String cursor) {
        String condition = "true";
        List<String> values = cursor.isEmpty() ? List.of() : literals(table, cursor);
        for (int i = values.size() - 1; i >= 0; i--) {
            String column = MySqlSql.quote(table.key().get(i));
            condition = i == values.size() - 1
                    ? column + " " + last + " " + values.get(i)
                    : "(" + column + " " + strict + " " + values.get(i) + " or " + column + " = " + values.get(i)
                            + " and " + condition + ")";
        }
        return condition;
    }

    /** The rows that have some keys, each as {@link #keyLiteral} gives it. */
    List<Row> find(String entity, List<String> keys) {
        MySqlTable table = entry(entity).table();
        Supplier<@Nullable Row> rows =
                select(entity, table.quoted() + " where (" + keyOf(table) + ") in (" + String.join(", ", keys) + ")");
        List<Row> found = new ArrayList<>();
        for (Row row = rows.get(); row != null; row = rows.get()) {
            found.add(row);
        }
        return found;
    }

    private Supplier<@Nullable Row> select(String entity, String from) {
        MySqlCatalog.Entry entry = entry(entity);
        List<MySqlColumn> columns = entry.table().selected(options);
        Charsets.learn(sql, columns);
        Shape shape = entry.table().shape(options);
        // The driver would run out of memory on a value that is too large, so the server sends its size instead.
        long limit = 2 * SizeLimit.bytes();
        List<String> sizes = new ArrayList<>(List.of("0", "0"));
        StringJoiner values = new StringJoiner(", ");
        for (MySqlColumn column : columns) {
            Optional<String> size = MySqlValues.size(column);
            size.ifPresent(sizes::add);
            values.add(size.map(bytes -> "if(" + bytes + " > " + limit + ", null, " + MySqlValues.select(column) + ")")
                    .orElse(MySqlValues.select(column)));
        }
        String query = "select " + values + ", greatest(" + String.join(", ", sizes) + ") from " + from;
        return (entry.transactional() || pinned == null ? sql : pinned).stream(query, row -> {
            if (sizes.size() > 2 && row.getLong(columns.size() + 1) > limit) {
                throw new UndecodableException(SizeLimit.refusal(entity, row.getLong(columns.size() + 1)), null);
            }
            @Nullable Object[] cells = new Object[columns.size()];
            for (int i = 0; i < cells.length; i++) {
                cells[i] = MySqlValues.fromQuery(
                        row,
                        i + 1,
                        columns.get(i),
                        shape.columns().get(i).type().kind());
            }
            return Row.of(shape, cells);
        });
    }

    /** See {@link Snapshot#precede}. */
    List<Boolean> precede(String entity, List<Row> rows, String cursor) {
        Shape now = entry(entity).table().shape(options);
        if (rows.stream()
                .map(Row::shape)
                .distinct()
                .anyMatch(shape -> !keyColumns(shape).equals(keyColumns(now)))) {
            // The log's reader is about to meet the ALTER TABLE, and the copy then starts over.
            return Collections.nCopies(rows.size(), false);
        }
        String limit = tuple(literals(entry(entity).table(), cursor));
        List<Boolean> answers = new ArrayList<>();
        for (int from = 0; from < rows.size(); from += COMPARISONS) {
            sql.value(rows.subList(from, Math.min(rows.size(), from + COMPARISONS)).stream()
                            .map(row -> keyLiteral(row) + " <= " + limit)
                            .collect(Collectors.joining(", ", "select concat('', ", ")")))
                    .chars()
                    .forEach(answer -> answers.add(answer == '1'));
        }
        return answers;
    }

    private static List<Column> keyColumns(Shape shape) {
        return shape.key().stream()
                .map(name -> shape.columns().get(shape.indexOf(name)))
                .toList();
    }

    private static String keyOf(MySqlTable table) {
        return table.key().stream().map(MySqlSql::quote).collect(Collectors.joining(", "));
    }

    String keyLiteral(Row row) {
        return tuple(literals(
                row.shape().entity(), column -> requireNonNull(row.get(column.name()), "a change lacks its key")));
    }

    private static String tuple(List<String> literals) {
        return "(" + String.join(", ", literals) + ")";
    }

    private List<String> literals(MySqlTable table, String cursor) {
        Iterator<String> texts = KeyCursor.texts(cursor, table.shape(options)).iterator();
        return literals(table.entity(), column -> Values.parse(texts.next(), column.kind()));
    }

    private List<String> literals(String entity, Function<MySqlColumn, Object> values) {
        MySqlCatalog.Entry entry = entry(entity);
        List<String> literals = new ArrayList<>();
        for (String name : entry.table().key()) {
            MySqlColumn column = entry.table().column(name);
            literals.add(MySqlValues.literal(
                    values.apply(column), column, entry.collations().getOrDefault(column.name(), "")));
        }
        return literals;
    }
}
