package io.bactrian.bench;

import io.bactrian.testkit.Requirement;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Two PostgreSQL servers, and the programs that replicate between them. Nothing of it outlasts the JVM. */
final class Stage implements AutoCloseable {
    final Cluster source;
    final Cluster target;
    final Path folder;
    private final Path root;
    private final List<Child> children = new CopyOnWriteArrayList<>();
    private boolean closed;

    /** {@code root} is the project's folder, which is built. */
    Stage(Path root) throws IOException {
        this.root = root;
        this.source = new Cluster();
        this.target = new Cluster();
        this.folder = Files.createTempDirectory("bactrian-bench");
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Starts a main class of one of the project's modules, on that module's own class path. */
    Child launch(String module, String jar, String heap, String... arguments) {
        Path built = root.resolve(module).resolve("target");
        try {
            Child child = new Child(
                    folder,
                    built.resolve(jar) + File.pathSeparator + Files.readString(built.resolve("classpath.txt")),
                    heap,
                    arguments);
            children.add(child);
            return child;
        } catch (IOException e) {
            throw Requirement.missing("The module " + module + " is not packaged (" + e + "). Run mvn verify");
        }
    }

    Path write(String suffix, String text) {
        try {
            return Files.writeString(Files.createTempFile(folder, "settings", suffix), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void remove(Path tree) {
        try (Stream<Path> files = Files.walk(tree)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            children.forEach(Child::close);
            source.close();
            target.close();
            remove(folder);
        }
    }
}
