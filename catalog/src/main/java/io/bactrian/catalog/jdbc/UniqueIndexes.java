package io.bactrian.catalog.jdbc;

import io.bactrian.spi.UniqueIndex;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the unique indexes that a table enforces, the primary key first. */
public interface UniqueIndexes {
    List<UniqueIndex> of(Link link, String schema, String table) throws SQLException;

    /**
     * From a query of a schema and a table. Its rows are in order, and hold an index, one of its columns or NULL for an
     * expression, 1 if it is plain, and 1 if it is deferrable.
     */
    static UniqueIndexes query(String query) {
        return (link, schema, table) -> merge(link.query(
                query,
                row -> part(row.getString(1), row.getString(2), row.getInt(3) == 1, row.getInt(4) == 1),
                schema,
                table));
    }

    /** The primary key that the driver reports, if any. */
    static List<UniqueIndex> primaryKey(Link link, String schema, String table) throws SQLException {
        Map<Integer, String> columns = new TreeMap<>();
        String name = "PRIMARY";
        try (ResultSet key =
                link.connection().getMetaData().getPrimaryKeys(link.connection().getCatalog(), schema, table)) {
            while (key.next()) {
                if (table.equals(key.getString("TABLE_NAME"))) {
                    String column = key.getString("COLUMN_NAME");
                    columns.put(key.getInt("KEY_SEQ"), column);
                    name = Objects.requireNonNullElse(key.getString("PK_NAME"), name);
                }
            }
        }
        return columns.isEmpty()
                ? List.of()
                : List.of(new UniqueIndex(name, List.copyOf(columns.values()), true, false));
    }

    /** All that the driver reports. Products differ on NULLs, so an index is plain only if its columns take none. */
    static List<UniqueIndex> reported(Link link, String schema, String table) throws SQLException {
        DatabaseMetaData metadata = link.connection().getMetaData();
        String catalog = link.connection().getCatalog();
        Set<String> required = new HashSet<>();
        try (ResultSet row = metadata.getColumns(catalog, schema, table, "%")) {
            while (row.next()) {
                String column = table.equals(row.getString("TABLE_NAME")) ? row.getString("COLUMN_NAME") : "";
                if (row.getInt("NULLABLE") == DatabaseMetaData.columnNoNulls) {
                    required.add(column);
                }
            }
        }
        List<UniqueIndex> parts = new ArrayList<>();
        try (ResultSet row = metadata.getIndexInfo(catalog, schema, table, true, true)) {
            while (row.next()) {
                boolean unique = !row.getBoolean("NON_UNIQUE");
                String name = row.getString("INDEX_NAME");
                String column = row.getString("COLUMN_NAME");
                if (unique && name != null) {
                    parts.add(part(
                            name,
                            column,
                            required.contains(column) && row.getString("FILTER_CONDITION") == null,
                            false));
                }
            }
        }
        List<UniqueIndex> all = new ArrayList<>(primaryKey(link, schema, table));
        for (UniqueIndex index : merge(parts)) {
            if (all.stream()
                    .noneMatch(other -> other.name().equals(index.name())
                            || (other.plain() && other.columns().equals(index.columns())))) {
                all.add(index);
            }
        }
        return all;
    }

    private static UniqueIndex part(String index, @Nullable String column, boolean plain, boolean deferrable) {
        return new UniqueIndex(
                index, column == null ? List.of() : List.of(column), plain && column != null, deferrable);
    }

    private static List<UniqueIndex> merge(List<UniqueIndex> parts) {
        Map<String, UniqueIndex> merged = new LinkedHashMap<>();
        for (UniqueIndex part : parts) {
            merged.merge(
                    part.name(),
                    part,
                    (a, b) -> new UniqueIndex(
                            a.name(),
                            Stream.concat(a.columns().stream(), b.columns().stream())
                                    .toList(),
                            a.plain() && b.plain(),
                            a.deferrable()));
        }
        return List.copyOf(merged.values());
    }
}
