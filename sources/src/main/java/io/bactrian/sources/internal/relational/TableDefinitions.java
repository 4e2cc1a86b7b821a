package io.bactrian.sources.internal.relational;

import io.bactrian.sources.internal.capture.SourceSql;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The tables that the options select, at one look into the source's catalog. */
public final class TableDefinitions {
    /** Reads one row about a table. */
    @FunctionalInterface
    public interface Reader {
        void read(TableDefinition table, ResultSet row) throws SQLException;
    }

    private final DebeziumOptions options;
    private final Map<String, Boolean> selected = new HashMap<>();
    private final Map<String, TableDefinition> tables = new TreeMap<>();

    public TableDefinitions(DebeziumOptions options) {
        this.options = options;
    }

    /** A table's definition, which is new at the first call; nothing if the table is not selected. */
    public Optional<TableDefinition> add(String schema, String table) {
        String entity = schema + "." + table;
        // Where names are folded to upper case, so are those of Bactrian's own tables.
        boolean wanted = selected.computeIfAbsent(
                entity,
                unused -> !table.toLowerCase(Locale.ROOT).startsWith("bactrian_") && options.selects(schema, table));
        return wanted
                ? Optional.of(tables.computeIfAbsent(entity, unused -> new TableDefinition(options, schema, table)))
                : Optional.empty();
    }

    /** Reads a catalog query whose first two columns are a schema and a table, and passes over the tables not selected. */
    public SourceSql.Reader<Boolean> reader(Reader reader) {
        return row -> {
            // Db2 pads a schema's name.
            Optional<TableDefinition> table = add(row.getString(1).stripTrailing(), row.getString(2));
            if (table.isPresent()) {
                reader.read(table.get(), row);
            }
            return table.isPresent();
        };
    }

    public Optional<TableDefinition> find(String entity) {
        return Optional.ofNullable(tables.get(entity));
    }

    public Collection<TableDefinition> all() {
        return tables.values();
    }

    /** Whether a table that the catalog no longer has would be selected. */
    boolean selects(String schema, String table) {
        return new TableDefinitions(options).add(schema, table).isPresent();
    }

    boolean selects(String schema, String table, String column) {
        return options.selects(schema, table, column);
    }
}
