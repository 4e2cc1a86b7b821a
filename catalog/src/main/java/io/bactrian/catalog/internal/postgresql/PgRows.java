package io.bactrian.catalog.internal.postgresql;

import io.bactrian.Operation;
import io.bactrian.Shape;
import io.bactrian.catalog.internal.connection.LineTaker;
import io.bactrian.catalog.internal.connection.SharedRowLocks;
import io.bactrian.catalog.internal.reactions.OriginMarks;
import io.bactrian.catalog.internal.reactions.Suspension;
import io.bactrian.catalog.internal.reactions.Watchers;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.PlainRows;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.catalog.jdbc.Statements;
import io.bactrian.internal.PassingValues;
import io.bactrian.spi.LoaderException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.RowBatch.Match;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows on PostgreSQL: by COPY, and by joins with one array for each column. */
public final class PgRows
        implements Rows, LineTaker, SharedRowLocks, Watchers, Suspension.Offered, OriginMarks.Offered {
    /** Below this, COPY's extra round trip costs more than it saves. */
    private static final int COPY_FROM = 32;

    private final Link link;
    private final PlainRows plain;
    private final PgArrays arrays;
    private final @Nullable PgDriver driver;
    private final @Nullable PgRanges ranges;
    private final boolean copy;
    private final Map<String, PgTraits> traits = new HashMap<>();

    /** @param genuine whether it is PostgreSQL, whose COPY is a part of the transaction and whose keys are in order */
    public PgRows(Link link, boolean genuine) throws SQLException {
        this.link = link;
        plain = new PlainRows(link);
        driver = driverIsPresent() ? PgDriver.of(link) : null;
        arrays = new PgArrays(link, driver);
        ranges = driver != null && genuine ? new PgRanges(link, driver) : null;
        copy = genuine;
    }

    @Override
    public Optional<OriginMarks> marks() {
        return copy ? Optional.of(new PgMarks(link)) : Optional.empty();
    }

    @Override
    public Optional<String> shareClause() {
        return copy ? Optional.of(" for share") : Optional.empty();
    }

    @Override
    public Optional<Suspension> suspension() {
        return copy ? Optional.of(new PgSuspension(link, arrays)) : Optional.empty();
    }

    private static boolean driverIsPresent() {
        try {
            Class.forName("org.postgresql.PGConnection");
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    @Override
    public List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<@Nullable Object[]> keys, List<TableColumn> select)
            throws SQLException {
        return ranges != null && PgRanges.serves(table, by)
                ? ranges.find(table, by.get(0), keys, select, rest -> arrays.find(table, by, rest, select))
                : arrays.find(table, by, keys, select);
    }

    @Override
    public boolean write(RowBatch batch) throws SQLException {
        return write(batch, CopyFormat.TEXT);
    }

    @Override
    public boolean takesLines(RowBatch batch, Shape source) throws SQLException {
        return copies(batch)
                && IntStream.range(0, batch.set().size())
                        .allMatch(i -> PgCodec.holdsAll(
                                batch.set().get(i), source.columns().get(i).type()));
    }

    private boolean copies(RowBatch insert) throws SQLException {
        return driver != null
                && copy
                && insert.rows().size() >= COPY_FROM
                && !insert.set().isEmpty()
                && !(insert.ordered() && insert.table().triggers())
                && traits(insert.table()).copyable();
    }

    @Override
    public Map<String, PassingValues.Test> unwatched(Collection<Table> tables) throws SQLException {
        return copy ? PgWatchers.unwatched(link, tables) : Map.of();
    }

    @Override
    public void insertState(RowBatch batch) throws SQLException {
        write(batch, CopyFormat.fastest(batch.set()));
    }

    private boolean write(RowBatch batch, CopyFormat format) throws SQLException {
        boolean copyable = traits(batch.table()).copyable();
        arrays.refuseRounding(batch);
        if (batch.operation() != Operation.INSERT) {
            // A rule would run once for the whole statement, and hide its count.
            return (Statements.setBased(batch) && copyable) ? arrays.write(batch) : plain.write(batch);
        } else if (batch.set().isEmpty()
                || batch.rows().size() == 1
                || (batch.ordered() && batch.table().triggers())) {
            return plain.write(batch);
        } else if (driver != null && copies(batch)) {
            driver.copy(
                    link.syntax().quote(batch.table()) + " (" + link.names(batch.set()) + ")", format, batch.rows());
            return true;
        }
        return arrays.write(batch);
    }

    @Override
    public boolean load(RowBatch batch) throws SQLException {
        if (driver == null || !copy) {
            return Rows.super.load(batch);
        }
        List<TableColumn> columns = Statements.columns(batch);
        boolean joins = batch.operation() != Operation.INSERT;
        if (columns.isEmpty()
                || (joins && (batch.match() != Match.KEY || batch.rows().size() < COPY_FROM))) {
            return write(batch);
        }
        traits(batch.table());
        arrays.refuseRounding(batch);
        String stage = stage(columns);
        driver.copy(stage, CopyFormat.TEXT, batch.rows());
        if (joins) {
            // Without statistics the planner takes the stage for large, and reads the whole table to join it.
            link.execute("analyze " + stage + " (c" + batch.set().size() + ")");
        }
        int count = link.execute(arrays.merge(batch, stage + " u", i -> "u.c" + i));
        link.execute("drop table " + stage);
        return batch.operation() == Operation.INSERT || count >= batch.rows().size();
    }

    private String stage(List<TableColumn> columns) throws SQLException {
        String definitions = IntStream.range(0, columns.size())
                .mapToObj(i -> "c" + i + " " + PgCodec.bareType(columns.get(i)))
                .collect(Collectors.joining(", ", " (", ")"));
        try {
            // A transaction that has touched a temporary table cannot be prepared.
            boolean branch = link.strings("select current_setting(?, true)", PgBranches.IN_BRANCH)
                    .contains("on");
            String name = branch
                    ? "bactrian_stage_" + UUID.randomUUID().toString().replace('-', '_')
                    : "pg_temp.bactrian_stage";
            link.execute("create " + (branch ? "unlogged" : "temporary") + " table " + name + definitions);
            return name;
        } catch (SQLException e) {
            if ("42501".equals(e.getSQLState())) {
                throw new LoaderException(
                        "the user may not create a staging table. Grant it TEMPORARY on the database", e);
            }
            throw e;
        }
    }

    @Override
    public Optional<Culprit> culprit(SQLException error, @Nullable Table written) {
        Optional<PgDriver.Names> names = driver == null ? Optional.empty() : driver.names(error);
        return names.filter(named -> !named.table().isEmpty()).map(named -> culprit(named, written));
    }

    private Culprit culprit(PgDriver.Names named, @Nullable Table written) {
        String id = Table.id(named.schema(), named.table());
        for (PgTraits candidate : traits.values()) {
            Table table = candidate.table();
            if (candidate.members().contains(id)
                    && (written == null || written.id().equals(table.id()))) {
                String index = candidate
                        .indexes()
                        .getOrDefault(Table.id(named.schema(), named.constraint()), named.constraint());
                return new Culprit(
                        table.id(),
                        table.uniqueIndexes().stream()
                                        .anyMatch(own -> own.name().equals(index))
                                ? index
                                : null);
            }
        }
        if (written != null) {
            traits.remove(written.id()); // it may have a new partition
        }
        return new Culprit(written == null || written.triggers() ? id : null, null);
    }

    @Override
    public Optional<TableColumn> blame(SQLException error, RowBatch row, Link.Action undo) throws SQLException {
        String state = String.valueOf(error.getSQLState());
        boolean domain = state.startsWith("23")
                && driver != null
                && driver.names(error).filter(named -> named.table().isEmpty()).isPresent();
        if (row.rows().isEmpty() || !(domain || state.startsWith("22") || state.equals("42601"))) {
            return Optional.empty();
        }
        undo.run();
        Map<String, String> declared = new HashMap<>();
        link.query(
                        "select attname, format_type(atttypid, atttypmod) from pg_attribute where attrelid = to_regclass(?)",
                        each -> Map.entry(each.getString(1), each.getString(2)),
                        link.syntax().quote(row.table()))
                .forEach(each -> declared.put(each.getKey(), each.getValue()));
        List<TableColumn> columns = Statements.columns(row);
        for (int i = 0; i < columns.size(); i++) {
            TableColumn column = columns.get(i);
            try (PreparedStatement probe =
                    link.prepare("select cast(? as " + declared.getOrDefault(column.name(), "text") + ")")) {
                link.codec().bind(probe, 1, row.rows().get(0)[i], column);
                probe.execute();
            } catch (SQLException e) {
                return state.equals(e.getSQLState()) ? Optional.of(column) : Optional.empty();
            }
        }
        return Optional.empty();
    }

    private PgTraits traits(Table table) throws SQLException {
        PgTraits known = traits.get(table.id());
        if (known == null || !known.table().equals(table)) {
            known = PgTraits.of(link, table);
            traits.put(table.id(), known);
        }
        return known;
    }
}
