package io.bactrian.internal.pipeline.lanes;

import io.bactrian.internal.source.SnapshotProgress;

/** One batch of a snapshot, in a write of several. It ends with the transaction {@code sequence}. */
public record CopiedBatch(long sequence, String entity, SnapshotProgress progress) {}
