package io.bactrian.app.internal.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option of every command that loads routes. */
final class PropertiesOption {
    @Option(names = "--properties", paramLabel = "FILE", description = "Values for the {{placeholders}} of the routes.")
    private List<Path> files = new ArrayList<>();

    Routes routes() {
        return new Routes(files);
    }
}
