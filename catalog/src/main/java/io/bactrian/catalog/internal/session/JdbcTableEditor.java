package io.bactrian.catalog.internal.session;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.catalog.internal.connection.JdbcTables;
import io.bactrian.catalog.internal.connection.SessionConnection;
import io.bactrian.catalog.jdbc.AlterStatements;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableEditor;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Alters the tables of a SQL target, with the statements that its dialect words. */
final class JdbcTableEditor implements TableEditor {
    private interface Wording {
        List<String> statements() throws SQLException;
    }

    private final SessionConnection channel;
    private final Session session;
    private final JdbcTables tables;
    private final AlterStatements dialect;
    private final Syntax syntax;

    JdbcTableEditor(SessionConnection channel, Session session, JdbcTables tables, AlterStatements dialect) {
        this.channel = channel;
        this.session = session;
        this.tables = tables;
        this.dialect = dialect;
        this.syntax = channel.link().syntax();
    }

    private List<Command> commands(Wording wording) {
        return channel.call(wording::statements).stream()
                .map(statement -> new Command(statement, () -> {
                    channel.run(() -> channel.link().define(statement));
                    session.commit();
                }))
                .toList();
    }

    private String newName(String name) {
        return syntax.quote(syntax.newName(name));
    }

    @Override
    public List<Command> renameTable(Table table, String name) {
        int dot = name.indexOf('.');
        String schema = dot < 0 || name.substring(0, dot).equals(table.schema()) ? "" : newName(name.substring(0, dot));
        return commands(() -> dialect.renameTable(table, schema, newName(name.substring(dot + 1))));
    }

    @Override
    public List<Command> renameColumn(Table table, String from, String to) {
        int position = table.indexOf(from);
        return position < 0 || position == table.indexOf(to)
                ? List.of()
                : commands(() -> List.of("alter table " + syntax.quote(table) + " rename column "
                        + syntax.quote(table.columns().get(position).name()) + " to " + newName(to)));
    }

    @Override
    public List<Command> addColumn(Table table, Column column, boolean key) {
        return table.indexOf(column.name()) >= 0
                ? List.of()
                : commands(() -> List.of(syntax.addColumn(
                        syntax.quote(table), newName(column.name()) + " " + tables.declare(table, column, key))));
    }

    @Override
    public List<Command> changeType(Table table, TableColumn column, ColumnType type) {
        boolean indexed =
                table.uniqueIndexes().stream().anyMatch(index -> index.columns().contains(column.name()));
        String declaration = tables.declare(table, new Column(column.name(), type), indexed);
        return declaration.equals(tables.declare(table, new Column(column.name(), column.type()), indexed))
                ? List.of()
                : commands(() -> dialect.changeType(table, column, declaration));
    }

    @Override
    public List<Command> allowNull(Table table, TableColumn column) {
        return commands(() -> dialect.allowNull(table, column));
    }

    @Override
    public List<Command> clear(Table table, TableColumn column) {
        return commands(
                () -> List.of("update " + syntax.rowsOf(table) + " set " + syntax.quote(column.name()) + " = null"));
    }

    /** Unlike a delete, it runs no row trigger, and is refused where a foreign key would cascade. */
    @Override
    public List<Command> empty(Table table) {
        return session.isEmpty(table) ? List.of() : commands(() -> List.of("truncate table " + syntax.rowsOf(table)));
    }

    @Override
    public List<Command> changeKey(Table table, List<String> from, List<String> to) {
        UniqueIndex old = index(table, from).orElse(null);
        // A table that did not enforce the old key has one of its own, or is meant to have none.
        if (index(table, to).isPresent() || (old == null && !from.isEmpty())) {
            return List.of();
        }
        return commands(() -> {
            List<String> statements = new ArrayList<>();
            List<String> columns = new ArrayList<>();
            for (String name : to) {
                TableColumn own =
                        table.indexOf(name) < 0 ? null : table.columns().get(table.indexOf(name));
                columns.add(own == null ? newName(name) : syntax.quote(own.name()));
                if (own != null) {
                    statements.addAll(makeIndexable(table, own));
                }
            }
            statements.addAll(dialect.changeKey(table, old, columns));
            return statements;
        });
    }

    /** MySQL's {@code longtext}, for one, cannot be in a key. */
    private List<String> makeIndexable(Table table, TableColumn own) throws SQLException {
        Column column = new Column(own.name(), own.type());
        String declaration = tables.declare(table, column, true);
        return declaration.equals(tables.declare(table, column, false))
                ? List.of()
                : dialect.changeType(table, own, declaration);
    }

    private static Optional<UniqueIndex> index(Table table, List<String> columns) {
        Set<Integer> wanted = columns.stream().map(table::indexOf).collect(Collectors.toSet());
        return table.uniqueIndexes().stream()
                .filter(index -> index.plain() && !wanted.isEmpty())
                .filter(index -> wanted.equals(
                        index.columns().stream().map(table::indexOf).collect(Collectors.toSet())))
                .findFirst();
    }

    @Override
    public List<Command> addPartition(Table table, String name, String parent, String origin, String bounds) {
        return commands(() -> dialect.addPartition(table, name, parent, origin, bounds));
    }
}
