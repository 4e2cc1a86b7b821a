package io.bactrian.app.internal.demo;

import io.bactrian.spi.OutageException;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** One side of the demo. */
record DemoDatabase(EmbeddedPostgres server) {
    int port() {
        return server.getPort();
    }

    /** Several statements make one transaction. */
    void execute(String sql) {
        try (Connection connection = server.getPostgresDatabase().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new OutageException("The demo's database refused a statement: " + e.getMessage(), e);
        }
    }

    List<List<String>> rows(String query) {
        try (Connection connection = server.getPostgresDatabase().getConnection();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(Objects.toString(result.getString(i), ""));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new OutageException("The demo's database refused a query: " + e.getMessage(), e);
        }
    }

    /** Each row of a table as PostgreSQL writes it, by id. */
    Map<Integer, String> table(String name) {
        Map<Integer, String> rows = new TreeMap<>();
        rows("select id, replace(replace(t::text, '\"', ''), ',', ', ') from " + name + " t")
                .forEach(row -> rows.put(Integer.valueOf(row.get(0)), row.get(1)));
        return rows;
    }
}
