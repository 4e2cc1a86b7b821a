package io.bactrian.bench;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** Tells how far a target is, on one connection and through its index, so that asking costs it next to nothing. */
final class Gauge implements AutoCloseable {
    private final Connection connection;

    Gauge(DataSource target) {
        try {
            this.connection = target.getConnection();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    long highestId() {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("select id from t0 order by id desc limit 1")) {
            return result.next() ? result.getLong(1) : 0;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
