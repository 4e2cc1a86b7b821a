package io.bactrian.spi;

import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * What a target does by itself when a row is written: its triggers, and its foreign keys' checks and cascades. All methods
 * work in their session's transaction, and throw as {@link Session}'s do. The defaults are those of a target that can
 * switch nothing off.
 */
public interface Reactions {
    Reactions NONE = new Reactions() {};

    /**
     * A trigger or a rule.
     *
     * @param runs whether it runs for an ordinary write
     * @param runsWhenSuspended whether it runs after {@link #suspend}
     */
    record Trigger(String name, boolean runs, boolean runsWhenSuspended) {}

    /** A table's triggers; nothing if they cannot be listed. */
    default Optional<List<Trigger>> triggers(Table table) {
        return table.triggers() ? Optional.empty() : Optional.of(List.of());
    }

    /** Why this session cannot write a table under {@link #suspend} and check it afterwards, with the remedy if there is one. */
    default Optional<String> obstacle(Table table) {
        return Optional.of("this kind of target cannot switch them off");
    }

    /**
     * Switches the foreign keys off or on, and with them the triggers that can be. Only tables without an {@link #obstacle}
     * are written meanwhile. The caller switches them on again before each savepoint, commit or rollback, also after a
     * refusal.
     */
    default void suspend(boolean off) {}

    /**
     * For each value of a foreign key, whether a parent has it. Those parents are locked, as the target's own check would.
     *
     * @param typed the columns of either end, which give the values their types
     */
    default List<Boolean> parents(ForeignKey key, List<TableColumn> typed, List<Object[]> values) {
        return Collections.nCopies(values.size(), true);
    }

    /** For each value of a foreign key, whether a child refers to it. See {@link #parents}. */
    default List<Boolean> children(ForeignKey key, List<TableColumn> typed, List<Object[]> values) {
        return Collections.nCopies(values.size(), false);
    }

    /** What some child refers to, as text; with {@code orphaned}, only of a child whose parent is missing. */
    default Optional<List<String>> anyChild(ForeignKey key, boolean orphaned) {
        return Optional.empty();
    }

    /** For each value of a deferrable unique index, whose check {@link #suspend} leaves out, whether several rows have it. */
    default List<Boolean> duplicated(Table table, List<TableColumn> columns, List<Object[]> values) {
        return Collections.nCopies(values.size(), false);
    }
}
