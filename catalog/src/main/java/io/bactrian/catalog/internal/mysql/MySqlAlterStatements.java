package io.bactrian.catalog.internal.mysql;

import io.bactrian.catalog.jdbc.AlterStatements;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code ALTER TABLE} of MySQL and MariaDB. */
final class MySqlAlterStatements implements AlterStatements {
    private static final String PRIMARY = "PRIMARY";

    /** A type with its list of labels, its character set and its collation: all that stands before NOT NULL. */
    private static final String TYPE = " \\w+(?:\\((?:'(?:[^']|'')*+'|[^')])*+\\))?(?: (?!NOT NULL)[^ ,']+)*?";

    private final Link link;
    private final Syntax syntax;

    MySqlAlterStatements(Link link) {
        this.link = link;
        this.syntax = link.syntax();
    }

    private String alter(Table table) {
        return "alter table " + syntax.quote(table) + " ";
    }

    @Override
    public List<String> renameTable(Table table, String schema, String name) {
        return List.of("rename table " + syntax.quote(table) + " to "
                + (schema.isEmpty() ? syntax.quote(table.schema()) : schema) + "." + name);
    }

    /** The column's default is of its old type, and is left out. */
    @Override
    public List<String> changeType(Table table, TableColumn column, String declaration) throws SQLException {
        return List.of(alter(table) + "modify " + syntax.quote(column.name()) + " " + declaration
                + (isRequired(table, column) ? " not null" : " null"));
    }

    /** MODIFY forgets what it is not told, so the column's own definition is said again. */
    @Override
    public List<String> allowNull(Table table, TableColumn column) throws SQLException {
        if (!isRequired(table, column)) {
            return List.of();
        }
        Matcher line = Pattern.compile(
                        "(?m)^  (" + Pattern.quote(syntax.quote(column.name())) + TYPE + ") NOT NULL(.*?),?$")
                .matcher(link.query("show create table " + syntax.quote(table), row -> row.getString(2))
                        .get(0));
        return line.find() && !line.group(2).startsWith(" AUTO_INCREMENT")
                ? List.of(alter(table) + "modify " + line.group(1) + " NULL" + line.group(2))
                : List.of();
    }

    private boolean isRequired(Table table, TableColumn column) throws SQLException {
        return link.strings(
                        "select is_nullable from information_schema.columns where table_schema = ? and table_name = ? and column_name = ?",
                        table.schema(),
                        table.name(),
                        column.name())
                .contains("NO");
    }

    /** An AUTO_INCREMENT column has to lead some index, so one that loses its key gets a plain one. */
    @Override
    public List<String> changeKey(Table table, @Nullable UniqueIndex old, List<String> columns) throws SQLException {
        List<String> actions = new ArrayList<>();
        if (old != null) {
            actions.add(old.name().equals(PRIMARY) ? "drop primary key" : "drop index " + syntax.quote(old.name()));
            link
                    .strings(
                            "select column_name from information_schema.columns where table_schema = ? and table_name = ?"
                                    + " and extra like '%auto_increment%'",
                            table.schema(), table.name())
                    .stream()
                    .filter(old.columns()::contains)
                    .map(syntax::quote)
                    .filter(counter -> columns.indexOf(counter) != 0)
                    .forEach(counter -> actions.add("add index (" + counter + ")"));
        }
        if (!columns.isEmpty()) {
            boolean hasOther = table.uniqueIndexes().stream()
                    .anyMatch(index -> index.name().equals(PRIMARY) && !index.equals(old));
            actions.add((hasOther ? "add unique (" : "add primary key (") + String.join(", ", columns) + ")");
        }
        return actions.isEmpty() ? List.of() : List.of(alter(table) + String.join(", ", actions));
    }

    /** A table that is partitioned by a hash has room for every row as it is. */
    @Override
    public List<String> addPartition(Table table, String name, String parent, String origin, String bounds)
            throws SQLException {
        List<String> partitions = link.strings(
                "select partition_name from information_schema.partitions where table_schema = ? and table_name = ?"
                        + " and (partition_method like 'RANGE%' or partition_method like 'LIST%')"
                        + " and table_name not in (select table_name from information_schema.partitions where table_schema = ?"
                        + " and table_name = ? and partition_description = 'MAXVALUE')",
                table.schema(), table.name(), table.schema(), table.name());
        return !origin.equals("mysql")
                        || partitions.isEmpty()
                        || partitions.stream().anyMatch(name::equalsIgnoreCase)
                ? List.of()
                : List.of(alter(table) + "add partition (partition " + syntax.quote(name) + " " + bounds + ")");
    }
}
