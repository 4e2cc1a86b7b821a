package io.bactrian.catalog.internal.postgresql;

import io.bactrian.catalog.jdbc.Link;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGStatement;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** What only PostgreSQL's own driver offers. That driver is optional, so nothing else here names its classes. */
final class PgDriver {
    private static final int CHUNK = 64 * 1024;

    private final Link link;

    /** The objects that an error names; each may be empty. */
    record Names(String schema, String table, String constraint, String column) {}

    private PgDriver(Link link) {
        this.link = link;
    }

    /** Null if the connection is another driver's. */
    static @Nullable PgDriver of(Link link) throws SQLException {
        return link.connection().isWrapperFor(PGConnection.class) ? new PgDriver(link) : null;
    }

    /** The server's process id as the driver was told it, or 0 if the connection is another driver's. */
    static int announcedProcess(Connection connection) throws SQLException {
        return connection.isWrapperFor(PGConnection.class)
                ? connection.unwrap(PGConnection.class).getBackendPID()
                : 0;
    }

    /** Has a statement planned each time. A plan made while its table was small would go on scanning all of it. */
    void replan(PreparedStatement statement) throws SQLException {
        if (statement.isWrapperFor(PGStatement.class)) {
            statement.unwrap(PGStatement.class).setPrepareThreshold(0);
        }
    }

    void copy(String into, CopyFormat format, List<@Nullable Object[]> rows) throws SQLException {
        CopyIn copy = link.connection()
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("copy " + into + " from stdin" + format.clause());
        try {
            CopyBuffer lines = new CopyBuffer(format);
            for (int i = 0; i < rows.size(); i++) {
                lines.append(rows.get(i));
                if (i == rows.size() - 1) {
                    lines.end();
                }
                if (lines.length() >= CHUNK || i == rows.size() - 1) {
                    copy.writeToCopy(lines.bytes(), 0, lines.length());
                    lines.clear();
                    link.advance();
                }
            }
            copy.endCopy();
        } catch (SQLException | RuntimeException | OutOfMemoryError e) {
            if (copy.isActive()) { // the driver would make every later call wait for the end of this one
                link.connection().abort(Runnable::run);
            }
            throw e;
        }
    }

    Optional<Names> names(SQLException error) {
        SQLException inner = error instanceof PSQLException ? error : error.getNextException();
        ServerErrorMessage message = inner instanceof PSQLException own ? own.getServerErrorMessage() : null;
        return Optional.ofNullable(message)
                .map(said -> new Names(
                        orEmpty(said.getSchema()),
                        orEmpty(said.getTable()),
                        orEmpty(said.getConstraint()),
                        orEmpty(said.getColumn())));
    }

    private static String orEmpty(@Nullable String name) {
        return name == null ? "" : name;
    }
}
