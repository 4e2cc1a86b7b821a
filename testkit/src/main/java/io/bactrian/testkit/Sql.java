package io.bactrian.testkit;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import javax.sql.DataSource;

/** Runs a test's own statements, each call on a connection of its own. A failure is an unchecked exception. */
public record Sql(DataSource dataSource) {
    /** Runs statements in turn. Each commits, unless one of them is {@code begin}. */
    public void execute(String... sql) {
        String current = "";
        try (Connection connection = dataSource.getConnection();
                Statement statement = connection.createStatement()) {
            for (String each : sql) {
                current = each;
                statement.execute(each);
            }
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot run " + current + ": " + e.getMessage(), e);
        }
    }

    /** Each row as text, with {@code |} between its columns and {@code NULL} for NULL. */
    public List<String> rows(String query) {
        try (Connection connection = dataSource.getConnection();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            List<String> rows = new ArrayList<>();
            int columns = result.getMetaData().getColumnCount();
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= columns; i++) {
                    row.add(Objects.requireNonNullElse(result.getString(i), "NULL"));
                }
                rows.add(row.toString());
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot run " + query + ": " + e.getMessage(), e);
        }
    }
}
