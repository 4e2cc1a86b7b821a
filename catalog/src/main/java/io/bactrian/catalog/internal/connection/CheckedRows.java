package io.bactrian.catalog.internal.connection;

import io.bactrian.Operation;
import io.bactrian.Shape;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Lookup;
import io.bactrian.catalog.jdbc.PlainRows;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.catalog.jdbc.Statements;
import io.bactrian.internal.CopyLine;
import io.bactrian.internal.InsertedRows;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Puts every value through the codec's check before the dialect's {@link Rows} see it. */
public final class CheckedRows {
    private final Link link;
    private final Rows rows;

    public CheckedRows(Link link, Rows rows) {
        this.link = link;
        this.rows = rows;
    }

    public List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<Object[]> keys, List<TableColumn> select) throws SQLException {
        List<@Nullable Object[]> sought = new ArrayList<>(keys.size());
        int[] positions = new int[keys.size()];
        for (int i = 0; i < keys.size(); i++) {
            @Nullable Object[] key = new Object[by.size()];
            if (fitKey(by, keys.get(i), key, 0)) {
                positions[sought.size()] = i;
                sought.add(key);
            }
        }
        List<@Nullable Object @Nullable []> found = Lookup.nothing(keys.size());
        if (!sought.isEmpty()) {
            List<@Nullable Object @Nullable []> answers = rows.find(table, by, sought, select);
            for (int i = 0; i < answers.size(); i++) {
                found.set(positions[i], answers.get(i));
            }
        }
        return found;
    }

    public boolean write(RowBatch batch) throws SQLException {
        return send(batch, false);
    }

    public boolean load(RowBatch batch) throws SQLException {
        return send(batch, true);
    }

    /**
     * Inserts rows of the state, which are made and fitted as the dialect asks for them. It may be in the middle of a
     * statement then, and could not take a refusal.
     */
    public void insertState(Table table, List<TableColumn> columns, int count, IntFunction<@Nullable Object[]> row)
            throws SQLException {
        if (count > 0) {
            rows.insertState(new RowBatch(
                    table,
                    Operation.INSERT,
                    columns,
                    List.of(),
                    List.of(),
                    RowBatch.Match.KEY,
                    false,
                    new OnDemand(new Fitting(columns), count, row)));
        }
    }

    /** Fits one row after another. */
    private final class Fitting {
        private final List<TableColumn> columns;
        private @Nullable Object @Nullable [] lastGiven;
        private @Nullable Object[] lastFitted = {};

        Fitting(List<TableColumn> columns) {
            this.columns = columns;
        }

        @Nullable
        Object[] into(@Nullable Object[] row, @Nullable Object[] given) {
            for (int i = 0; i < columns.size(); i++) {
                // Rows often share one object, such as a record's statement, and checking a text reads all of it.
                row[i] = lastGiven != null && lastGiven[i] == given[i]
                        ? lastFitted[i]
                        : link.codec().fit(given[i], columns.get(i));
            }
            lastGiven = given;
            lastFitted = row;
            return row;
        }
    }

    private static final class OnDemand extends AbstractList<@Nullable Object[]> implements RandomAccess {
        private final Fitting fitting;
        private final int size;
        private final IntFunction<@Nullable Object[]> maker;
        private final List<@Nullable Object[]> made = new ArrayList<>();

        OnDemand(Fitting fitting, int size, IntFunction<@Nullable Object[]> maker) {
            this.fitting = fitting;
            this.size = size;
            this.maker = maker;
        }

        @Override
        public @Nullable Object[] get(int index) {
            Objects.checkIndex(index, size);
            while (made.size() <= index) {
                @Nullable Object[] given = maker.apply(made.size());
                made.add(fitting.into(new Object[given.length], given));
            }
            return made.get(index);
        }

        @Override
        public int size() {
            return size;
        }
    }

    /** The batch with fitted values, less the rows that seek a value which no row can hold. */
    public RowBatch fit(RowBatch batch) {
        List<TableColumn> set = batch.set();
        List<@Nullable Object[]> fitted = new ArrayList<>(batch.rows().size());
        Fitting fitting = new Fitting(set);
        for (@Nullable Object[] given : batch.rows()) {
            @Nullable Object[] row = new Object[set.size() + batch.where().size()];
            if (fitKey(batch.where(), given, row, set.size())) {
                fitted.add(fitting.into(row, given));
            }
        }
        return Statements.with(batch, fitted);
    }

    private boolean send(RowBatch batch, boolean bulk) throws SQLException {
        RowBatch fitted = !bulk && batch.rows() instanceof InsertedRows inserted && takesLines(batch, inserted)
                ? fitAllButLines(batch, inserted)
                : fit(batch);
        boolean found = true;
        if (batch.operation() == Operation.UPDATE
                && batch.set().isEmpty()
                && batch.reset().isEmpty()) {
            found = exist(fitted);
        } else if (!fitted.rows().isEmpty()) {
            found = bulk ? rows.load(fitted) : rows.write(fitted);
        }
        return found && fitted.rows().size() == batch.rows().size();
    }

    private boolean takesLines(RowBatch batch, InsertedRows inserted) throws SQLException {
        Shape source = inserted.whole().orElse(null);
        return source != null && rows instanceof LineTaker taker && taker.takesLines(batch, source);
    }

    private RowBatch fitAllButLines(RowBatch batch, InsertedRows inserted) {
        List<@Nullable Object[]> fitted = new ArrayList<>(inserted.size());
        Fitting fitting = new Fitting(batch.set());
        for (int i = 0; i < inserted.size(); i++) {
            CopyLine line = inserted.line(i);
            fitted.add(
                    line != null
                            ? new Object[] {line}
                            : fitting.into(new Object[batch.set().size()], inserted.get(i)));
        }
        return Statements.with(batch, fitted);
    }

    /** An update that sets nothing still has to find its rows. */
    private boolean exist(RowBatch batch) throws SQLException {
        if (Statements.setBased(batch)) {
            return !rows.find(batch.table(), batch.where(), batch.rows(), List.of())
                    .contains(null);
        }
        for (@Nullable Object[] row : batch.rows()) {
            if (!new PlainRows(link).exists(Statements.with(batch, Collections.singletonList(row)))) {
                return false;
            }
        }
        return true;
    }

    /** False if a column cannot hold the value that is sought in it, so that no row matches. */
    private boolean fitKey(List<TableColumn> columns, @Nullable Object[] given, @Nullable Object[] fitted, int start) {
        try {
            for (int i = 0; i < columns.size(); i++) {
                Object value = given[start + i];
                fitted[start + i] = value == null ? null : link.codec().fit(value, columns.get(i));
            }
            return true;
        } catch (RefusalException e) {
            return false;
        }
    }
}
