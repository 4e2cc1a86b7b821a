package io.bactrian.app.internal.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.pipeline.entity.Verified;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.spi.EntityRecord;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entity, as REST shows it. */
record EntityView(
        String name,
        String table,
        EntityRecord.State state,
        @Nullable String error,
        @Nullable String heldFor,
        long backlog,
        long backlogBytes,
        Map<String, Long> counts,
        Snapshot snapshot,
        EntityType entityType,
        boolean strategyIsLive,
        @Nullable String warning,
        @Nullable Long blockingRecord,
        @Nullable Verified verified,
        boolean verifying,
        boolean keyless,
        long nulledDates) {

    record Snapshot(
            boolean done,
            boolean reload,
            long rows,
            @Nullable Long estimatedRows,
            @Nullable Integer percent,
            @Nullable Long secondsLeft) {
        static Snapshot of(SnapshotProgress copy) {
            boolean estimated = !copy.done() && copy.estimate() > 0;
            return new Snapshot(
                    copy.done(),
                    copy.reload(),
                    copy.rows(),
                    estimated ? copy.estimate() : null,
                    estimated ? copy.percent() : null,
                    copy.secondsLeft().stream().boxed().findFirst().orElse(null));
        }
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record EntityType(String type, @Nullable InsertConflictStrategy insertConflictStrategy) {}

    static EntityView of(EntityStatus entity, boolean strategyApplies) {
        Map<String, Long> counts = new LinkedHashMap<>();
        entity.counts().forEach((count, value) -> counts.put(count.name().toLowerCase(Locale.ROOT), value));
        return new EntityView(
                entity.name(),
                entity.table(),
                entity.state(),
                entity.error(),
                entity.heldFor(),
                entity.backlog(),
                entity.backlogBytes(),
                counts,
                Snapshot.of(entity.copy()),
                new EntityType("Target", strategyApplies ? entity.insertConflictStrategy() : null),
                entity.strategyIsLive(),
                entity.warning(),
                entity.blockingRecord(),
                entity.verified(),
                entity.verifying(),
                entity.keyless(),
                entity.nulledDates());
    }
}
