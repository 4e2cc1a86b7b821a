package io.bactrian.app.internal.api;

import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How many rows each pipeline wrote in each of the last seconds, so that a console just opened has a plot. */
final class Rates {
    private static final int KEPT = 300;

    record Sample(Instant time, long rowsPerSecond) {}

    private final Map<String, Deque<Sample>> samples = new HashMap<>();
    private final Map<List<String>, Long> totals = new HashMap<>();
    private long sampled = System.nanoTime();

    /** Call it once a second. Counts outlast restarts, so an entity's first is only a mark. */
    synchronized void sample(List<Pipeline> pipelines) {
        double seconds = Math.max(1e-3, (System.nanoTime() - sampled) / 1e9);
        sampled = System.nanoTime();
        for (Pipeline pipeline : pipelines) {
            long rows = 0;
            for (EntityStatus entity : pipeline.entities()) {
                long total = entity.counts().values().stream()
                        .mapToLong(Long::longValue)
                        .sum();
                Long before = totals.put(List.of(pipeline.name(), entity.name()), total);
                rows += before == null ? 0 : Math.max(0, total - before);
            }
            Deque<Sample> own = samples.computeIfAbsent(pipeline.name(), unused -> new ArrayDeque<>());
            own.addFirst(new Sample(Instant.now(), Math.round(rows / seconds)));
            if (own.size() > KEPT) {
                own.removeLast();
            }
        }
    }

    /** Newest first. */
    synchronized List<Sample> of(String pipeline) {
        return List.copyOf(samples.getOrDefault(pipeline, new ArrayDeque<>()));
    }
}
