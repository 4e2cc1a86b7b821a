package io.bactrian.spi;

import java.util.List;

/**
 * A target's table, with all that can tell in which order rows were written.
 *
 * @param schema its schema or database, as the target stores it; empty if it has none
 * @param uniqueIndexes those that the target enforces, the primary key among them
 * @param foreignKeys those from this table and those to it
 * @param triggers whether the user's own code runs when a row is written
 * @param deferrable whether a constraint on it, or a foreign key to it, can be checked as late as the commit
 * @param unenforced why a key that it declares may be missing from {@code uniqueIndexes}, with the remedy; or empty
 */
public record Table(
        String schema,
        String name,
        List<TableColumn> columns,
        List<UniqueIndex> uniqueIndexes,
        List<ForeignKey> foreignKeys,
        boolean triggers,
        boolean deferrable,
        String unenforced,
        Heirs heirs) {

    /** What statements do to the rows of the tables that inherit from a table. Its partitions are no heirs. */
    public enum Heirs {
        NONE,
        LEFT_ALONE,
        /** They count as its own, since a trigger or a rule may route its inserts there. */
        INCLUDED
    }

    /** A table that no other inherits from. */
    public Table(
            String schema,
            String name,
            List<TableColumn> columns,
            List<UniqueIndex> uniqueIndexes,
            List<ForeignKey> foreignKeys,
            boolean triggers,
            boolean deferrable,
            String unenforced) {
        this(schema, name, columns, uniqueIndexes, foreignKeys, triggers, deferrable, unenforced, Heirs.NONE);
    }

    /** A table of a product that enforces every key. */
    public Table(
            String schema,
            String name,
            List<TableColumn> columns,
            List<UniqueIndex> uniqueIndexes,
            List<ForeignKey> foreignKeys,
            boolean triggers,
            boolean deferrable) {
        this(schema, name, columns, uniqueIndexes, foreignKeys, triggers, deferrable, "");
    }

    /** The name that {@link ForeignKey} and {@link RefusalException} know a table by. */
    public static String id(String schema, String name) {
        return schema.isEmpty() ? name : schema + "." + name;
    }

    public String id() {
        return id(schema, name);
    }

    /** The position of the column of this name; failing that, of the only one that differs in case alone; or -1. */
    public int indexOf(String column) {
        int similar = -1;
        int count = 0;
        for (int i = 0; i < columns.size(); i++) {
            String candidate = columns.get(i).name();
            if (candidate.equals(column)) {
                return i;
            } else if (candidate.equalsIgnoreCase(column)) {
                similar = i;
                count++;
            }
        }
        return count == 1 ? similar : -1;
    }
}
