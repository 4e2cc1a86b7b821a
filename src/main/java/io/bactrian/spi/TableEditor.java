package io.bactrian.spi;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import java.util.List;

/**
 * Words and runs the DDL with which a table follows its source. Each method only plans. It gives no commands if the table is
 * as wanted already, so that an alteration can be repeated after a crash. None drops a column or a table.
 */
public interface TableEditor {
    /**
     * One statement.
     *
     * @param text as an operator would type it into the target's own client
     * @param action runs it and commits, and fails as a {@link Session} does
     */
    record Command(String text, Runnable action) {}

    /** {@code name} is as for {@link Session#create}. */
    List<Command> renameTable(Table table, String name);

    List<Command> renameColumn(Table table, String from, String to);

    /** Whether a rename would overwrite values under the new name. */
    default boolean hasBoth(Table table, String from, String to) {
        return table.indexOf(from) >= 0 && table.indexOf(to) >= 0 && table.indexOf(from) != table.indexOf(to);
    }

    /** Adds a nullable column. {@code key}: it has to fit an index. */
    default List<Command> addColumn(Table table, Column column, boolean key) {
        return List.of();
    }

    /** Converts a column's values too. It is refused if one does not convert. */
    List<Command> changeType(Table table, TableColumn column, ColumnType type);

    List<Command> allowNull(Table table, TableColumn column);

    /** Sets a column to NULL in every row. */
    List<Command> clear(Table table, TableColumn column);

    /** Removes every row. */
    List<Command> empty(Table table);

    /** Enforces another key. Either key may be empty, and the new one may name columns that are yet to be added. */
    List<Command> changeKey(Table table, List<String> from, List<String> to);

    /**
     * Whether rows are stored under their key in such a way that none is found after a change of it.
     *
     * @param renamed whether the key has the same columns under other names
     */
    default boolean losesRows(List<String> key, boolean renamed) {
        return false;
    }

    /**
     * Gives a table that is partitioned, and of the source's kind of database, a partition of the source's.
     *
     * @param parent the partition that it is part of; empty for the table itself
     * @param origin as {@link ColumnType#origin}
     */
    default List<Command> addPartition(Table table, String name, String parent, String origin, String bounds) {
        return List.of();
    }
}
