package io.bactrian.catalog.internal.session;

import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.internal.connection.CheckedRows;
import io.bactrian.catalog.internal.connection.SessionConnection;
import io.bactrian.catalog.internal.reactions.Suspension;
import io.bactrian.catalog.internal.reactions.Suspension.Question;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.Reactions;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The triggers and foreign keys of any SQL target. Without a {@link Suspension}, they can only be looked at. */
final class JdbcReactions implements Reactions {
    private static final Set<Kind> MAY_BE_LONG = EnumSet.of(Kind.TEXT, Kind.BINARY, Kind.JSON, Kind.OTHER);
    private static final int SHORT = 1000;

    /** A look-up by a query of the suspension's. As {@link Rows}, it gets its keys fitted like any other. */
    private interface Query extends Rows {
        @Override
        default boolean write(RowBatch batch) {
            throw new UnsupportedOperationException("A query writes nothing.");
        }
    }

    private final SessionConnection connection;
    private final Link link;
    private final @Nullable Suspension suspension;

    JdbcReactions(SessionConnection connection) {
        this.connection = connection;
        this.link = connection.link();
        this.suspension = connection.rows() instanceof Suspension.Offered offered
                ? offered.suspension().orElse(null)
                : null;
    }

    @Override
    public Optional<List<Trigger>> triggers(Table table) {
        return connection.call(() -> connection.dialect().describer().triggers(link, table));
    }

    @Override
    public Optional<String> obstacle(Table table) {
        Suspension own = suspension;
        return own == null ? Reactions.super.obstacle(table) : connection.call(() -> own.obstacle(table));
    }

    @Override
    public void suspend(boolean off) {
        connection.run(() -> Objects.requireNonNull(suspension).suspend(off));
    }

    @Override
    public List<Boolean> parents(ForeignKey key, List<TableColumn> typed, List<Object[]> values) {
        return at(key, true, typed, values);
    }

    @Override
    public List<Boolean> children(ForeignKey key, List<TableColumn> typed, List<Object[]> values) {
        return at(key, false, typed, values);
    }

    /** A foreign key that has been dropped lacks no parent, and has no child. */
    private List<Boolean> at(ForeignKey key, boolean parent, List<TableColumn> typed, List<Object[]> values) {
        List<String> names = parent ? key.parentColumns() : key.childColumns();
        List<TableColumn> by = IntStream.range(0, names.size())
                .mapToObj(i -> new TableColumn(
                        names.get(i),
                        typed.get(i).type(),
                        typed.get(i).access(),
                        typed.get(i).exact()))
                .toList();
        return connection
                .call(() -> end(key, parent))
                .map(table -> ask(parent ? Question.ANY_LOCKED : Question.ANY, table, by, values))
                .orElse(Collections.nCopies(values.size(), parent));
    }

    private Optional<Table> end(ForeignKey key, boolean parent) throws SQLException {
        return suspension != null
                ? suspension.end(key, parent)
                : Optional.of(Suspension.named(parent ? key.parent() : key.child()));
    }

    @Override
    public List<Boolean> duplicated(Table table, List<TableColumn> columns, List<Object[]> values) {
        return ask(Question.SEVERAL, table, columns, values);
    }

    private List<Boolean> ask(Question question, Table table, List<TableColumn> by, List<Object[]> values) {
        Suspension own = suspension;
        Rows rows = own == null
                ? connection.rows()
                : (Query) (same, columns, keys, select) -> own.ask(question, table, by, keys);
        return find(rows, table, by, values).stream().map(Objects::nonNull).toList();
    }

    private List<@Nullable Object @Nullable []> find(
            Rows rows, Table table, List<TableColumn> by, List<Object[]> keys) {
        return connection.call(connection.tuned(() -> new CheckedRows(link, rows).find(table, by, keys, List.of())));
    }

    /** SQL for the bytes that a row {@code t} has in those of some columns that may be long, if the product has it. */
    Optional<String> bytes(List<TableColumn> columns) {
        List<TableColumn> large = columns.stream()
                .filter(column -> MAY_BE_LONG.contains(column.type().kind())
                        && (column.type().size() < 0 || column.type().size() > SHORT))
                .toList();
        return suspension == null || large.isEmpty() ? Optional.empty() : Optional.of(suspension.bytes(large));
    }

    /** See {@code Session#size}. */
    long size(Table table, List<TableColumn> by, List<Object[]> values) {
        AtomicLong sum = new AtomicLong();
        bytes(table.columns()).ifPresent(bytes -> {
            Query weigh = (same, columns, keys, select) -> {
                sum.set(Objects.requireNonNull(suspension).sum(table, by, keys, bytes));
                return List.of();
            };
            find(weigh, table, by, values);
        });
        return sum.get();
    }

    @Override
    public Optional<List<String>> anyChild(ForeignKey key, boolean orphaned) {
        return connection.call(() -> {
            Optional<Table> child = end(key, false);
            Optional<Table> parent = end(key, true);
            return child.isEmpty() || parent.isEmpty()
                    ? Optional.empty()
                    : first(
                            childQuery(key, child.get(), orphaned ? parent.get() : null),
                            key.childColumns().size());
        });
    }

    private String childQuery(ForeignKey key, Table child, @Nullable Table lackingIn) {
        Syntax syntax = link.syntax();
        IntFunction<String> own = i -> "c." + syntax.quote(key.childColumns().get(i));
        String query = "select " + each(key, own, ", ") + " from " + syntax.rowsOf(child) + " c where "
                + each(key, i -> own.apply(i) + " is not null", " and ");
        if (lackingIn != null) {
            query += " and not exists (select 1 from " + syntax.rowsOf(lackingIn) + " p where "
                    + each(key, i -> "p." + syntax.quote(key.parentColumns().get(i)) + " = " + own.apply(i), " and ")
                    + ")";
        }
        return syntax.limit(query, 1);
    }

    private static String each(ForeignKey key, IntFunction<String> term, String separator) {
        return IntStream.range(0, key.childColumns().size()).mapToObj(term).collect(Collectors.joining(separator));
    }

    private Optional<List<String>> first(String query, int columns) throws SQLException {
        try (PreparedStatement statement = link.prepare(query)) {
            statement.setMaxRows(1);
            try (ResultSet row = statement.executeQuery()) {
                if (!row.next()) {
                    return Optional.empty();
                }
                List<String> values = new ArrayList<>();
                for (int i = 1; i <= columns; i++) {
                    values.add(row.getString(i));
                }
                return Optional.of(values);
            }
        }
    }
}
