package io.bactrian.internal.pipeline.entity;

import java.time.Duration;

/**
 * Sizes and times that no result depends on.
 *
 * @param chunk the most changes that are planned and written together
 * @param memory roughly the bytes of one write that stay on the heap
 * @param slice the fewest changes that one write takes from the backlog
 * @param lease how long a silent holder keeps the lease
 * @param pause the first wait after an outage; later ones double, up to twenty times this
 */
public record Limits(int chunk, long memory, int slice, Duration lease, Duration pause) {
    public static final Limits DEFAULT =
            new Limits(10_000, 32L << 20, 20_000, Duration.ofSeconds(20), Duration.ofMillis(250));
}
