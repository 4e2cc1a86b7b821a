package io.bactrian.catalog.internal.mysql;

import io.bactrian.ColumnType.Kind;
import io.bactrian.Operation;
import io.bactrian.catalog.internal.reactions.OriginMarks;
import io.bactrian.catalog.internal.reactions.Suspension;
import io.bactrian.catalog.jdbc.Fit;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Lookup;
import io.bactrian.catalog.jdbc.PlainRows;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.catalog.jdbc.Statements;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows on MySQL and MariaDB: inserts of many rows, and joins with a table of values. */
public final class MySqlRows implements Rows, Suspension.Offered, OriginMarks.Offered {
    static final int ROWS_PER_JOIN = 500;
    /** Room in a packet for a statement's own text. */
    private static final int SLACK = 64 * 1024;

    private final Link link;
    private final PlainRows plain;
    private final MySqlDriver driver;

    public MySqlRows(Link link) throws SQLException {
        this.link = link;
        plain = new PlainRows(link);
        driver = new MySqlDriver(link.connection());
    }

    @Override
    public List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<@Nullable Object[]> keys, List<TableColumn> select)
            throws SQLException {
        if (Lookup.byInteger(by)) {
            return plain.find(table, by, keys, select);
        }
        List<@Nullable Object @Nullable []> found = Lookup.nothing(keys.size());
        int start = 0;
        for (List<@Nullable Object[]> chunk : link.chunks(keys, ROWS_PER_JOIN)) {
            String sql = "select u.n" + link.selection("t.", select) + " from " + joined(table, by, chunk.size());
            try (PreparedStatement query = link.prepare(sql)) {
                link.bind(query, by, chunk);
                Lookup.collect(link, query, select, found.subList(start, start + chunk.size()));
            }
            start += chunk.size();
        }
        return found;
    }

    @Override
    public boolean write(RowBatch batch) throws SQLException {
        refuseOversize(batch);
        if (batch.operation() == Operation.INSERT) {
            return plain.write(batch);
        } else if (!Statements.setBased(batch)) {
            return driver.countsFoundRows() ? plain.write(batch) : oneByOne(batch);
        }
        boolean found = countsTell(batch) || allExist(batch);
        List<TableColumn> columns = Statements.columns(batch);
        long count = 0;
        for (List<@Nullable Object[]> chunk : link.chunks(batch.rows(), ROWS_PER_JOIN)) {
            try (PreparedStatement statement = link.prepare(
                    merge(batch, values(batch.table(), columns, batch.set().size(), chunk.size())))) {
                link.bind(statement, columns, chunk);
                count += statement.executeUpdate();
            }
        }
        return countsTell(batch) ? count >= batch.rows().size() : found;
    }

    @Override
    public boolean load(RowBatch batch) throws SQLException {
        List<TableColumn> columns = Statements.columns(batch);
        if (columns.isEmpty()) {
            return write(batch);
        }
        refuseOversize(batch);
        boolean insert = batch.operation() == Operation.INSERT;
        MySqlLoader loader = new MySqlLoader(link, driver);
        // A trigger would run in the loader's lenient mode.
        if (insert && !batch.table().triggers() && loader.insert(batch.table(), columns, batch.rows())) {
            return true;
        }
        boolean found = insert || countsTell(batch) || allExist(batch);
        loader.stage(batch.table(), columns, batch.rows());
        int count = link.execute(
                insert
                        ? Statements.insertInto(link.syntax(), batch) + " select * from " + MySqlLoader.STAGE
                        : merge(batch, MySqlLoader.STAGE));
        link.execute("drop temporary table " + MySqlLoader.STAGE);
        return (!insert && countsTell(batch)) ? count >= batch.rows().size() : found;
    }

    /** The server names the column of a bad value, but for a shape, and for text that a key's character set lacks. */
    @Override
    public Optional<TableColumn> blame(SQLException error, RowBatch row, Link.Action undo) {
        return row.set().stream()
                .filter(column -> error.getErrorCode() == 1416
                        && column.type().kind() == Kind.BINARY
                        && column.type().size() < 0)
                .filter(column -> !column.type().declaration().contains("blob"))
                .findFirst();
    }

    private boolean countsTell(RowBatch batch) {
        return driver.countsFoundRows() || batch.operation() == Operation.DELETE;
    }

    private boolean allExist(RowBatch batch) throws SQLException {
        return !find(batch.table(), batch.where(), Statements.keys(batch), List.of())
                .contains(null);
    }

    /** Where a count of 0 may mean that the row was there, and already held these values. */
    private boolean oneByOne(RowBatch batch) throws SQLException {
        boolean found = true;
        for (@Nullable Object[] row : batch.rows()) {
            RowBatch one = Statements.with(batch, Collections.singletonList(row));
            found &= plain.write(one) || (batch.operation() == Operation.UPDATE && plain.exists(one));
        }
        return found;
    }

    /** The server answers a packet that is too large by closing the connection, which would look like an outage. */
    private void refuseOversize(RowBatch batch) {
        long limit = link.tuning().maxStatementBytes();
        for (@Nullable Object[] row : batch.rows()) {
            if (2 * Link.weight(row) + SLACK < limit) {
                continue;
            }
            long[] sizes = Stream.of(row).mapToLong(driver::bytes).toArray();
            if (java.util.stream.LongStream.of(sizes).sum() + Math.min(SLACK, limit / 8) >= limit) {
                int largest = IntStream.range(0, sizes.length)
                        .boxed()
                        .max(Comparator.comparingLong(i -> sizes[i]))
                        .orElseThrow();
                throw Fit.refuse(
                        Statements.columns(batch).get(largest),
                        "the row is larger than max_allowed_packet (" + limit + " bytes). Raise that");
            }
        }
    }

    @Override
    public Optional<OriginMarks> marks() {
        return Optional.of(new MySqlMarks(link));
    }

    @Override
    public Optional<Suspension> suspension() {
        return Optional.of(new MySqlSuspension(link, this));
    }

    /** Some keys {@code u}, numbered by {@code u.n}, joined with the rows {@code t} that have them. */
    String joined(Table table, List<TableColumn> by, int keys) {
        return join(values(table, by, 0, keys), table, by, 0);
    }

    private String merge(RowBatch batch, String source) {
        String join = join(source, batch.table(), batch.where(), batch.set().size());
        return batch.operation() == Operation.DELETE
                ? "delete t from " + join
                : "update " + join + " set " + Statements.assignments(link.syntax(), batch, "t.", i -> "u.c" + i);
    }

    private String join(String source, Table table, List<TableColumn> key, int first) {
        return source + " u straight_join " + link.syntax().quote(table) + " t on "
                + IntStream.range(0, key.size())
                        .mapToObj(i -> "t." + link.syntax().quote(key.get(i).name()) + " = u.c" + (first + i))
                        .collect(Collectors.joining(" and "));
    }

    /** Rows of markers, each with its position. An empty first branch gives the key's texts their columns' collation. */
    private String values(Table table, List<TableColumn> columns, int firstOfKey, int rows) {
        StringBuilder sql = new StringBuilder("(select 0 n");
        boolean collated = false;
        for (int i = 0; i < columns.size(); i++) {
            Kind kind = columns.get(i).type().kind();
            boolean text = i >= firstOfKey && (kind == Kind.TEXT || kind == Kind.CHAR);
            collated |= text;
            sql.append(", ")
                    .append(text ? link.syntax().quote(columns.get(i).name()) : "null")
                    .append(" c")
                    .append(i);
        }
        sql.append(" from ")
                .append(collated ? link.syntax().quote(table) : "dual")
                .append(" where false");
        String markers = ", ?".repeat(columns.size());
        for (int n = 0; n < rows; n++) {
            sql.append(" union all select ").append(n).append(markers);
        }
        return sql.append(')').toString();
    }
}
