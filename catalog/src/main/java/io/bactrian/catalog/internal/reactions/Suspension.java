package io.bactrian.catalog.internal.reactions;

import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.Reactions;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How one product switches its foreign keys off for a session, and the queries that check them in their place. */
public interface Suspension {
    /** Implemented by the rows of a product that has one. */
    interface Offered {
        Optional<Suspension> suspension();
    }

    /** What is asked about the rows that have some values. */
    enum Question {
        ANY,
        /** As {@link #ANY}, and keeps those rows' keys from changing until the transaction ends. */
        ANY_LOCKED,
        SEVERAL
    }

    /** See {@link Reactions#obstacle}. */
    Optional<String> obstacle(Table table) throws SQLException;

    /** See {@link Reactions#suspend}. */
    void suspend(boolean off) throws SQLException;

    /** The table at one end of a foreign key, without its columns; nothing if the key is gone. */
    Optional<Table> end(ForeignKey key, boolean parent) throws SQLException;

    /** For each key in turn, null if the answer is no. The values have been fitted. */
    List<@Nullable Object @Nullable []> ask(
            Question question, Table table, List<TableColumn> by, List<@Nullable Object[]> keys) throws SQLException;

    /** SQL for the bytes that a row {@code t} has in some columns. */
    String bytes(List<TableColumn> columns);

    /** Adds a number up over the rows {@code t} that have these keys. */
    long sum(Table table, List<TableColumn> by, List<@Nullable Object[]> keys, String number) throws SQLException;

    /** A table that is only named. */
    static Table named(String schema, String name, Table.Heirs heirs) {
        return new Table(schema, name, List.of(), List.of(), List.of(), false, false, "", heirs);
    }

    /** The table of a {@link Table#id}. What stands before its first dot is the schema. */
    static Table named(String id) {
        int dot = id.indexOf('.');
        return named(id.substring(0, Math.max(0, dot)), id.substring(dot + 1), Table.Heirs.NONE);
    }
}
