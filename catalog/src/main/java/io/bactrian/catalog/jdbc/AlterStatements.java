package io.bactrian.catalog.jdbc;

import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The statements of a {@link io.bactrian.spi.TableEditor} that differ among SQL products. Each method may read the catalog, and gives no
 * statement if the table is as wanted already. New names come quoted.
 */
public interface AlterStatements {
    /** {@code schema} is empty if the table stays in its own. */
    List<String> renameTable(Table table, String schema, String name) throws SQLException;

    List<String> changeType(Table table, TableColumn column, String declaration) throws SQLException;

    List<String> allowNull(Table table, TableColumn column) throws SQLException;

    /**
     * Replaces a unique index by one on other columns, which is the primary key if the table is left without one.
     *
     * @param old null if there is none to drop
     * @param columns empty if there is none to add
     */
    List<String> changeKey(Table table, @Nullable UniqueIndex old, List<String> columns) throws SQLException;

    /** See {@link io.bactrian.spi.TableEditor#addPartition}. These names are not quoted. */
    List<String> addPartition(Table table, String name, String parent, String origin, String bounds)
            throws SQLException;
}
