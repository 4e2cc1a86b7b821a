package io.bactrian.app.internal.cli;

import io.bactrian.camel.internal.route.PipelineEnds;
import io.bactrian.camel.internal.route.TargetStep;
import io.bactrian.internal.Values;
import io.bactrian.internal.source.Feeder;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.spi.Notification.Level;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.camel.model.ModelCamelContext;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "Says what would not work as configured, and what the snapshot will lock. Writes nothing."
                + " Exits with 1 on an error or a warning.")
final class CheckCommand implements Callable<Integer> {
    @Parameters(paramLabel = "ROUTE", arity = "1..*", description = "The route files, as for run.")
    private List<Path> files = List.of();

    @Mixin
    private PropertiesOption properties = new PropertiesOption();

    @Override
    public Integer call() {
        Logging.level("warn");
        try (Routes routes = properties.routes()) {
            routes.startDormant(files);
            List<PipelineEnds> wirings = routes.pipelines().wirings();
            List<TargetStep> targets = routes.pipelines().stepsWithoutSource();
            if (wirings.isEmpty() && targets.isEmpty()) {
                throw Routes.noPipeline(files);
            }
            boolean steps = SideEffects.mayReshape((ModelCamelContext) routes.context());
            boolean well = true;
            Map<String, List<Feeder>> feeders = new HashMap<>();
            SharedTables shared = new SharedTables();
            for (PipelineEnds wiring : wirings) {
                well &= report(wiring, Checkup.of(wiring, steps, feeders, shared));
            }
            for (TargetStep target : targets) {
                List<Finding> findings = target.check();
                print("Target of " + target.routeId() + ", \"" + target.target().name() + "\"", findings);
                well &= sumUp(target.routeId() + ": no change source", findings);
            }
            return well ? 0 : Cli.FAILURE;
        }
    }

    private static boolean report(PipelineEnds wiring, Checkup checkup) {
        print("Source of " + wiring.name(), checkup.source());
        print("Target of " + wiring.name() + ", \"" + wiring.target().name() + "\"", checkup.target());
        return sumUp(
                wiring.name() + ": " + checkup.entities() + " table(s)",
                Stream.concat(checkup.source().stream(), checkup.target().stream())
                        .toList());
    }

    /** Tells whether all is well. */
    private static boolean sumUp(String subject, List<Finding> all) {
        long errors = all.stream().filter(Finding::isError).count();
        long warnings =
                all.stream().filter(finding -> finding.level() == Level.WARNING).count();
        System.out.println(Values.oneLine(subject) + ", " + errors + " error(s), " + warnings
                + " warning(s). Nothing was written.");
        return errors + warnings == 0;
    }

    private static void print(String side, List<Finding> findings) {
        System.out.println(Secrets.hide(Values.oneLine(side)));
        findings.stream()
                .sorted(Comparator.comparing(Finding::level).reversed())
                .forEach(finding -> System.out.printf(
                        "  %-7s  %s%n",
                        finding.level(),
                        Secrets.hide(Values.oneLine(
                                (finding.entity() == null ? "" : finding.entity() + ": ") + finding.text()))));
        System.out.println(findings.isEmpty() ? "  No finding.\n" : "");
    }
}
