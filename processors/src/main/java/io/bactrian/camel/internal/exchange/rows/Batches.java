package io.bactrian.camel.internal.exchange.rows;

import io.bactrian.spi.RowBatch;

/** Cuts batches. */
public final class Batches {
    private Batches() {}

    /** Some neighbouring rows of a batch that has its origins. */
    public static RowBatch part(RowBatch batch, int from, int to) {
        return new RowBatch(
                batch.table(),
                batch.operation(),
                batch.set(),
                batch.reset(),
                batch.where(),
                batch.match(),
                batch.ordered(),
                batch.rows().subList(from, to),
                batch.origins().subList(from, to));
    }
}
