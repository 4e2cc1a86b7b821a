package io.bactrian.routes;

import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.TimeUnit;

/** Another process, whose output goes to a file in its working folder. */
final class Application implements AutoCloseable {
    static final List<String> JVM = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m");

    private final Process process;
    private final Path log;

    Application(ProcessBuilder builder) throws IOException {
        log = Files.createTempFile(builder.directory().toPath(), "output", ".log");
        process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    static Application java(Path folder, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(JVM);
        command.addAll(List.of(arguments));
        return new Application(new ProcessBuilder(command).directory(folder.toFile()));
    }

    /** A file that the build of an application in {@code runtimes/} has made. */
    static Path built(String application, String file) {
        return Path.of("target", "runtimes", application, "target", file).toAbsolutePath();
    }

    static void write(Properties properties, Path file) throws IOException {
        Files.createDirectories(file.getParent());
        try (Writer writer = Files.newBufferedWriter(file)) {
            properties.store(writer, null);
        }
    }

    boolean isAlive() {
        return process.isAlive();
    }

    String output() {
        return Resources.text(log);
    }

    void type(String line) throws IOException {
        process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
        process.getOutputStream().flush();
    }

    @Override
    public void close() throws InterruptedException {
        process.destroy();
        if (!process.waitFor(1, TimeUnit.MINUTES)) {
            process.destroyForcibly().waitFor();
            throw new AssertionError("It did not stop when it was asked to:\n" + output());
        }
    }
}
