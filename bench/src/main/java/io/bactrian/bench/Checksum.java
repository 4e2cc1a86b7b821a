package io.bactrian.bench;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** A sum over all the rows of some tables, which is the same on any database that holds the same values. */
final class Checksum {
    private Checksum() {}

    static long of(DataSource database, int tables, String condition) {
        long sum = 0;
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            boolean postgres = connection.getMetaData().getDatabaseProductName().equals("PostgreSQL");
            String created = postgres
                    ? "to_char(created at time zone 'UTC', 'YYYY-MM-DD HH24:MI:SS.US')"
                    : "date_format(created, '%Y-%m-%d %H:%i:%s.%f')";
            String line = "md5(concat_ws('|', id, customer, status, total, quantity, " + created
                    + ", case when paid then 1 else 0 end, note))";
            String number = postgres
                    ? "('x' || left(" + line + ", 8))::bit(32)::bigint"
                    : "cast(conv(left(" + line + ", 8), 16, 10) as unsigned)";
            for (int table = 0; table < tables; table++) {
                try (ResultSet result =
                        statement.executeQuery("select sum(" + number + ") from t" + table + " where " + condition)) {
                    result.next();
                    sum = 31 * sum + result.getLong(1);
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return sum;
    }
}
