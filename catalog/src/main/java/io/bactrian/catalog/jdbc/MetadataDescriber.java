package io.bactrian.catalog.jdbc;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.internal.Values;
import io.bactrian.spi.Reactions;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableColumn.Access;
import io.bactrian.spi.UniqueIndex;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Describes a table from JDBC's metadata. What that cannot tell is taken at its worst: text is not compared exactly,
 * and the table has triggers. A dialect supplies the rest. Its queries take a schema and a table.
 */
public final class MetadataDescriber implements Describer {
    private static final int IS_AUTOINCREMENT = 23;
    private static final int IS_GENERATED = 24;

    private final Map<String, UnaryOperator<ColumnType>> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private UniqueIndexes indexes = UniqueIndexes::reported;
    private Columns columns = this::reportedColumns;
    private boolean foreignKeys = true;
    private boolean anyCase;
    private String defaultSchema = "";
    private String triggers = "";
    private boolean triggersAreNamed;
    private final Set<String> writable = new HashSet<>();
    private String identity = "";
    private String dropsDuplicates = "";
    private String unenforced = "";

    /** Finds a table's columns. */
    public interface Columns {
        List<TableColumn> of(Link link, String schema, String table) throws SQLException;
    }

    /** A type, by its name without a length, whose kind or scale the driver does not give rightly. */
    public MetadataDescriber type(String name, Kind kind, int scale) {
        return type(name, type -> new ColumnType(kind, type.size(), scale, "", type.declaration()));
    }

    public MetadataDescriber type(String name, UnaryOperator<ColumnType> correction) {
        types.put(name, correction);
        return this;
    }

    public MetadataDescriber columns(Columns own) {
        columns = own;
        return this;
    }

    public MetadataDescriber indexes(UniqueIndexes enforced) {
        indexes = enforced;
        return this;
    }

    /** See {@link Table#unenforced}. */
    public MetadataDescriber unenforced(String reason) {
        unenforced = reason;
        return this;
    }

    /** The product enforces no foreign key, and has no triggers. */
    public MetadataDescriber independentTables() {
        foreignKeys = false;
        return this;
    }

    /** The server itself decides whether names that differ in case are the same. */
    public MetadataDescriber anyCase() {
        anyCase = true;
        return this;
    }

    /** A query without parameters, where the driver does not know the default schema. */
    public MetadataDescriber schemaQuery(String query) {
        defaultSchema = query;
        return this;
    }

    /** A query that gives a row for each trigger. */
    public MetadataDescriber triggers(String query) {
        triggers = query;
        return this;
    }

    /** As {@link #triggers(String)}, where the query gives the name of each trigger that is enabled. */
    public MetadataDescriber triggerNames(String query) {
        triggersAreNamed = true;
        return triggers(query);
    }

    /** A type, in lower case, whose columns take values although the driver calls them generated. */
    public MetadataDescriber writable(String type) {
        writable.add(type);
        return this;
    }

    @Override
    public Optional<List<Reactions.Trigger>> triggers(Link link, Table table) throws SQLException {
        return triggersAreNamed
                ? Optional.of(link.strings(triggers, table.schema(), table.name()).stream()
                        .map(name -> new Reactions.Trigger(name, true, true))
                        .toList())
                : Describer.super.triggers(link, table);
    }

    /** A query that names the columns which take a value on insert only. */
    public MetadataDescriber identity(String query) {
        identity = query;
        return this;
    }

    /** A query that names the indexes which drop a duplicate without an error. A table that has one is refused. */
    public MetadataDescriber dropsDuplicates(String query) {
        dropsDuplicates = query;
        return this;
    }

    @Override
    public String defaultSchema(Link link) throws SQLException {
        return schema(
                defaultSchema.isEmpty()
                        ? link.connection().getSchema()
                        : link.strings(defaultSchema).get(0));
    }

    @Override
    public Optional<Table> describe(Link link, String schema, String name) throws SQLException {
        // The names are patterns to the driver, which may match other tables too.
        try (ResultSet row =
                link.connection().getMetaData().getTables(link.connection().getCatalog(), schema, name, null)) {
            while (row.next()) {
                String storedSchema = schema(row.getString("TABLE_SCHEM"));
                String storedName = row.getString("TABLE_NAME");
                if (same(schema, storedSchema) && same(name, storedName)) {
                    return Optional.of(table(link, storedSchema, storedName))
                            .filter(table -> !table.columns().isEmpty());
                }
            }
        }
        return Optional.empty();
    }

    /** Some drivers pad a schema's name. */
    static String schema(@Nullable String reported) {
        return reported == null ? "" : reported.stripTrailing();
    }

    private boolean same(String sought, String stored) {
        return anyCase ? sought.equalsIgnoreCase(stored) : sought.equals(stored);
    }

    private Table table(Link link, String schema, String name) throws SQLException {
        List<String> dropping = dropsDuplicates.isEmpty() ? List.of() : link.strings(dropsDuplicates, schema, name);
        if (!dropping.isEmpty()) {
            throw RefusalException.other(
                    Values.oneLine("the index " + dropping.get(0) + " of " + Table.id(schema, name)
                            + " drops a duplicate without an error. Recreate it without IGNORE_DUP_KEY"),
                    null,
                    Table.id(schema, name));
        }
        ReportedForeignKeys keys = new ReportedForeignKeys();
        if (foreignKeys) {
            keys.read(link.connection(), schema, name);
        }
        List<UniqueIndex> unique = indexes.of(link, schema, name);
        boolean triggered = triggers.isEmpty()
                ? foreignKeys
                : !link.strings(triggers, schema, name).isEmpty();
        boolean deferrable = keys.deferrable() || unique.stream().anyMatch(UniqueIndex::deferrable);
        return new Table(
                schema, name, columns.of(link, schema, name), unique, keys.all(), triggered, deferrable, unenforced);
    }

    private List<TableColumn> reportedColumns(Link link, String schema, String name) throws SQLException {
        List<String> identities = identity.isEmpty() ? List.of() : link.strings(identity, schema, name);
        List<TableColumn> found = new ArrayList<>();
        try (ResultSet row =
                link.connection().getMetaData().getColumns(link.connection().getCatalog(), schema, name, "%")) {
            boolean tellsGenerated = row.getMetaData().getColumnCount() >= IS_GENERATED;
            while (row.next()) {
                if (schema.equals(schema(row.getString("TABLE_SCHEM"))) && name.equals(row.getString("TABLE_NAME"))) {
                    String column = row.getString("COLUMN_NAME");
                    ColumnType type = type(row);
                    boolean generated = tellsGenerated
                            && !writable.contains(type.declaration())
                            && !"YES".equals(row.getString(IS_AUTOINCREMENT))
                            && "YES".equals(row.getString(IS_GENERATED));
                    Access access = identities.contains(column)
                            ? Access.INSERT_ONLY
                            : generated ? Access.GENERATED : Access.WRITABLE;
                    boolean text = type.kind() == Kind.TEXT || type.kind() == Kind.CHAR || type.kind() == Kind.OTHER;
                    found.add(new TableColumn(column, type, access, !text));
                }
            }
        }
        return found;
    }

    private ColumnType type(ResultSet row) throws SQLException {
        Kind kind = kind(row.getInt("DATA_TYPE"));
        String declaration =
                Objects.requireNonNullElse(row.getString("TYPE_NAME"), "").toLowerCase(Locale.ROOT);
        int size = row.getInt("COLUMN_SIZE");
        int scale = row.getInt("DECIMAL_DIGITS");
        if (row.wasNull() || scale < -100) {
            scale = kind == Kind.TIME ? 0 : ColumnType.UNLIMITED;
        }
        ColumnType type = types.getOrDefault(declaration.replaceAll("\\(.*?\\)", ""), UnaryOperator.identity())
                .apply(new ColumnType(kind, size, scale, "", declaration));
        boolean sized = type.size() > 0
                && EnumSet.of(Kind.CHAR, Kind.TEXT, Kind.BINARY, Kind.DECIMAL).contains(type.kind());
        return new ColumnType(
                type.kind(), sized ? type.size() : ColumnType.UNLIMITED, type.scale(), "", type.declaration());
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

    /** A type whose length the driver gives as that of a locator. */
    public static ColumnType unlimited(ColumnType type) {
        return new ColumnType(type.kind(), ColumnType.UNLIMITED, ColumnType.UNLIMITED, "", type.declaration());
    }
}
