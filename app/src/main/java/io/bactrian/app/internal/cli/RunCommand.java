package io.bactrian.app.internal.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Runs YAML, XML or Java routes, with REST and the console, until it is stopped.")
final class RunCommand implements Callable<Integer> {
    @Parameters(paramLabel = "ROUTE", arity = "1..*", description = "A YAML, XML or Java route file.")
    private List<Path> files = new ArrayList<>();

    @Mixin
    private ApiOptions api = new ApiOptions();

    @Mixin
    private PropertiesOption properties = new PropertiesOption();

    @Override
    public Integer call() throws InterruptedException {
        Logger log = LoggerFactory.getLogger(RunCommand.class);
        try (Termination termination = new Termination(true)) {
            try (Routes routes = properties.routes()) {
                api.applyTo(routes);
                routes.start(files);
                termination.await();
                log.info("Stopping.");
            }
            log.info("Stopped.");
        }
        return 0;
    }
}
