package io.bactrian.bench;

import com.mongodb.client.MongoCollection;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.bson.Document;

/** A sum over all the rows of some tables, which is the same on any database that holds the same values. */
final class Checksum {
    private Checksum() {}

    static long of(MongoCollection<Document> collection) {
        DateTimeFormatter time = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
                .withZone(ZoneOffset.UTC);
        long sum = 0;
        for (Document row : collection.find()) {
            String line = Stream.of("_id", "customer", "status", "total", "quantity")
                            .map(field -> row.get(field) + "|")
                            .collect(Collectors.joining())
                    + time.format(row.getDate("created").toInstant())
                    + (row.getBoolean("paid") ? "|1|" : "|0|")
                    + row.get("note");
            sum += Integer.toUnsignedLong(ByteBuffer.wrap(sha256(line)).getInt());
        }
        return sum;
    }

    private static byte[] sha256(String line) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(line.getBytes(StandardCharsets.UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static long of(DataSource database, int tables, String condition) {
        long sum = 0;
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            boolean postgres = connection.getMetaData().getDatabaseProductName().equals("PostgreSQL");
            String created = postgres
                    ? "to_char(created at time zone 'UTC', 'YYYY-MM-DD HH24:MI:SS.US')"
                    : "date_format(created, '%Y-%m-%d %H:%i:%s.%f')";
            String line = "concat_ws('|', id, customer, status, total, quantity, " + created
                    + ", case when paid then 1 else 0 end, note)";
            String number = postgres
                    ? "('x' || left(encode(sha256(convert_to(" + line + ", 'UTF8')), 'hex'), 8))::bit(32)::bigint"
                    : "cast(conv(left(sha2(" + line + ", 256), 8), 16, 10) as unsigned)";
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
