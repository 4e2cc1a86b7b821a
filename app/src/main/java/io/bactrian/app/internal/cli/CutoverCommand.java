package io.bactrian.app.internal.cli;

import io.bactrian.Shape;
import io.bactrian.camel.internal.route.PipelineEnds;
import io.bactrian.catalog.internal.cutover.CutoverPlan;
import io.bactrian.catalog.internal.cutover.CutoverPlan.Stage;
import io.bactrian.catalog.internal.cutover.CutoverPlan.Task;
import io.bactrian.catalog.internal.cutover.CutoverPlanner;
import io.bactrian.catalog.internal.cutover.JdbcSchema;
import io.bactrian.catalog.internal.cutover.SchemaDatabase;
import io.bactrian.catalog.internal.cutover.SchemaOwner;
import io.bactrian.internal.Values;
import io.bactrian.internal.audit.SourceReader;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Everything that it prints on standard output is SQL or a comment, so that the plan can be saved and run by hand. */
@Command(
        name = "cutover",
        description =
                "Gives the target the source's indexes, defaults, constraints and sequence values, and lists what it cannot."
                        + " Prints the plan as SQL, and changes nothing without --yes. Run it beside the pipeline.")
final class CutoverCommand implements Callable<Integer> {
    @Mixin
    private AuditOptions audit = new AuditOptions();

    @Option(
            names = "--yes",
            description =
                    "Waits until the target has caught up, verifies it, and runs the plan. Stop writing to the source first.")
    private boolean yes;

    @Option(
            names = "--indexes",
            description =
                    "Only the indexes, which can be built while the source is still in use. That shortens the downtime.")
    private boolean indexesOnly;

    private final PrintStream out = System.out;

    @Override
    public Integer call() {
        Logging.level("warn");
        return audit.run(this::cutOver);
    }

    private boolean cutOver(PipelineEnds ends, Session session, SourceReader reader) {
        if (!(ends.source().connector() instanceof SchemaOwner owner)) {
            throw JdbcSchema.unsupported("the source of " + ends.name());
        }
        ends.targetSchema().openSchema().close(); // refuses another kind of target before any waiting
        try (CutoverGate gate = new CutoverGate(ends, session, reader, this::comment)) {
            if (!yes) {
                return preview(ends, session, reader.tables(), owner, gate);
            }
            gate.awaitSnapshot();
            if (!indexesOnly) {
                gate.awaitCaughtUp();
                gate.verify();
            }
            boolean complete = apply(ends, session, reader.tables(), owner);
            if (!indexesOnly) {
                gate.requireQuiet();
            }
            if (complete) {
                comment(
                        indexesOnly
                                ? "The indexes of " + ends.name() + " are built."
                                : "The target of " + ends.name()
                                        + " is ready. Point the application at it, stop the pipeline,"
                                        + " and run bactrian remove.");
            }
            return complete;
        }
    }

    private boolean preview(
            PipelineEnds ends, Session session, List<Shape> tables, SchemaOwner owner, CutoverGate gate) {
        try (SchemaDatabase source = owner.openSchema();
                SchemaDatabase target = ends.targetSchema().openSchema()) {
            CutoverPlan plan = CutoverPlanner.plan(source, tables, target, session, ends.options());
            comment("The plan for " + ends.name() + ". Nothing was changed: add --yes to run it.");
            tasks(plan).forEach(task -> task.statements().forEach(this::print));
            report(plan);
        }
        gate.requireRunning();
        return true;
    }

    /** A statement that fails does not hold up the others, so that one run shows all that is wrong. */
    private boolean apply(PipelineEnds ends, Session session, List<Shape> tables, SchemaOwner owner) {
        List<String> failures = new ArrayList<>();
        try (SchemaDatabase source = owner.openSchema();
                SchemaDatabase target = ends.targetSchema().openSchema()) {
            CutoverPlan plan = CutoverPlanner.plan(source, tables, target, session, ends.options());
            for (Task task : tasks(plan)) {
                try {
                    task.statements().forEach(statement -> run(target, statement));
                } catch (RefusalException e) {
                    comment("FAILED: " + e.getMessage());
                    failures.add(String.valueOf(e.getMessage()));
                    cleanUp(target, task);
                }
            }
            report(plan);
        }
        if (!failures.isEmpty()) {
            System.err.println("The cutover of " + ends.name() + " is not complete: " + failures.size()
                    + " statement(s) failed, and the others have taken effect. Remove the causes, and run it again.");
            failures.forEach(failure -> System.err.println("  " + Secrets.hide(Values.oneLine(failure))));
        }
        return failures.isEmpty();
    }

    private void cleanUp(SchemaDatabase target, Task task) {
        try {
            task.cleanup().forEach(statement -> run(target, statement));
        } catch (RefusalException e) {
            comment("FAILED: " + e.getMessage());
        }
    }

    private List<Task> tasks(CutoverPlan plan) {
        List<Task> tasks = plan.tasks(indexesOnly ? Stage.INDEXES : Stage.SEQUENCES);
        if (tasks.isEmpty()) {
            comment("The target lacks nothing that can be carried.");
        }
        return tasks;
    }

    private void run(SchemaDatabase target, String statement) {
        print(statement);
        target.execute(statement);
    }

    private void print(String statement) {
        out.println(statement + ";");
    }

    private void report(CutoverPlan plan) {
        if (!indexesOnly) {
            comment("Not carried:");
            plan.omissions().forEach(omission -> comment("  " + omission));
            comment("  Users, privileges and comments, and what the source's user is not allowed to see.");
        }
    }

    private void comment(String text) {
        out.println("-- " + Secrets.hide(Values.oneLine(text)));
    }
}
