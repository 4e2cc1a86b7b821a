package io.bactrian.app.internal.api;

import static java.util.Objects.requireNonNull;

import io.bactrian.internal.apply.Count;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.pipeline.entity.PipelineStatus;
import io.bactrian.internal.pipeline.entity.Verified;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** The pipelines' meters in one Micrometer registry. They come and go with pipelines and entities. */
final class Meters {
    private static final Map<Count, Tags> CONFLICTS = Map.of(
            Count.OVERWRITTEN, Tags.of("kind", "duplicate_key", "resolution", "overwritten"),
            Count.SKIPPED, Tags.of("kind", "duplicate_key", "resolution", "skipped"),
            Count.MISSING, Tags.of("kind", "missing_row", "resolution", "skipped"),
            Count.DISCARDED, Tags.of("kind", "other", "resolution", "discarded"));

    private record Name(String name, Tags tags) {}

    private record Reading(Meter meter, AtomicReference<Double> value) {}

    private final MeterRegistry registry;
    private final RetainedLog retained;
    private final Map<Name, Reading> readings = new HashMap<>();
    private final Set<Name> current = new HashSet<>();

    Meters(MeterRegistry registry, RetainedLog retained) {
        this.registry = registry;
        this.retained = retained;
    }

    synchronized void update(List<Pipeline> pipelines) {
        current.clear();
        pipelines.forEach(this::read);
        readings.forEach((name, reading) -> {
            if (!current.contains(name)) {
                registry.remove(reading.meter);
            }
        });
        readings.keySet().retainAll(current);
    }

    private void read(Pipeline pipeline) {
        Tags tags = Tags.of("pipeline", pipeline.name());
        PipelineStatus status = pipeline.status();
        List<EntityStatus> entities = pipeline.entities();
        for (Phase phase : Phase.values()) {
            gauge(
                    "bactrian.pipeline.phase",
                    "1 for the phase that the pipeline is in",
                    tags.and("phase", phase.name()),
                    phase == status.phase() ? 1 : 0);
        }
        gauge("bactrian.lag.seconds", "How far the target is behind the source", tags, status.lagMillis() / 1000.0);
        gauge("bactrian.entities.stopped", "Entities that wait for a resume", tags, (double) entities.stream()
                .filter(entity -> entity.state() == EntityRecord.State.STOPPED)
                .count());
        retained.bytes(pipeline.name())
                .ifPresent(bytes -> gauge(
                        "bactrian.source.log.retained.bytes",
                        "The log that the source keeps for the pipeline",
                        tags,
                        (double) bytes));
        entities.forEach(entity -> read(entity, tags.and("entity", entity.name())));
    }

    private void read(EntityStatus entity, Tags tags) {
        for (EntityRecord.State state : EntityRecord.State.values()) {
            gauge(
                    "bactrian.entity.state",
                    "1 for the state that the entity is in",
                    tags.and("state", state.name()),
                    state == entity.state() ? 1 : 0);
        }
        gauge("bactrian.backlog.changes", "Changes that wait in the backlog", tags, (double) entity.backlog());
        gauge("bactrian.backlog.bytes", "The size of the backlog", tags, (double) entity.backlogBytes());
        gauge("bactrian.snapshot.rows", "Rows that the latest snapshot has copied", tags, (double)
                entity.copy().rows());
        if (!entity.copy().done() && entity.copy().estimate() > 0) {
            gauge(
                    "bactrian.snapshot.estimated.rows",
                    "About how many rows the snapshot under way has to copy",
                    tags,
                    (double) entity.copy().estimate());
        }
        gauge("bactrian.entity.warning", "1 while the entity has a warning", tags, entity.warning() == null ? 0 : 1);
        if (entity.nulledDates() > 0) {
            counter("bactrian.nulled.dates", "Dates that invalidDates has made NULL", tags, entity.nulledDates());
        }
        Verified verified = entity.verified();
        if (verified != null) {
            gauge(
                    "bactrian.verify.unexplained.rows",
                    "Rows that the last verify found to differ without a reason",
                    tags,
                    (double) verified.unexplained());
            gauge(
                    "bactrian.verify.timestamp.seconds",
                    "When the last verify was, in seconds since 1970",
                    tags,
                    verified.at().toEpochMilli() / 1000.0);
        }
        entity.counts().forEach((count, value) -> {
            Tags conflict = CONFLICTS.get(count);
            if (conflict != null) {
                counter("bactrian.conflicts", "Changes that met a conflict", tags.and(conflict), value);
            } else {
                counter(
                        "bactrian.rows",
                        "Changes written without a conflict",
                        tags.and("operation", count.name().toLowerCase(Locale.ROOT)),
                        value);
            }
        });
    }

    private void gauge(String name, String description, Tags tags, double value) {
        set(
                new Name(name, tags),
                value,
                holder -> Gauge.builder(name, holder, Meters::value)
                        .description(description)
                        .tags(tags)
                        .register(registry));
    }

    private void counter(String name, String description, Tags tags, long value) {
        set(
                new Name(name, tags),
                (double) value,
                holder -> FunctionCounter.builder(name, holder, Meters::value)
                        .description(description)
                        .tags(tags)
                        .register(registry));
    }

    private static double value(AtomicReference<Double> holder) {
        return requireNonNull(holder.get());
    }

    private void set(Name name, double value, Function<AtomicReference<Double>, Meter> register) {
        current.add(name);
        readings.computeIfAbsent(name, unused -> {
                    AtomicReference<Double> holder = new AtomicReference<>(value);
                    return new Reading(register.apply(holder), holder);
                })
                .value
                .set(value);
    }
}
