package io.bactrian.internal.audit;

import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.Direction;
import io.bactrian.internal.mapping.TriggerPolicy;
import io.bactrian.internal.mapping.UnfitException;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.pipeline.entity.StoredBehaviours;
import io.bactrian.internal.source.Feeder;
import io.bactrian.internal.source.TableBehaviour;
import io.bactrian.spi.Notification.Level;
import io.bactrian.spi.Reactions.Trigger;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Says what will happen to each trigger and rule of the target's tables, and to their foreign keys, and whether two-way replication can converge. It writes nothing. */
public final class TriggerInspection {
    private TriggerInspection() {}

    /**
     * Inspects one pipeline's target.
     *
     * @param behaviours those of the source's tables now, by entity
     * @param feeders the pipelines that were checked before, by the id of their target. This one is added
     */
    public static void run(
            Session session,
            StateStore store,
            TargetOptions options,
            List<Shape> shapes,
            Map<String, TableBehaviour> behaviours,
            Map<String, List<Feeder>> feeders,
            Inspection.Listener listener) {
        if (session.sink().isPresent()) {
            return;
        }
        Bindings bindings = new Bindings(session, options);
        StoredBehaviours.teach(bindings, store);
        for (Shape shape : shapes) {
            TableBehaviour behaviour = behaviours.get(shape.entity());
            bindings.learn(shape, behaviour == null ? null : behaviour.encode(), bindings.isStrict(shape));
        }
        boolean toldOfKeys = false;
        for (Shape shape : shapes) {
            try {
                Binding binding = bindings.find(shape).orElse(null);
                if (binding != null) {
                    inspect(binding, (level, text) -> listener.say(level, shape.entity(), text));
                    Direction direction = binding.direction();
                    direction
                            .divergence(binding.options(), feeders.getOrDefault(direction.source(), List.of()))
                            .ifPresent(warning -> listener.say(Level.WARNING, shape.entity(), warning));
                    if (!direction.target().isEmpty()) {
                        feeders.computeIfAbsent(direction.target(), unused -> new ArrayList<>())
                                .add(Direction.feeder(direction.source(), binding.options()));
                    }
                    String obstacle = binding.reactions().triggers().obstacle();
                    if (obstacle != null
                            && !toldOfKeys
                            && !binding.table().foreignKeys().isEmpty()) {
                        toldOfKeys = true;
                        listener.say(
                                Level.INFO,
                                shape.entity(),
                                "Foreign keys are checked row by row, so a cycle in the snapshot, or a statement that is valid only"
                                        + " as a whole, stops its entity. They could be put off, but " + obstacle
                                        + ".");
                    }
                }
            } catch (RefusalException | ConfigurationException amongTheOtherFindings) {
                session.rollback();
            }
        }
        session.rollback();
    }

    private static void inspect(Binding binding, BiConsumer<Level, String> findings) {
        TriggerPolicy policy = binding.reactions().triggers();
        policy.uncertainty().ifPresent(warning -> findings.accept(Level.WARNING, warning));
        Optional<UnfitException> unmet = policy.unmet();
        if (unmet.isPresent()) {
            boolean stops = binding.reactions().unmet() != null;
            findings.accept(
                    stops ? Level.ERROR : Level.WARNING,
                    (stops ? "It would stop: " : "Its rows may be changed a second time: ")
                            + unmet.get().advice());
            return;
        }
        List<Trigger> triggers = policy.triggers();
        for (Trigger trigger : triggers == null ? List.<Trigger>of() : triggers) {
            String subject = "The trigger or rule " + trigger.name() + " of "
                    + binding.table().id();
            if (policy.isToRun(trigger)) {
                findings.accept(Level.INFO, subject + " runs for the replicated rows.");
            } else if (trigger.runs()) {
                findings.accept(
                        Level.INFO,
                        subject + " does not run, since "
                                + (policy.ranAtSource(trigger)
                                        ? "the source's table has it too."
                                        : "targetTriggers is SUPPRESS."));
            } else {
                findings.accept(
                        Level.INFO,
                        subject
                                + (trigger.runsWhenSuspended()
                                        ? " is enabled for replicas, so it runs for the rows that are written with the foreign keys off."
                                        : " is disabled."));
            }
        }
    }
}
