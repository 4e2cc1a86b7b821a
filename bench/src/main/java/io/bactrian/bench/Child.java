package io.bactrian.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** A JVM that this program has started, with its output in a file. */
final class Child implements AutoCloseable {
    private final Process process;
    private final Path log;

    Child(Path folder, String classpath, String heap, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseParallelGC",
                "-Xmx" + heap));
        command.addAll(Pattern.compile("\\s+")
                .splitAsStream(System.getenv().getOrDefault("JAVA_OPTS", ""))
                .filter(word -> !word.isEmpty())
                .toList());
        command.addAll(List.of(arguments));
        try {
            this.log = Files.createTempFile(folder, "process", ".log");
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile());
            builder.environment().put("CLASSPATH", classpath);
            this.process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a short command, and fails with its output if it does. */
    static void call(Path folder, List<String> command) {
        try {
            Process process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command + " failed: " + output);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void freeze() {
        signal("STOP");
    }

    void thaw() {
        signal("CONT");
    }

    private void signal(String name) {
        call(Path.of("/"), List.of("sh", "-c", "kill -" + name + " " + process.pid()));
    }

    /** Waits for a condition, which cannot come once the process has ended. */
    void await(String what, Duration interval, BooleanSupplier condition) {
        Waiting.until(
                what,
                interval,
                () -> {
                    if (!process.isAlive()) {
                        throw new IllegalStateException("The process ended before " + what + ".\n" + logTail());
                    }
                    return condition.getAsBoolean();
                },
                this::logTail);
    }

    String logTail() {
        try {
            List<String> lines = Files.readAllLines(log, StandardCharsets.ISO_8859_1);
            return String.join("\n", lines.subList(Math.max(0, lines.size() - 40), lines.size()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ends it as {@code kill -9} does. */
    @Override
    public void close() {
        // After its end, onExit would wait for whichever process has its id by then.
        if (process.isAlive()) {
            process.destroyForcibly().onExit().join();
        }
    }
}
