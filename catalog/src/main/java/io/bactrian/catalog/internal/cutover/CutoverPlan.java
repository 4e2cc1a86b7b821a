package io.bactrian.catalog.internal.cutover;

import io.bactrian.internal.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The statements that give a target what it lacks of the source's schema, and a list of what they do not carry. */
public final class CutoverPlan {
    /** In the order in which they run. */
    public enum Stage {
        /** Settings that the other statements rely on. */
        SESSION,
        INDEXES,
        COLUMNS,
        CHECKS,
        FOREIGN_KEYS,
        SEQUENCES
    }

    /**
     * Statements that belong together.
     *
     * @param cleanup removes what a failed one may have left; empty if it leaves nothing
     */
    public record Task(Stage stage, List<String> statements, List<String> cleanup) {}

    private final List<Task> tasks = new ArrayList<>();
    private final Set<String> omissions = new LinkedHashSet<>();

    void add(Stage stage, String... statements) {
        add(stage, List.of(statements), List.of());
    }

    void add(Stage stage, List<String> statements, List<String> cleanup) {
        tasks.add(new Task(stage, List.copyOf(statements), cleanup));
    }

    /** Lists something that is not carried. */
    void omit(String place, String what) {
        omissions.add(Values.oneLine(place + ": " + what));
    }

    /** The tasks up to a stage, in order. Empty if there is nothing to change. */
    public List<Task> tasks(Stage last) {
        List<Task> due = tasks.stream()
                .filter(task -> task.stage.compareTo(last) <= 0)
                .sorted(Comparator.comparing(Task::stage))
                .toList();
        return due.stream().allMatch(task -> task.stage == Stage.SESSION) ? List.of() : due;
    }

    /** One line for each thing that is not carried. */
    public List<String> omissions() {
        return List.copyOf(omissions);
    }
}
