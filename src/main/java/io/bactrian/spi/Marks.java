package io.bactrian.spi;

import java.util.List;
import java.util.Optional;

/**
 * Says in a target's own log where its rows came from, so that a pipeline which reads that log does not send them back.
 * All methods work in their session's transaction. The defaults are those of a target that cannot do that.
 */
public interface Marks {
    Marks NONE = new Marks() {};

    /** The id that a table's database and schema have when they are read as a source; empty if they have none. */
    default String databaseOf(Table table) {
        return "";
    }

    /** False if nothing reads this database's log. It then only shares its id with one that is read, as a copy may. */
    default boolean isRead() {
        return false;
    }

    /** Why {@link #mark} cannot be used, with the remedy if there is one. */
    default Optional<String> obstacle() {
        return Optional.of("this kind of target cannot mark its writes");
    }

    /** Gives the origins of the rows that are written next, up to the next mark or the end of the transaction. */
    default void mark(List<String> origins) {}
}
