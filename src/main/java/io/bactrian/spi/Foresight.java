package io.bactrian.spi;

import java.util.Optional;

/** What a target would refuse, found out without a write. Each answer is empty if it would not, or cannot tell. */
public interface Foresight {
    /** For a target that tells nothing. */
    Foresight NONE = new Foresight() {};

    /** What a pipeline does to a table. */
    enum Need {
        /** Reading, inserting, updating and deleting rows. */
        WRITE,
        ALTER,
        CREATE
    }

    /** Whether {@link #denial} can tell. */
    default boolean knowsPrivileges() {
        return false;
    }

    /**
     * Why this user may not do that to a table, and the remedy. One that does not exist has to be created first.
     *
     * @param table as for {@link Session#describe}
     */
    default Optional<String> denial(Need need, String table) {
        return Optional.empty();
    }

    /** Why a column would not hold a value unchanged, as a clause such as "it is longer than 20 characters". */
    default Optional<String> misfit(Table table, TableColumn column, Object value) {
        return Optional.empty();
    }
}
