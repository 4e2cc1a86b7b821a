package io.bactrian.catalog.jdbc;

import io.bactrian.Operation;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plain rows in Transact-SQL, where an insert may set an identity column only while that is switched on. */
public record IdentityInsertRows(Link link) implements Rows {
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
        link.execute(set + " on");
        try {
            return plain.write(batch);
        } finally {
            link.execute(set + " off"); // only one table at a time may have it on
        }
    }
}
