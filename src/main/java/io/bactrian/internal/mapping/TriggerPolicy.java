package io.bactrian.internal.mapping;

import io.bactrian.internal.options.EntityOptions.TargetTriggers;
import io.bactrian.spi.Reactions.Trigger;
import io.bactrian.spi.Table;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which of a target table's triggers are to run, by {@code targetTriggers}, and how its rows must be written for that.
 *
 * @param triggers those of the target's table; null if they cannot be listed
 * @param atSource the names of those of the source's table; null if they cannot be listed
 * @param obstacle why the table cannot be written with its triggers and foreign keys off; null if it can
 */
public record TriggerPolicy(
        Table table,
        TargetTriggers option,
        @Nullable List<Trigger> triggers,
        @Nullable List<String> atSource,
        @Nullable String obstacle) {

    /** Whether the source's table has a trigger of this name, whose work is in the log already. */
    public boolean ranAtSource(Trigger trigger) {
        return atSource != null && atSource.stream().anyMatch(trigger.name()::equalsIgnoreCase);
    }

    public boolean isToRun(Trigger trigger) {
        return trigger.runs() && !isToRest(trigger);
    }

    private boolean isToRest(Trigger trigger) {
        return option == TargetTriggers.SUPPRESS || (option == TargetTriggers.AUTO && ranAtSource(trigger));
    }

    /** Whether an ordinary write runs the right triggers. */
    public boolean allowsOrdinary() {
        return triggers == null
                ? option != TargetTriggers.SUPPRESS || !table.triggers()
                : triggers.stream().noneMatch(trigger -> trigger.runs() && isToRest(trigger));
    }

    /** Whether a suspended write is possible, and runs the right triggers. */
    public boolean allowsSuspended() {
        return obstacle == null
                && (triggers == null
                        ? allowsOrdinary()
                        : triggers.stream()
                                .noneMatch(
                                        trigger -> trigger.runsWhenSuspended() ? isToRest(trigger) : isToRun(trigger)));
    }

    /** Why neither way of writing runs the right triggers, if neither does. */
    public Optional<UnfitException> unmet() {
        if (allowsOrdinary() || allowsSuspended()) {
            return Optional.empty();
        }
        String unwanted = names(trigger -> trigger.runs() && isToRest(trigger));
        String stubborn = names(trigger -> trigger.runsWhenSuspended() && isToRest(trigger));
        String own = names(trigger -> isToRun(trigger) && !trigger.runsWhenSuspended());
        String why = option == TargetTriggers.SUPPRESS
                ? "targetTriggers is SUPPRESS, so the triggers of " + table.id() + " must not run"
                        + (unwanted.isEmpty() ? "" : " (" + unwanted + ")")
                : "the trigger(s) " + unwanted + " of " + table.id()
                        + " would run a second time, since the source's table has them too";
        String remedies = "Drop or disable them on the target, or set targetTriggers=FIRE to let them run";
        if (!stubborn.isEmpty()) {
            return Optional.of(new UnfitException(
                    why + ", and the target cannot switch " + stubborn + " off for one session", remedies));
        } else if (obstacle != null) {
            return Optional.of(new UnfitException(why + ", but " + obstacle, remedies));
        }
        return Optional.of(new UnfitException(
                why + ", but switching them off would also silence " + own + ", which only the target has",
                "Mark those with ALTER TABLE ... ENABLE ALWAYS TRIGGER, or set targetTriggers to FIRE or SUPPRESS"));
    }

    /** Why AUTO cannot tell whether a trigger runs a second time, with the remedy, if it cannot. */
    public Optional<String> uncertainty() {
        boolean here = triggers == null ? table.triggers() : triggers.stream().anyMatch(Trigger::runs);
        boolean there = atSource != null && !atSource.isEmpty();
        if (option != TargetTriggers.AUTO || !((atSource == null && here) || (triggers == null && there))) {
            return Optional.empty();
        }
        return Optional.of(
                "The triggers of the " + (triggers == null ? "target's" : "source's")
                        + " table cannot be listed, so one that both tables have would run a second time on "
                        + table.id()
                        + ". Set targetTriggers to FIRE or SUPPRESS. On MySQL and MariaDB, the TRIGGER privilege lets Bactrian list them.");
    }

    private String names(Predicate<Trigger> test) {
        return triggers == null
                ? ""
                : triggers.stream().filter(test).map(Trigger::name).distinct().collect(Collectors.joining(", "));
    }
}
