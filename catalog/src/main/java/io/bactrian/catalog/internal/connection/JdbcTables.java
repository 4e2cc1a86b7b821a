package io.bactrian.catalog.internal.connection;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Dialect;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Finds tables by the names that users give, and creates them. */
public final class JdbcTables {
    private final Link link;
    private final Dialect dialect;
    private final Syntax syntax;
    private final Describer describer;
    private final TypeTable types;
    private @Nullable String defaultSchema;

    public JdbcTables(Link link, Dialect dialect) {
        this.link = link;
        this.dialect = dialect;
        syntax = link.syntax();
        describer = dialect.describer();
        types = dialect.types();
    }

    public Optional<Table> describe(String name) throws SQLException {
        if (name.indexOf('\0') >= 0) {
            return Optional.empty();
        }
        if (defaultSchema == null) {
            defaultSchema = describer.defaultSchema(link);
        }
        List<List<String>> exact = new ArrayList<>();
        for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
            exact.add(List.of(name.substring(0, dot), name.substring(dot + 1)));
        }
        Set<List<String>> readings = new LinkedHashSet<>(exact);
        readings.add(List.of(defaultSchema, name));
        for (List<String> reading : exact) {
            readings.add(List.of(reading.get(0), syntax.fold(reading.get(1))));
            readings.add(List.of(syntax.fold(reading.get(0)), reading.get(1)));
            readings.add(List.of(syntax.fold(reading.get(0)), syntax.fold(reading.get(1))));
        }
        readings.add(List.of(defaultSchema, syntax.fold(name)));
        for (List<String> reading : readings) {
            Optional<Table> table = describer.describe(link, reading.get(0), reading.get(1));
            if (table.isPresent()) {
                return table;
            }
        }
        return Optional.empty();
    }

    public void create(String name, List<Column> columns, List<String> key) throws SQLException {
        link.define(createStatement(syntax, types, name, columns, key));
    }

    /** What stands before a name's first dot is its schema. */
    public static String createStatement(
            Syntax syntax, TypeTable types, String name, List<Column> columns, List<String> key) {
        List<String> declarations = types.declare(columns, key);
        StringJoiner elements = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
            String column = columns.get(i).name();
            elements.add(newName(syntax, column) + " " + declarations.get(i)
                    + (key.contains(column) ? " not null" : syntax.nullable()));
        }
        if (key.size() == columns.size() && !syntax.filler().isEmpty()) {
            elements.add(syntax.filler());
        }
        if (!key.isEmpty()) {
            elements.add(syntax.primaryKey(
                    key.stream().map(column -> newName(syntax, column)).toList()));
        }
        int dot = name.indexOf('.');
        String schema = dot < 0 ? "" : newName(syntax, name.substring(0, dot)) + ".";
        return syntax.createTable(
                schema + newName(syntax, name.substring(dot + 1)), elements.toString(), !key.isEmpty());
    }

    public void addColumn(Table table, Column column) throws SQLException {
        link.define(syntax.addColumn(
                syntax.quote(table),
                newName(syntax, column.name()) + " " + declare(table, column, false) + syntax.nullable()));
    }

    public boolean widenColumn(Table table, TableColumn column, ColumnType type) throws SQLException {
        Optional<String> statement =
                dialect.widening(link, table, column, declare(table, new Column(column.name(), type), false));
        if (statement.isPresent()) {
            link.define(statement.get());
        }
        return statement.isPresent();
    }

    /** A column's type, with room left for the table's other columns. {@code key}: it has to fit an index. */
    public String declare(Table table, Column column, boolean key) {
        List<Column> all = new ArrayList<>(List.of(column));
        table.columns().stream()
                .filter(existing -> !existing.name().equals(column.name()))
                .forEach(existing -> all.add(new Column(existing.name(), existing.type())));
        return types.declare(all, key ? List.of(column.name()) : List.of()).get(0);
    }

    private static String newName(Syntax syntax, String name) {
        return syntax.quote(syntax.newName(name));
    }
}
