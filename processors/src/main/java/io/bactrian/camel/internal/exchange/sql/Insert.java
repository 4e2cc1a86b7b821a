package io.bactrian.camel.internal.exchange.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A user's statement that inserts one row of values.
 *
 * @param sql its text, with {@code ?} for each parameter
 * @param tableText the table as the statement spells it
 * @param table the same without quotes
 * @param columns without quotes; empty if the statement lists none
 * @param offset how many parameters of the user's text belong to the rows before this one
 */
record Insert(String sql, String tableText, String table, List<String> columns, List<Value> values, int offset) {
    /** Where a column's value comes from. */
    enum Source {
        /** One parameter, perhaps with a cast. */
        PARAMETER,
        LITERAL,
        /** The database computes it from parameters or literals. */
        COMPUTED,
        /** The database makes it up: a default, a sequence's number, the time. */
        GENERATED
    }

    /** One item of the VALUES list, whose parameters are those from {@code from} up to {@code to}. */
    record Value(
            String text,
            Source source,
            int from,
            int to,
            @Nullable Object literal) {}

    int parameters() {
        return values.get(values.size() - 1).to();
    }
}
