package io.bactrian.app.internal.cli;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.route.PipelineEnds;
import io.bactrian.internal.audit.Repair;
import io.bactrian.internal.audit.SourceReader;
import io.bactrian.internal.audit.Verification;
import io.bactrian.spi.Session;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description =
                "Compares source and target through the route's steps, and gives each difference its reason. Exits with 1 if one is unexplained.")
final class VerifyCommand implements Callable<Integer> {
    @Mixin
    private AuditOptions audit = new AuditOptions();

    @Option(names = "--repair", description = "Writes the source's row where nothing explains the difference.")
    private boolean repair;

    @Option(names = "--delete", description = "With --repair, also removes unexplained rows that only the target has.")
    private boolean delete;

    @Option(names = "--json", description = "Prints every difference, as JSON.")
    private boolean json;

    @Override
    public Integer call() {
        if (delete && !repair) {
            throw new ConfigurationException("--delete needs --repair.");
        }
        try (VerifyReport report = new VerifyReport(json)) {
            return audit.run((wiring, target, source) -> verify(wiring, target, source, report));
        }
    }

    private boolean verify(PipelineEnds wiring, Session target, SourceReader source, VerifyReport report) {
        try (Verification verification = new Verification(wiring.name(), target, wiring.options(), source)) {
            long rows;
            try (ProgressBar bar = new ProgressBar()) {
                rows = verification.run(bar);
            }
            long unexplained = report.differences(wiring.name(), rows, verification);
            Repair.Outcome outcome = repair && unexplained > 0
                    ? verification.repair(wiring.target().name(), delete)
                    : new Repair.Outcome(0, unexplained);
            report.outcome(verification.notes(), outcome, repair);
            return outcome.left() == 0;
        }
    }
}
