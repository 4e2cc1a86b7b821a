package io.bactrian.catalog.internal.sqlserver;

import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Permits;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Asks SQL Server what the user may do. */
record SqlServerPermits(Link link) implements Permits {
    @Override
    public Optional<String> toWrite(Table table) throws SQLException {
        List<String> needed = new ArrayList<>(List.of("SELECT", "INSERT", "UPDATE", "DELETE"));
        if (table.columns().stream().anyMatch(column -> column.access() == TableColumn.Access.INSERT_ONLY)) {
            needed.add("ALTER"); // for SET IDENTITY_INSERT
        }
        return denial(link.syntax().quote(table), "OBJECT", needed);
    }

    @Override
    public Optional<String> toAlter(Table table) throws SQLException {
        return denial(link.syntax().quote(table), "OBJECT", List.of("ALTER"));
    }

    @Override
    public Optional<String> toCreate(String schema, String name) throws SQLException {
        Optional<String> database =
                denial(link.syntax().quote(link.connection().getCatalog()), "DATABASE", List.of("CREATE TABLE"));
        return database.isPresent() || schema.isEmpty()
                ? database
                : denial(link.syntax().quote(schema), "SCHEMA", List.of("ALTER"));
    }

    private Optional<String> denial(String securable, String kind, List<String> needed) throws SQLException {
        List<String> lacking = new ArrayList<>();
        for (String permission : needed) {
            if (link.strings("select has_perms_by_name(?, ?, ?)", securable, kind, permission)
                    .contains("0")) {
                lacking.add(permission);
            }
        }
        String permissions = String.join(", ", lacking);
        return lacking.isEmpty()
                ? Optional.empty()
                : Optional.of("the user lacks " + permissions + " on " + securable + ". Run GRANT " + permissions
                        + " ON " + kind + "::" + securable + " TO that user.");
    }
}
