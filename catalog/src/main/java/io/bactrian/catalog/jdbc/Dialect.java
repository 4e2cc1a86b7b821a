package io.bactrian.catalog.jdbc;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.TargetProvider;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import javax.sql.DataSource;

/** A SQL target, as the parts in which it differs from the standard. It keeps no state, and is shared by threads. */
public interface Dialect extends TargetProvider {
    /** Whether this is the product. No two dialects may claim the same one. */
    boolean recognizes(Fingerprint server);

    Syntax syntax();

    TypeTable types();

    /** The code and the words, without values, of a duplicate on this index. */
    String duplicateError(Table table, UniqueIndex index);

    default Codec codec() {
        return new StandardCodec();
    }

    default Describer describer() {
        return new MetadataDescriber();
    }

    /**
     * Whether a pooler gives this connection's transactions to changing sessions of the server. It is asked once, before
     * {@link #tune}, while the connection commits each statement.
     */
    default boolean poolsTransactions(Connection connection, DataSource others) throws SQLException {
        return false;
    }

    /** Sets a new connection up, while it still commits each statement. */
    default Tuning tune(Link link) throws SQLException {
        return Tuning.NONE;
    }

    /** Whether {@link #tune} and its undoing may run within a transaction, which they then leave open. */
    default boolean tunesInTransaction() {
        return true;
    }

    /** How one session reads and writes rows. */
    default Rows rows(Link link) throws SQLException {
        return new PlainRows(link);
    }

    /** Makes a commit durable, where the commit itself does not. */
    default void afterCommit(Link link) throws SQLException {}

    default Optional<Permits> permits(Link link) {
        return Optional.empty();
    }

    /** The statement that gives a column a wider type, and keeps all else about it; nothing if there is none. */
    default Optional<String> widening(Link link, Table table, TableColumn column, String declaration)
            throws SQLException {
        return Optional.empty();
    }

    /** The statements for {@code schemaEvolution=FOLLOW}. Without them, an entity stops where it would need one. */
    default Optional<AlterStatements> alterStatements(Link link) {
        return Optional.empty();
    }

    default Optional<Locks> locks(Link link) {
        return Optional.empty();
    }

    /**
     * Two-phase commit, if the product has it.
     *
     * @throws ConfigurationException if this server or user cannot use it
     */
    default Optional<Branches> branches(Link link) throws SQLException {
        return Optional.empty();
    }
}
