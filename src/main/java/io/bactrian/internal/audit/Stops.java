package io.bactrian.internal.audit;

import io.bactrian.internal.Ids;
import io.bactrian.internal.apply.Rules.Once;
import io.bactrian.internal.log.Backlog;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.ExceptionRecord.Resolution;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells an operator what an entity is stopped on, and gets it past that. */
public final class Stops {
    private static final Logger LOG = LoggerFactory.getLogger(Stops.class);
    private static final int PAGE = 1000;

    private final Pipeline pipeline;

    /**
     * What an entity is stopped on.
     *
     * @param record the id of the exception record, if a row caused it
     * @param changes how many of the entity's changes the blocking transaction holds
     * @param once the ways past it that can work
     */
    public record Stop(@Nullable Long record, long changes, List<Once> once) {}

    public Stops(Pipeline pipeline) {
        this.pipeline = pipeline;
    }

    /** The present stop of an entity; a {@link ForbiddenException} if it is not stopped. */
    public Stop of(String name) {
        EntityStatus entity = pipeline.entity(name);
        if (entity.state() != State.STOPPED) {
            throw new ForbiddenException(entity.name() + " is " + entity.state() + ", so no transaction blocks it.");
        }
        try (Session session = pipeline.target().open()) {
            AtomicLong changes = new AtomicLong();
            new Backlog(session.state(pipeline.name()))
                    .read(
                            Set.of(entity.name()),
                            0,
                            () -> changes.get() > 0,
                            (piece, bytes) -> changes.addAndGet(piece.changes().size()));
            return new Stop(entity.blockingRecord(), changes.get(), waysPast(session, entity));
        }
    }

    private List<Once> waysPast(Session session, EntityStatus entity) {
        ExceptionRecord record = Optional.ofNullable(entity.blockingRecord())
                .flatMap(id -> Exceptions.find(session.state(pipeline.name()), id))
                .orElse(null);
        if (record == null) {
            // No row is to blame, as with a deferred constraint, so only the error's remedy tells.
            String error = Objects.toString(entity.error());
            int remedy = error.lastIndexOf("resume once with");
            return Stream.of(Once.values())
                    .filter(once -> entity.backlog() > 0 && remedy >= 0 && error.indexOf(once.name(), remedy) >= 0)
                    .toList();
        }
        RecordedRows rows = new RecordedRows(pipeline, session, record);
        List<Once> notUpsert = List.of(Once.SKIP, Once.DISCARD);
        return switch (record.kind()) {
            case INSERT_EXISTS, UPDATE_EXISTS -> rows.existingRowHasItsKey() ? List.of(Once.values()) : notUpsert;
            case UPDATE_MISSING -> rows.incomingRowIsWhole() ? List.of(Once.values()) : notUpsert;
            case DELETE_MISSING -> List.of(Once.values());
            case ERROR, STALE_ROW -> List.of(Once.DISCARD);
        };
    }

    /**
     * As {@link Pipeline#resume(String, Once, Long)}, and closes the record of the stop.
     *
     * @throws ForbiddenException if {@code once} would do nothing: nothing blocks, or it cannot get past that record
     */
    public void resume(String name, @Nullable Once once, @Nullable Long record) {
        EntityStatus entity = pipeline.entity(name);
        if (once != null && record == null && entity.state() != State.STOPPED) {
            throw new ForbiddenException("Cannot resume " + name + " once with " + once + ": it is " + entity.state()
                    + ", so no transaction blocks it."
                    + (entity.state() == State.PAUSED ? " Resume it without that." : ""));
        } else if (once != null && record != null && record.equals(entity.blockingRecord()) && pipeline.writes()) {
            try (Session session = pipeline.target().open()) {
                List<Once> ways = waysPast(session, entity);
                if (!ways.contains(once)) {
                    throw new ForbiddenException(
                            once + " cannot get " + name + " past the record " + record + ". " + entity.error());
                }
            }
        }
        passing(entity, () -> pipeline.resume(name, once, record));
    }

    /** As {@link Pipeline#reload(String, boolean)}, which resumes a stopped entity too. */
    public void reload(String name, boolean delete) {
        passing(pipeline.entity(name), () -> pipeline.reload(name, delete));
    }

    /** A stop that comes after the command has a higher id, and stays open. */
    private void passing(EntityStatus entity, Runnable command) {
        long before = entity.blockingRecord() != null ? entity.blockingRecord() + 1 : Ids.next();
        command.run();
        if (entity.state() != State.STOPPED) {
            return;
        }
        try (Session session = pipeline.target().open()) {
            StateStore store = session.state(pipeline.name());
            StateStore.Search stops =
                    new StateStore.Search(entity.name(), Set.of(Resolution.STOPPED), Map.of(), Set.of());
            store.search(stops, before, PAGE, false)
                    .forEach(record -> store.resolve(record.id(), Resolution.STOPPED, Resolution.RESUMED));
            session.commit();
        } catch (OutageException | RefusalException e) {
            LOG.warn(
                    "[{}] {} is resumed, but the record of its stop stays open: {}",
                    pipeline.name(),
                    entity.name(),
                    e.getMessage());
        }
    }
}
