package io.bactrian.internal.source;

import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.Session;
import java.util.List;

/** Compares one entity of a source with its table, beside the running pipeline and on a thread of its own. */
@FunctionalInterface
public interface Verifier {
    /**
     * What was found.
     *
     * @param examples the first unexplained differences, each in a few words
     */
    record Result(long unexplained, List<String> examples) {}

    /** {@code pause} is called between two batches. It may sleep, or throw to end the comparison. */
    Result verify(String pipeline, Session target, TargetOptions options, String entity, Runnable pause);
}
