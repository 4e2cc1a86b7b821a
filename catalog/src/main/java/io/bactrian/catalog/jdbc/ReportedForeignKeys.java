package io.bactrian.catalog.jdbc;

import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.ForeignKey.Action;
import io.bactrian.spi.Table;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The foreign keys from and to a table, gathered from the driver's rows of one column each. */
final class ReportedForeignKeys {
    private final Map<List<String>, ForeignKey> all = new LinkedHashMap<>();
    private boolean deferrable;

    void read(Connection connection, String schema, String table) throws SQLException {
        read(connection.getMetaData().getImportedKeys(connection.getCatalog(), schema, table));
        read(connection.getMetaData().getExportedKeys(connection.getCatalog(), schema, table));
    }

    List<ForeignKey> all() {
        return List.copyOf(all.values());
    }

    boolean deferrable() {
        return deferrable;
    }

    private void read(ResultSet columns) throws SQLException {
        try (columns) {
            while (columns.next()) {
                add(columns);
            }
        }
    }

    private void add(ResultSet row) throws SQLException {
        String parent = Table.id(MetadataDescriber.schema(row.getString(2)), row.getString(3));
        List<String> parentColumn = List.of(row.getString(4));
        String child = Table.id(MetadataDescriber.schema(row.getString(6)), row.getString(7));
        List<String> childColumn = List.of(row.getString(8));
        Action onUpdate = action(row.getInt(10), row.wasNull());
        Action onDelete = action(row.getInt(11), row.wasNull());
        String name = Objects.requireNonNullElse(row.getString(12), "");
        int deferrability = row.getInt(14);
        deferrable |= deferrability == DatabaseMetaData.importedKeyInitiallyDeferred
                || deferrability == DatabaseMetaData.importedKeyInitiallyImmediate;
        all.merge(
                List.of(child, name, parent),
                new ForeignKey(name, child, childColumn, parent, parentColumn, onDelete, onUpdate),
                (a, b) -> a.childColumns().containsAll(childColumn)
                        ? a // a key to its own table is read twice
                        : new ForeignKey(
                                name,
                                child,
                                concat(a.childColumns(), childColumn),
                                parent,
                                concat(a.parentColumns(), parentColumn),
                                onDelete,
                                onUpdate));
    }

    private static Action action(int rule, boolean unreported) {
        return switch (unreported ? DatabaseMetaData.importedKeyNoAction : rule) {
            case DatabaseMetaData.importedKeyNoAction, DatabaseMetaData.importedKeyRestrict -> Action.REFUSE;
            case DatabaseMetaData.importedKeyCascade -> Action.CASCADE;
            default -> Action.CLEAR;
        };
    }

    private static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
