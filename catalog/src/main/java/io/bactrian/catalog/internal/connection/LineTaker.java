package io.bactrian.catalog.internal.connection;

import io.bactrian.Shape;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.internal.CopyLine;
import io.bactrian.spi.RowBatch;
import java.sql.SQLException;

/** {@link Rows} that can insert a source's {@link CopyLine}s as they are. */
public interface LineTaker {
    /**
     * Whether the columns of an insert hold every value of the source's, in the same order, with no check. If so,
     * {@link Rows#write} may get some of that batch's rows as an array of their line alone.
     */
    boolean takesLines(RowBatch batch, Shape source) throws SQLException;
}
