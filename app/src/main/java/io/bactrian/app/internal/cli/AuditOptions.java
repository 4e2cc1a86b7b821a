package io.bactrian.app.internal.cli;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.route.PipelineEnds;
import io.bactrian.internal.audit.SourceReader;
import io.bactrian.internal.mapping.UnfitException;
import io.bactrian.internal.pipeline.StoredState;
import io.bactrian.sources.internal.capture.CaptureReader;
import io.bactrian.spi.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.camel.model.ModelCamelContext;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What verify and rehearse share: a route whose two ends they open, without running its pipeline. */
final class AuditOptions {
    @Parameters(paramLabel = "ROUTE", arity = "1..*", description = "The route files, as for run.")
    private List<Path> files = List.of();

    @Option(
            names = "--run-steps",
            description = "Sends the rows through the route even if a step calls another endpoint.")
    private boolean runSteps;

    @Mixin
    private PropertiesOption properties = new PropertiesOption();

    interface Audit {
        /** Returns whether all is well. */
        boolean run(PipelineEnds wiring, Session target, SourceReader source);
    }

    /** Audits each pipeline of the file, and returns the exit code. */
    int run(Audit audit) {
        try (Routes routes = properties.routes()) {
            List<PipelineEnds> wirings = routes.wire(files);
            if (!runSteps) {
                SideEffects.find((ModelCamelContext) routes.context()).ifPresent(step -> {
                    throw new ConfigurationException(
                            step
                                    + ", which would get every row of the source again. If that does no harm, add --run-steps.");
                });
            }
            boolean well = true;
            for (PipelineEnds wiring : wirings) {
                try (SourceReader source = new CaptureReader(wiring.source());
                        Session target = wiring.target().open()) {
                    wiring.options()
                            .validate(
                                    Stream.concat(source.tables().stream(), source.refused().keySet().stream())
                                            .toList(),
                                    StoredState.read(wiring.name(), target.state(wiring.name()), wiring.options())
                                            .entities()
                                            .keySet());
                    well &= audit.run(wiring, target, source);
                } catch (UnfitException e) {
                    throw new ConfigurationException(
                            "Cannot follow the route of " + wiring.name() + ": " + e.getMessage(), e);
                }
            }
            return well ? 0 : Cli.FAILURE;
        }
    }
}
