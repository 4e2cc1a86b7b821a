package io.bactrian.internal.pipeline.write;

import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.internal.apply.StopException;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Tailor;
import io.bactrian.internal.mapping.UnfitException;
import io.bactrian.internal.pipeline.entity.Admission;
import io.bactrian.internal.pipeline.entity.Draft;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.lease.Tenure;
import io.bactrian.internal.source.Unreadable;
import io.bactrian.spi.Notification;
import io.bactrian.spi.RefusalException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Sees to it, before a write, that each of its shapes has a table that fits. It remembers what it has seen to. */
final class Fitter {
    private final Tenure tenure;
    private final Tailor tailor;
    private final Set<String> provided = new HashSet<>();
    private final Set<String> warned = new HashSet<>();

    /** The binding that each shape was found to fit. A table that was described anew has other bindings. */
    private final Map<Shape, Binding> fitted = new HashMap<>();

    Fitter(Tenure tenure) {
        this.tenure = tenure;
        this.tailor = new Tailor(tenure.session, tenure.bindings, tenure.context.notifier()::raise);
    }

    /**
     * Fits the shapes that will be written, and gives a table to each running entity that has no rows to copy.
     *
     * @throws StopException for the first entity that cannot have one
     */
    void prepare(Draft draft, Admission admission, Spool changes) {
        if (tenure.session.sink().isPresent()) {
            changes.shapes().keySet().stream()
                    .filter(Unreadable::tellsColumns)
                    .filter(shape -> !shape.equals(draft.entity(shape.entity()).written))
                    .forEach(shape -> draft.edit(shape.entity()).written = shape);
            return;
        }
        changes.shapes().forEach((shape, sequence) -> {
            if (Unreadable.tellsColumns(shape) && admission.passes(shape.entity(), sequence)) {
                attempt(shape, sequence, () -> fit(draft, shape));
            }
        });
        for (String name : tenure.context.board().entities.keySet()) {
            Entity entity = draft.entity(name);
            if (awaitsTable(entity) && admission.divertedFrom(name) == Long.MAX_VALUE) {
                attempt(entity.shape, Long.MAX_VALUE - 1, () -> provide(draft, entity.shape));
            }
        }
        // Altering one table drops its neighbours' bindings, and several threads are about to read them.
        changes.shapes().keySet().stream().filter(Unreadable::tellsColumns).forEach(tenure.bindings::table);
        changes.shapes().keySet().stream().filter(Unreadable::tellsColumns).forEach(tenure.bindings::find);
    }

    /** Whether some entity still waits for its table to be looked at. */
    boolean hasWork() {
        return tenure.session.sink().isEmpty()
                && tenure.context.board().entities.values().stream()
                        .anyMatch(entity -> entity.flows() && awaitsTable(entity));
    }

    private boolean awaitsTable(Entity entity) {
        return entity.copy.done() && !provided.contains(entity.name()) && Unreadable.tellsColumns(entity.shape);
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
                            + tenure.context.target().name() + "\": "
                            + e.getMessage().replaceFirst("\\.$", "") + ".",
                    null);
        } catch (RefusalException | ConfigurationException e) {
            throw new StopException(
                    shape,
                    sequence,
                    "Cannot use the table of " + shape.entity() + " on \""
                            + tenure.context.target().name() + "\": " + e.getMessage(),
                    null);
        }
    }

    private void provide(Draft draft, Shape shape) {
        Entity entity = draft.entity(shape.entity());
        if (!provided.contains(entity.name())) {
            tailor.provide(shape, !entity.hadTable);
            provided.add(entity.name());
        }
        Binding binding = tenure.bindings
                .find(shape)
                .orElseThrow(() -> new UnfitException("its table no longer exists. Create it and resume"));
        tenure.context.board().bindings.put(entity.name(), binding);
        Tailor.unenforced(binding, entity.strategy(binding.options()))
                .filter(warning -> warned.add(entity.name()))
                .ifPresent(warning -> tenure.context
                        .notifier()
                        .raise(
                                Notification.Level.WARNING,
                                entity.name(),
                                "No enforced key for " + entity.name(),
                                warning));
    }

    private void fit(Draft draft, Shape shape) {
        Shape previous = draft.entity(shape.entity()).written;
        Binding known = fitted.get(shape);
        if (known == null || known != tenure.bindings.find(shape).orElse(null)) {
            provide(draft, shape);
            tailor.fit(shape, previous);
            fitted.put(shape, tenure.bindings.get(shape));
        }
        if (!shape.equals(previous)) {
            draft.edit(shape.entity()).written = shape;
        }
    }

    /** Notes in the draft which entities now have a table. */
    void note(Draft draft) {
        provided.stream()
                .filter(name -> !draft.entity(name).hadTable)
                .forEach(name -> draft.edit(name).hadTable = true);
    }
}
