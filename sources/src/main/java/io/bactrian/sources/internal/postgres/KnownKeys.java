package io.bactrian.sources.internal.postgres;

import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.relational.Column;
import io.debezium.relational.TableId;
import io.debezium.relational.Tables;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * What Debezium's decoder asks about each table that the log describes, answered from the catalog that was read
 * already. Asking the server takes as long as decoding a thousand rows, and every {@code ANALYZE} repeats it.
 */
final class KnownKeys extends PostgresConnection {
    private final PostgresConnection server;
    private final PostgresCatalog catalog;

    KnownKeys(PostgresConnection server, PostgresCatalog catalog) {
        super(server.config(), CONNECTION_GENERAL);
        this.server = server;
        this.catalog = catalog;
    }

    @Override
    public synchronized Connection connection(boolean executeOnConnect) throws SQLException {
        return server.connection(executeOnConnect);
    }

    /** The decoder takes defaults and nullability from these, and Bactrian needs neither. */
    @Override
    public List<Column> getTableColumnsForDecoder(TableId table, Tables.ColumnNameFilter filter) {
        return List.of();
    }

    @Override
    public List<String> readPrimaryKeyNames(DatabaseMetaData metadata, TableId table) throws SQLException {
        List<String> key = catalog.lastRead(table.schema() + "." + table.table())
                .map(PostgresTable::identityKey)
                .orElse(List.of());
        return key.isEmpty() ? server.readPrimaryKeyNames(metadata, table) : new ArrayList<>(key);
    }

    @Override
    public synchronized void close() {
        server.close();
    }
}
