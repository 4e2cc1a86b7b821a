package io.bactrian.app.internal.cli;

import io.bactrian.app.internal.jars.Artifact;
import io.bactrian.app.internal.jars.Extensions;
import io.bactrian.app.internal.jars.Fetcher;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "add", description = "Fetches a component, a connector or a driver with its dependencies. Needs Maven.")
final class AddCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "NAME",
            arity = "1..*",
            description = "A Camel component, data format or language (aws2-s3, debezium-oracle, csv), a driver"
                    + " (jdbc:sqlserver), or GROUP:ARTIFACT:VERSION.")
    private List<String> names = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Artifact> artifacts = names.stream()
                .flatMap(name -> Extensions.named(name).stream())
                .distinct()
                .toList();
        artifacts.forEach(artifact -> System.err.println("Fetching " + artifact));
        List<Path> added = Fetcher.fetch(artifacts, Extensions.folder());
        System.out.println(
                added.isEmpty() ? "All of it is installed already." : "Added to " + Extensions.folder() + ":");
        added.forEach(jar -> System.out.println("  " + jar.getFileName()));
        return 0;
    }
}
