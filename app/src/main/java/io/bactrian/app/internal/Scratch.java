package io.bactrian.app.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary folder, which goes with all that it holds. */
public record Scratch(Path folder) implements AutoCloseable {
    public static Scratch create(String prefix) throws IOException {
        return new Scratch(Files.createTempDirectory(prefix).toAbsolutePath());
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
