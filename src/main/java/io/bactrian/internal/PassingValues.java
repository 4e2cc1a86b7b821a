package io.bactrian.internal;

import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@code Session} that knows where a value, overwritten in the same transaction, would leave no trace. */
public interface PassingValues {
    /** For one table. */
    interface Test {
        /** Whether the target would certainly take this value, so that leaving it out hides no refusal. */
        boolean passes(TableColumn column, @Nullable Object value);
    }

    /** By their ids, those of some tables in which no trigger, check or reader of the log would see a row's versions now. */
    Map<String, Test> unwatched(Collection<Table> tables);
}
