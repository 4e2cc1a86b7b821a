package io.bactrian.catalog.internal.state;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.connection.CheckedRows;
import io.bactrian.catalog.internal.connection.JdbcForesight;
import io.bactrian.catalog.internal.connection.JdbcTables;
import io.bactrian.catalog.internal.connection.SessionConnection;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.spi.Foresight;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates, finds and drops the tables of the state. */
public final class StateSchema {
    private static final long VERSION = 1;

    private final SessionConnection channel;
    private final JdbcTables tables;
    private final CheckedRows rows;
    private final Map<String, Table> described;

    public StateSchema(SessionConnection channel, JdbcTables tables, CheckedRows rows, Map<String, Table> described) {
        this.channel = channel;
        this.tables = tables;
        this.rows = rows;
        this.described = described;
    }

    <T> T call(SessionConnection.Call<T> work) {
        return channel.call(work, channel.faults()::translateState);
    }

    void run(Link.Action work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    StateTable table(StateLayout layout) throws SQLException {
        Table table = described.get(layout.table());
        if (table == null) {
            table = tables.describe(layout.table())
                    .orElseThrow(() -> new SQLException(
                            "the table " + layout.table() + " is missing, or hidden from this user", "42000"));
            described.put(layout.table(), table);
        }
        return new StateTable(
                channel.link(), rows, layout, table, channel.dialect().entry().transactions());
    }

    boolean installed() {
        List<@Nullable Object[]> versions = call(
                () -> exists(StateLayout.FORMAT) ? table(StateLayout.FORMAT).select("version", "1 = 1") : List.of());
        for (@Nullable Object[] row : versions) {
            if (StateTable.number(row[0]) > VERSION) {
                throw new ConfigurationException("Cannot use the state on \"" + channel.target() + "\": it has format "
                        + row[0] + ", and this Bactrian knows format " + VERSION + ". Upgrade Bactrian.");
            }
        }
        return !versions.isEmpty();
    }

    /** Without transactions, a table that another process is creating can neither be created nor read for a moment. */
    Optional<String> denial() {
        Foresight foresight = new JdbcForesight(channel, tables);
        return Stream.of(StateLayout.values())
                .filter(layout -> layout != StateLayout.FORMAT)
                .flatMap(layout -> foresight.denial(Foresight.Need.WRITE, layout.table()).stream())
                .findFirst();
    }

    void install() {
        if (channel.dialect() instanceof StateRequirements requirements) {
            run(() -> requirements.checkForState(channel.link()));
        }
        for (int retries = channel.dialect().entry().transactions() ? 0 : 100; ; retries--) {
            try {
                createMissing();
                return;
            } catch (RefusalException | ConfigurationException e) {
                if (retries == 0 || !(e.getCause() instanceof SQLException)) {
                    throw e;
                }
                channel.rollback();
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            }
        }
    }

    private void createMissing() {
        installed();
        for (StateLayout layout : StateLayout.values()) {
            unlessDone(() -> call(() -> exists(layout)), () -> create(layout));
        }
        unlessDone(
                this::installed,
                () -> table(StateLayout.FORMAT).claim(Collections.singletonList(new Object[] {VERSION})));
        channel.commit();
    }

    /** Drops every table, and commits. */
    void drop() {
        List<StateLayout> layouts = new ArrayList<>(List.of(StateLayout.values()));
        Collections.reverse(layouts);
        for (StateLayout layout : layouts) {
            run(() -> {
                Optional<Table> table = tables.describe(layout.table());
                if (table.isPresent()) {
                    channel.link()
                            .define("drop table " + channel.link().syntax().quote(table.get()));
                }
            });
        }
        described.clear();
        channel.commit();
    }

    private void unlessDone(BooleanSupplier done, Link.Action step) {
        if (done.getAsBoolean()) {
            return;
        }
        try {
            run(step);
            channel.commit();
        } catch (RefusalException | ConfigurationException e) {
            channel.link().undoLog().forget(); // it would take the faster process's equal row for its own
            channel.rollback();
            if (!done.getAsBoolean()) { // otherwise another process was faster
                throw e instanceof RefusalException && e.getCause() instanceof SQLException cause
                        ? channel.faults().stateForbidden(cause)
                        : e;
            }
        }
    }

    private boolean exists(StateLayout layout) throws SQLException {
        Optional<Table> table = tables.describe(layout.table());
        table.ifPresent(found -> described.put(layout.table(), found));
        return table.isPresent();
    }

    private void create(StateLayout layout) throws SQLException {
        tables.create(layout.table(), layout.columns(), layout.key());
        Syntax syntax = channel.link().syntax();
        UnaryOperator<String> name = plain -> syntax.quote(syntax.newName(plain));
        String index = syntax.createIndex(
                name.apply("bactrian_exceptions_key"), name.apply(layout.table()), name.apply("key_hash"));
        if (layout == StateLayout.EXCEPTIONS && !index.isEmpty()) {
            channel.link().define(index);
        }
    }
}
