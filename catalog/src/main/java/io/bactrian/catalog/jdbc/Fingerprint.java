package io.bactrian.catalog.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;

/**
 * What a server says that it is.
 *
 * @param product the driver's name for it
 * @param version the driver's version of it. Behind PostgreSQL's and MySQL's drivers, which many products share, the
 *     server's own words follow
 */
public record Fingerprint(String product, String version) {
    /** Asks the server. */
    public static Fingerprint of(Connection connection) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        String product = String.valueOf(metadata.getDatabaseProductName());
        StringBuilder version = new StringBuilder(String.valueOf(metadata.getDatabaseProductVersion()));
        String query =
                switch (product) {
                    case "PostgreSQL" -> "select version()";
                    case "MySQL", "MariaDB" -> "show variables like 'memsql_version'";
                    default -> "";
                };
        if (!query.isEmpty()) {
            try (Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery(query)) {
                while (result.next()) {
                    version.append(' ').append(result.getString(1));
                }
            }
        }
        return new Fingerprint(product, version.toString());
    }

    /** Whether the product has one of these names. */
    public boolean is(String... names) {
        return Stream.of(names).anyMatch(product::equalsIgnoreCase);
    }

    /** Whether the version holds one of these words. */
    public boolean mentions(String... words) {
        return Stream.of(words).anyMatch(version::contains);
    }
}
