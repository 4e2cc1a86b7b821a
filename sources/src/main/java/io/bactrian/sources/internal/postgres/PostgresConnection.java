package io.bactrian.sources.internal.postgres;

import io.bactrian.sources.internal.capture.SourceSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** A connection to the source, whose failures are told in Bactrian's terms. */
final class PostgresConnection extends SourceSql {
    PostgresConnection(Connection connection, String place) {
        super(connection, place);
    }

    static String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    /** A string literal that is right whatever {@code standard_conforming_strings} is. */
    static String literal(String text) {
        return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    @Override
    protected boolean isDenial(SQLException failure) {
        return "42501".equals(failure.getSQLState());
    }

    /** Runs a {@code COPY ... TO STDOUT}. The supplier gives its lines, and null after the last. */
    Supplier<byte @Nullable []> copy(String sql) {
        try {
            CopyOut copy = connection.unwrap(PGConnection.class).getCopyAPI().copyOut(sql);
            return () -> {
                try {
                    return copy.readFromCopy();
                } catch (SQLException e) {
                    throw failure(e);
                }
            };
        } catch (SQLException e) {
            throw failure(e);
        }
    }
}
