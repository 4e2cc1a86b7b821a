package io.bactrian.sources.internal.oracle;

import io.bactrian.ConfigurationException;
import io.debezium.connector.oracle.OracleDatabaseSchema;
import io.debezium.relational.Column;
import io.debezium.relational.TableId;
import java.lang.reflect.Field;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Makes Debezium pass on every event of a table with LOBs, in order. {@link LobAssembler} then reads the values.
 *
 * <p>Debezium's own way is to hold such events back and merge them. That moves them to the end of their transaction, fills
 * the rest of a partly written LOB with blanks, and drops the row's whole change at a {@code DBMS_LOB.ERASE}. It has no
 * option for this, but does it only for the tables in a private map, which is kept empty here.
 */
public final class UnmergedLobEvents {
    private UnmergedLobEvents() {}

    /** Call it before the schema learns of its first table. */
    public static void enable(OracleDatabaseSchema schema) {
        try {
            Field tables = OracleDatabaseSchema.class.getDeclaredField("lobColumnsByTableId");
            tables.setAccessible(true);
            tables.set(schema, new NoTables());
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            throw new ConfigurationException(
                    "Cannot read Oracle with this version of Debezium: Bactrian cannot switch its merging of LOB"
                            + " events off. Use a version from 3.4 to 3.6.",
                    e);
        }
    }

    private static final class NoTables extends ConcurrentHashMap<TableId, List<Column>> {
        private static final long serialVersionUID = 1L;

        @Override
        public List<Column> put(TableId table, List<Column> columns) {
            return List.of();
        }
    }
}
