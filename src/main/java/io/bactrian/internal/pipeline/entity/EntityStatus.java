package io.bactrian.internal.pipeline.entity;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.spi.EntityRecord;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An entity, as operators see it.
 *
 * @param heldFor the entity whose backlog a held one waits for
 * @param strategyIsLive whether the strategy was set live, and overrides the route's
 * @param warning why its table may differ from the source's though it runs, or why the strategy cannot take effect
 * @param blockingRecord the id of the exception record that it is stopped on
 * @param keyless whether the source's table has no key, so that a reload replaces all rows
 * @param nulledDates how many dates {@code invalidDates} has made NULL
 * @param verifying whether a verify of it is waiting or under way
 */
public record EntityStatus(
        String name,
        String table,
        EntityRecord.State state,
        @Nullable String error,
        @Nullable String heldFor,
        long backlog,
        long backlogBytes,
        InsertConflictStrategy insertConflictStrategy,
        boolean strategyIsLive,
        @Nullable String warning,
        SnapshotProgress copy,
        Map<Count, Long> counts,
        @Nullable Long blockingRecord,
        @Nullable Verified verified,
        boolean verifying,
        boolean keyless,
        long nulledDates) {}
