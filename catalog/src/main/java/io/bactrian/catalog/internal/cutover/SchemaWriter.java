package io.bactrian.catalog.internal.cutover;

import io.bactrian.catalog.internal.cutover.TableSchema.Check;
import io.bactrian.catalog.internal.cutover.TableSchema.Counter;
import io.bactrian.catalog.internal.cutover.TableSchema.Index;
import io.bactrian.catalog.internal.cutover.TableSchema.Reference;

/**
 * Plans the statements for one kind of target. Each method adds nothing if the target has the thing already, and throws
 * {@link NotCarriedException} if it cannot have it.
 */
interface SchemaWriter {
    void index(TablePair pair, Index index);

    /** Plans defaults, NOT NULL and counters, and lists those that it cannot carry. It follows the table's indexes. */
    void columns(TablePair pair);

    void check(TablePair pair, Check check);

    /** It follows the indexes of all tables. */
    void reference(TablePair child, Reference reference, TablePair parent);

    /** Plans a sequence that no column draws from. */
    default void sequence(Counter counter) {
        throw new NotCarriedException("only PostgreSQL takes a sequence of its own");
    }
}
