package io.bactrian.catalog.internal.cutover;

import io.bactrian.catalog.internal.cutover.TableSchema.Counter;
import io.bactrian.internal.audit.SourceColumns;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import java.util.Collection;
import java.util.List;

/**
 * One end of a cutover: a connection that reads table definitions, and on the target changes them. Its methods throw
 * {@link OutageException} if the connection is lost, and {@link RefusalException} for what the server refuses.
 */
public abstract class SchemaDatabase implements SourceColumns, AutoCloseable {
    /** Expressions are only carried word for word within one of these. */
    enum Server {
        POSTGRESQL,
        MYSQL,
        MARIADB,
        MONGODB;

        boolean speaksMySql() {
            return this == MYSQL || this == MARIADB;
        }
    }

    SchemaDatabase() {}

    abstract Server server();

    /** The definition of a table that exists. */
    abstract TableSchema table(String schema, String name);

    /** What these schemas hold beside tables, each as its kind and its name, such as "view sales". */
    abstract List<String> otherObjects(Collection<String> schemas);

    /** The sequences of these schemas that no column draws from. */
    List<Counter> looseSequences(Collection<String> schemas) {
        return List.of();
    }

    /** Plans changes to this database. */
    abstract SchemaWriter writer(SchemaDatabase source, CutoverPlan plan);

    /** Runs a statement of a plan, and commits. */
    public abstract void execute(String statement);

    @Override
    public abstract void close();
}
