package io.bactrian.internal.audit;

/** Hears how far a long comparison has come. */
@FunctionalInterface
public interface ComparisonProgress {
    /** {@code total} is an estimate, and may be below {@code rows}. */
    void report(String entity, long rows, long total);
}
