package io.bactrian.internal.pipeline.write;

import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.internal.Values;
import io.bactrian.internal.apply.StopException;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.SchemaEvolver;
import io.bactrian.internal.mapping.UnfitException;
import io.bactrian.internal.pipeline.entity.Admission;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.internal.source.Alteration;
import io.bactrian.internal.source.Unreadable;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.spi.Notification;
import io.bactrian.spi.RefusalException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Sees to it, before a write, that each of its shapes has a table that fits. It remembers what it has seen to. */
final class SchemaCheck {
    private final LeasedState leased;
    private final SchemaEvolver evolver;
    private final SchemaFollower follower;
    private final UnfinishedDdl ddl;
    private final Set<String> provided = new HashSet<>();
    private final Set<String> warned = new HashSet<>();

    /** The binding that each shape was found to fit. A table that was described anew has other bindings. */
    private final Map<Shape, Binding> fitted = new HashMap<>();

    /** It first settles the DDL that an earlier process left unfinished. */
    SchemaCheck(LeasedState leased) {
        this.leased = leased;
        this.ddl = new UnfinishedDdl(leased);
        this.follower = new SchemaFollower(leased, ddl);
        this.evolver = new SchemaEvolver(leased.session, leased.bindings, leased.context.notifier()::raise);
        ddl.recover();
    }

    /**
     * Fits the shapes that will be written, and gives a table to each running entity that has no rows to copy.
     *
     * @throws StopException for the first entity that cannot have one
     */
    void prepare(PendingState pending, Admission admission, Spool changes) {
        if (changes.shapes().keySet().stream().anyMatch(Alteration::is)) {
            for (Piece piece : changes) {
                piece.changes().stream()
                        .filter(change ->
                                Alteration.is(change.shape()) && admission.passes(change.entity(), piece.sequence()))
                        .forEach(change -> follow(pending, admission, Alteration.in(change), piece.sequence()));
            }
        }
        if (leased.session.sink().isPresent()) {
            changes.shapes().keySet().stream()
                    .filter(Unreadable::tellsColumns)
                    .filter(shape -> !shape.equals(pending.entity(shape.entity()).written))
                    .forEach(shape -> pending.edit(shape.entity()).written = shape);
            return;
        }
        changes.shapes().forEach((shape, sequence) -> {
            if (Unreadable.tellsColumns(shape) && admission.passes(shape.entity(), sequence)) {
                attempt(shape, sequence, () -> fit(pending, shape));
            }
        });
        for (String name : leased.context.committed().entities.keySet()) {
            Entity entity = pending.entity(name);
            if (awaitsTable(entity) && admission.divertedFrom(name) == Long.MAX_VALUE) {
                attempt(entity.shape, Long.MAX_VALUE - 1, () -> provide(pending, entity.shape));
            }
        }
        // Altering one table drops its neighbours' bindings, and several threads are about to read them.
        changes.shapes().keySet().stream().filter(Unreadable::tellsColumns).forEach(leased.bindings::table);
        changes.shapes().keySet().stream().filter(Unreadable::tellsColumns).forEach(leased.bindings::find);
    }

    /** An alteration leads its write. A table is renamed only once the backlog under its old name is written. */
    private void follow(PendingState pending, Admission admission, Alteration alteration, long sequence) {
        String old = alteration.before().entity();
        Entity entity = pending.edit(alteration.after().entity());
        if (alteration.renamesTable()
                && entity.state == State.RUNNING
                && !admission.passes(old, sequence)
                && hasEarlier(pending, admission, old)) {
            entity.enter(
                    State.HELD,
                    "Its table is renamed once the backlog of " + old + " is written. It resumes with that entity.");
            entity.heldFor = old;
        }
        if (entity.state != State.RUNNING) {
            admission.block(entity);
            return;
        }
        forget(alteration.before());
        forget(alteration.after());
        attempt(alteration.after(), sequence, () -> follower.follow(pending, alteration));
    }

    /** Whether an entity that is not written has changes in its backlog, or is about to. */
    private static boolean hasEarlier(PendingState pending, Admission admission, String entity) {
        return pending.entity(entity).backlog > 0 || admission.divertedFrom(entity) != Long.MIN_VALUE;
    }

    /** A stop at a row, with the statements that its table lacks since the source's was altered. */
    StopException withStatements(StopException stop) {
        String script = stop.record().isEmpty() || leased.session.sink().isPresent()
                ? ""
                : follower.outstanding(
                        leased.context.committed().entity(stop.shape().entity()));
        return script.isEmpty()
                ? stop
                : new StopException(
                        stop.shape(),
                        stop.sequence(),
                        stop.getMessage(),
                        "The table has not followed a change of the source's. Run " + script + " and resume.",
                        stop.record().orElse(null));
    }

    /** Whether some entity still waits for its table to be looked at. */
    boolean hasWork() {
        return leased.session.sink().isEmpty()
                && leased.context.committed().entities.values().stream()
                        .anyMatch(entity -> entity.flows() && awaitsTable(entity));
    }

    private boolean awaitsTable(Entity entity) {
        return entity.copy.done()
                && !entity.deselected
                && !entity.facts.containsKey(AlteredEntities.RENAMING)
                && !provided.contains(entity.name())
                && Unreadable.tellsColumns(entity.shape);
    }

    /** Makes the next write look at an entity's table again. */
    void forget(Shape shape) {
        provided.remove(shape.entity());
        fitted.keySet().removeIf(known -> known.entity().equals(shape.entity()));
    }

    private void attempt(Shape shape, long sequence, Runnable work) {
        try {
            work.run();
        } catch (UnfitException e) {
            throw new StopException(
                    shape,
                    sequence,
                    "Cannot write " + shape.entity() + " on \""
                            + leased.context.target().name() + "\": " + Values.sentence(e.reason()),
                    e.remedy().isEmpty() ? "" : e.remedy() + " and resume.",
                    null);
        } catch (RefusalException | ConfigurationException e) {
            throw new StopException(
                    shape,
                    sequence,
                    "Cannot use the table of " + shape.entity() + " on \""
                            + leased.context.target().name() + "\": " + e.getMessage(),
                    null);
        }
    }

    private void provide(PendingState pending, Shape shape) {
        Entity entity = pending.entity(shape.entity());
        if (!entity.deselected && entity.facts.containsKey(AlteredEntities.RENAMED_TO)) {
            pending.edit(entity.name()).fact(AlteredEntities.RENAMED_TO, null); // its name has a table again
        }
        if (!provided.contains(entity.name())) {
            evolver.provide(shape, !entity.hadTable);
            provided.add(entity.name());
        }
        Binding binding = leased.bindings
                .find(shape)
                .orElseThrow(() -> new UnfitException("its table no longer exists", "Create it"));
        leased.context.committed().bindings.put(entity.name(), binding);
        SchemaEvolver.unenforced(binding, entity.strategy(binding.options()))
                .filter(warning -> warned.add(entity.name()))
                .ifPresent(warning -> leased.context
                        .notifier()
                        .raise(
                                Notification.Level.WARNING,
                                entity.name(),
                                "No enforced key for " + entity.name(),
                                warning));
    }

    private void fit(PendingState pending, Shape shape) {
        Shape previous = pending.entity(shape.entity()).written;
        Binding known = fitted.get(shape);
        if (known == null || known != leased.bindings.find(shape).orElse(null)) {
            provide(pending, shape);
            evolver.fit(shape, SchemaFollower.written(pending.entity(shape.entity())));
            fitted.put(shape, leased.bindings.get(shape));
        }
        if (!shape.equals(previous)) {
            pending.edit(shape.entity()).written = shape;
        }
    }

    /** Notes in the pending state which entities now have a table, and that the DDL of this write is finished. */
    void note(PendingState pending) {
        ddl.finish();
        provided.stream()
                .filter(name -> !pending.entity(name).hadTable)
                .forEach(name -> pending.edit(name).hadTable = true);
    }
}
