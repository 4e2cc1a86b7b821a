package io.bactrian.app.internal.cli;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.camel.internal.route.PipelineEnds;
import io.bactrian.internal.Values;
import io.bactrian.internal.audit.Forecast;
import io.bactrian.internal.audit.Rehearsal;
import io.bactrian.internal.audit.SourceReader;
import io.bactrian.spi.Session;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "rehearse",
        description =
                "Says, per entity, what each strategy would overwrite, skip or stop on. Writes nothing. Exits with 1 if an entity would stop.")
final class RehearseCommand implements Callable<Integer> {
    @Mixin
    private AuditOptions audit = new AuditOptions();

    @Override
    public Integer call() {
        return audit.run(RehearseCommand::rehearse);
    }

    private static boolean rehearse(PipelineEnds wiring, Session target, SourceReader source) {
        Rehearsal rehearsal = new Rehearsal(wiring.name(), target, wiring.options(), source);
        List<Forecast> forecasts;
        try (ProgressBar bar = new ProgressBar()) {
            forecasts = rehearsal.run(bar);
        }
        System.out.println(wiring.name() + ": what a snapshot would meet now. Nothing was written."
                + (rehearsal.hasRun() ? " The pipeline has run, so the rows that it wrote count as duplicates." : ""));
        forecasts.forEach(RehearseCommand::print);
        return forecasts.stream().noneMatch(forecast -> forecast.obstacles(forecast.strategy()) > 0);
    }

    private static void print(Forecast forecast) {
        System.out.println("\n" + Values.oneLine(forecast.entity() + " -> " + forecast.table()) + ": " + forecast.rows()
                + " row(s), " + forecast.inserted() + " of them new");
        if (forecast.note() != null) {
            System.out.println("  " + Values.oneLine(forecast.note()));
        }
        if (forecast.inserted() == forecast.rows()) {
            return;
        }
        list(forecast.different(), "duplicate key(s) with other values");
        list(forecast.identical(), "duplicate key(s) with the same values");
        list(forecast.otherIndex(), "collision(s) on another unique index");
        list(forecast.refused(), "row(s) that no strategy can write");
        for (InsertConflictStrategy strategy : InsertConflictStrategy.values()) {
            System.out.printf(
                    "  %-6s would %s%s%n",
                    strategy, outcome(forecast, strategy), strategy == forecast.strategy() ? "  <- in force" : "");
        }
    }

    private static void list(Forecast.Rows rows, String what) {
        if (rows.count() > 0) {
            System.out.println("  " + rows.count() + " " + what + ": " + String.join(", ", rows.examples())
                    + (rows.count() > rows.examples().size() ? ", ..." : ""));
        }
    }

    private static String outcome(Forecast forecast, InsertConflictStrategy strategy) {
        if (forecast.obstacles(strategy) > 0) {
            return "stop, on the first of " + forecast.obstacles(strategy) + " row(s)";
        }
        return strategy == InsertConflictStrategy.SKIP
                ? "skip " + (forecast.duplicates() + forecast.otherIndex().count()) + " row(s)"
                : "overwrite " + forecast.duplicates() + " row(s), changing "
                        + forecast.different().count();
    }
}
