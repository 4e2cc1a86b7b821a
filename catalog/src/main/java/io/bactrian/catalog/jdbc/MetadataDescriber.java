package io.bactrian.catalog.jdbc;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableColumn.Access;
import io.bactrian.spi.UniqueIndex;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Describes a table from JDBC's metadata. What that cannot tell is taken at its worst: text is not compared exactly,
 * and the table has triggers. A dialect supplies the rest, and fills this in once.
 */
public final class MetadataDescriber implements Describer {
    private final Map<String, UnaryOperator<ColumnType>> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private Indexes indexes = MetadataDescriber::reportedIndexes;
    private boolean foreignKeys = true;
    private String triggers = "";
    private String identity = "";

    /** Finds the unique indexes that a table enforces. */
    public interface Indexes {
        List<UniqueIndex> of(Link link, String schema, String table) throws SQLException;
    }

    /** A type whose kind, size or scale the driver does not give rightly. */
    public MetadataDescriber type(String name, Kind kind, int size, int scale) {
        return type(name, type -> new ColumnType(kind, size, scale, "", type.declaration()));
    }

    public MetadataDescriber type(String name, UnaryOperator<ColumnType> correction) {
        types.put(name, correction);
        return this;
    }

    public MetadataDescriber indexes(Indexes enforced) {
        indexes = enforced;
        return this;
    }

    /** The product enforces no foreign key, and has no triggers. */
    public MetadataDescriber independentTables() {
        foreignKeys = false;
        return this;
    }

    /** A query of a schema and a table, which gives a row for each trigger. */
    public MetadataDescriber triggers(String query) {
        triggers = query;
        return this;
    }

    /** A query of a schema and a table, which names the columns that take a value on insert only. */
    public MetadataDescriber identity(String query) {
        identity = query;
        return this;
    }

    @Override
    public Optional<Table> describe(Link link, String schema, String name) throws SQLException {
        List<TableColumn> columns = columns(link, schema, name);
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        DatabaseMetaData metadata = link.connection().getMetaData();
        ForeignKeys keys = new ForeignKeys();
        if (foreignKeys) {
            keys.read(metadata.getImportedKeys(link.connection().getCatalog(), schema, name));
            keys.read(metadata.getExportedKeys(link.connection().getCatalog(), schema, name));
        }
        List<UniqueIndex> unique = indexes.of(link, schema, name);
        boolean triggered = triggers.isEmpty()
                ? foreignKeys
                : !link.strings(triggers, schema, name).isEmpty();
        boolean deferrable = keys.deferrable || unique.stream().anyMatch(UniqueIndex::deferrable);
        return Optional.of(
                new Table(schema, name, columns, unique, List.copyOf(keys.all.values()), triggered, deferrable));
    }

    /** The primary key that the driver reports, if any. */
    public static List<UniqueIndex> primaryKey(Link link, String schema, String table) throws SQLException {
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

    /**
     * Indexes from a query of a schema and a table. Its rows are in order, and hold an index, one of its columns or
     * NULL for an expression, 1 if it is plain, and 1 if it is deferrable.
     */
    public static Indexes indexQuery(String query) {
        return (link, schema, table) -> merge(link.query(
                query,
                row -> {
                    String index = row.getString(1);
                    String column = row.getString(2);
                    return new UniqueIndex(
                            index,
                            column == null ? List.of() : List.of(column),
                            row.getInt(3) == 1 && column != null,
                            row.getInt(4) == 1);
                },
                schema,
                table));
    }

    /** The primary key and the unique indexes that the driver reports. The latter may count NULLs as equal. */
    public static List<UniqueIndex> reportedIndexes(Link link, String schema, String table) throws SQLException {
        List<UniqueIndex> parts = new ArrayList<>();
        try (ResultSet index = link.connection()
                .getMetaData()
                .getIndexInfo(link.connection().getCatalog(), schema, table, true, true)) {
            while (index.next()) {
                boolean unique = !index.getBoolean("NON_UNIQUE");
                String name = index.getString("INDEX_NAME");
                String column = index.getString("COLUMN_NAME");
                if (unique && name != null) {
                    parts.add(new UniqueIndex(name, column == null ? List.of() : List.of(column), false, false));
                }
            }
        }
        List<UniqueIndex> all = new ArrayList<>(primaryKey(link, schema, table));
        for (UniqueIndex index : merge(parts)) {
            if (all.stream().noneMatch(other -> other.columns().equals(index.columns()))) {
                all.add(index);
            }
        }
        return all;
    }

    private static List<UniqueIndex> merge(List<UniqueIndex> parts) {
        Map<String, UniqueIndex> merged = new LinkedHashMap<>();
        for (UniqueIndex part : parts) {
            merged.merge(
                    part.name(),
                    part,
                    (a, b) -> new UniqueIndex(
                            a.name(), concat(a.columns(), b.columns()), a.plain() && b.plain(), a.deferrable()));
        }
        return List.copyOf(merged.values());
    }

    private static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private List<TableColumn> columns(Link link, String schema, String name) throws SQLException {
        List<String> identities = identity.isEmpty() ? List.of() : link.strings(identity, schema, name);
        List<TableColumn> columns = new ArrayList<>();
        // The names are patterns, which may match other tables too.
        try (ResultSet row =
                link.connection().getMetaData().getColumns(link.connection().getCatalog(), schema, name, "%")) {
            boolean tellsGenerated = row.getMetaData().getColumnCount() >= 24;
            while (row.next()) {
                String owner = Objects.requireNonNullElse(row.getString("TABLE_SCHEM"), "");
                if (owner.equals(schema) && name.equals(row.getString("TABLE_NAME"))) {
                    String column = row.getString("COLUMN_NAME");
                    ColumnType type = type(row);
                    Access access = identities.contains(column)
                            ? Access.INSERT_ONLY
                            : tellsGenerated && "YES".equals(row.getString(24)) ? Access.GENERATED : Access.WRITABLE;
                    boolean text = type.kind() == Kind.TEXT || type.kind() == Kind.CHAR || type.kind() == Kind.OTHER;
                    columns.add(new TableColumn(column, type, access, !text));
                }
            }
        }
        return columns;
    }

    private ColumnType type(ResultSet row) throws SQLException {
        Kind kind = kind(row.getInt("DATA_TYPE"));
        String name = Objects.requireNonNullElse(row.getString("TYPE_NAME"), "").replaceAll("\\(.*?\\)| identity$", "");
        int size = row.getInt("COLUMN_SIZE");
        int scale = row.getInt("DECIMAL_DIGITS");
        if (row.wasNull() || scale < -100) {
            scale = kind == Kind.TIME ? 0 : ColumnType.UNLIMITED;
        }
        boolean sized = kind == Kind.CHAR || kind == Kind.TEXT || kind == Kind.BINARY || kind == Kind.DECIMAL;
        ColumnType type = new ColumnType(kind, sized && size > 0 ? size : ColumnType.UNLIMITED, scale, "", name);
        return types.getOrDefault(name, UnaryOperator.identity()).apply(type);
    }

    private static Kind kind(int jdbcType) {
        return switch (jdbcType) {
            case Types.BIT, Types.BOOLEAN -> Kind.BOOLEAN;
            case Types.TINYINT, Types.SMALLINT -> Kind.SMALLINT;
            case Types.INTEGER -> Kind.INTEGER;
            case Types.BIGINT -> Kind.BIGINT;
            case Types.DECIMAL, Types.NUMERIC -> Kind.DECIMAL;
            case Types.REAL -> Kind.REAL;
            case Types.FLOAT, Types.DOUBLE -> Kind.DOUBLE;
            case Types.CHAR, Types.NCHAR -> Kind.CHAR;
            case Types.VARCHAR, Types.NVARCHAR, Types.LONGVARCHAR, Types.LONGNVARCHAR, Types.CLOB, Types.NCLOB ->
                Kind.TEXT;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Kind.BINARY;
            case Types.DATE -> Kind.DATE;
            case Types.TIME -> Kind.TIME;
            case Types.TIMESTAMP -> Kind.TIMESTAMP;
            case Types.TIMESTAMP_WITH_TIMEZONE -> Kind.INSTANT;
            default -> Kind.OTHER;
        };
    }

    /** Gathers foreign keys from rows of one column each. */
    private static final class ForeignKeys {
        private final Map<List<String>, ForeignKey> all = new LinkedHashMap<>();
        private boolean deferrable;

        void read(ResultSet columns) throws SQLException {
            try (columns) {
                while (columns.next()) {
                    add(columns);
                }
            }
        }

        private void add(ResultSet row) throws SQLException {
            String parent = Table.id(Objects.requireNonNullElse(row.getString(2), ""), row.getString(3));
            List<String> parentColumn = List.of(row.getString(4));
            String child = Table.id(Objects.requireNonNullElse(row.getString(6), ""), row.getString(7));
            List<String> childColumn = List.of(row.getString(8));
            boolean onUpdate = cascades(row.getInt(10), row.wasNull());
            boolean onDelete = cascades(row.getInt(11), row.wasNull());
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

        private static boolean cascades(int rule, boolean unknown) {
            return !unknown
                    && rule != DatabaseMetaData.importedKeyNoAction
                    && rule != DatabaseMetaData.importedKeyRestrict;
        }
    }
}
