package io.bactrian.app.internal.cli;

import io.bactrian.camel.internal.route.PipelineEnds;
import io.bactrian.internal.pipeline.Removal;
import io.bactrian.internal.pipeline.entity.Limits;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "remove",
        description = "Lists, and with --yes drops, the slot, publication and state that a pipeline made. Never data.")
final class RemoveCommand implements Callable<Integer> {
    @Parameters(paramLabel = "ROUTE", arity = "1..*", description = "The route files, as for run.")
    private List<Path> files = List.of();

    @Option(names = "--yes", description = "Drops them. Refused while the pipeline runs or has a backlog.")
    private boolean yes;

    @Mixin
    private PropertiesOption properties = new PropertiesOption();

    @Override
    public Integer call() {
        try (Routes routes = properties.routes()) {
            for (PipelineEnds wiring : routes.wire(files)) {
                report(
                        wiring.name(),
                        new Removal(wiring.name(), wiring.origin(), wiring.target(), Limits.DEFAULT).run(yes));
            }
        }
        return 0;
    }

    private void report(String pipeline, List<String> found) {
        if (found.isEmpty()) {
            System.out.println("The pipeline " + pipeline + " has left nothing to remove.");
            return;
        }
        System.out.println(
                yes ? "Removed from the pipeline " + pipeline + ":" : "The pipeline " + pipeline + " has made:");
        found.forEach(item -> System.out.println("  " + item));
        System.out.println(
                yes
                        ? "The target's rows are as they were."
                        : "Nothing was removed. Add --yes to remove these; the target's rows stay.");
    }
}
