package io.bactrian.camel.relational;

/** A database that a pipeline reads from, with the same unquoted SQL whatever its vendor. */
interface Origin extends AutoCloseable {
    /** The source's endpoint, with at least one option. */
    String uri();

    /** An unquoted name as the database keeps it. */
    String fold(String name);

    String schema();

    /** Creates a table, and has its changes captured. */
    void create(String table, String columns);

    /** Runs statements as one transaction. */
    void execute(String... sql);
}
