package io.bactrian.catalog.jdbc;

import io.bactrian.Operation;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plain rows in Transact-SQL, where an insert may set an identity column only while that is switched on. */
public record IdentityInsertRows(Link link) implements Rows {
    /** SQL Server's "cannot find the object because it does not exist or you do not have permissions". */
    private static final int NOT_PERMITTED = 1088;

    @Override
    public List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<@Nullable Object[]> keys, List<TableColumn> select)
            throws SQLException {
        return new PlainRows(link).find(table, by, keys, select);
    }

    @Override
    public boolean write(RowBatch batch) throws SQLException {
        PlainRows plain = new PlainRows(link);
        if (batch.operation() != Operation.INSERT || !Statements.setsIdentity(batch)) {
            return plain.write(batch);
        }
        String set = "set identity_insert " + link.syntax().quote(batch.table());
        try {
            link.execute(set + " on");
        } catch (SQLException e) {
            if (e.getErrorCode() != NOT_PERMITTED) {
                throw e;
            }
            throw RefusalException.other(
                    "writing its identity column needs SET IDENTITY_INSERT, which the user may not run. Grant the user"
                            + " ALTER on the table",
                    e,
                    batch.table().id());
        }
        try {
            return plain.write(batch);
        } finally {
            link.execute(set + " off"); // only one table at a time may have it on
        }
    }
}
