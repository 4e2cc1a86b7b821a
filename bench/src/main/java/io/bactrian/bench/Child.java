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
final class Child implements Replicator {
    /** What Bactrian's launcher gives the JVM. The peers get the same. */
    static final List<String> TUNING = List.of(
            "-XX:+UseParallelGC",
            "-XX:FreqInlineSize=100",
            "-XX:InlineSmallCode=1000",
            "-XX:MaxInlineLevel=8",
            "-XX:+UseTransparentHugePages");

    private final Process process;
    private final Path log;

    Child(Path folder, String classpath, String heap, String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(tool("java"), "-XX:+IgnoreUnrecognizedVMOptions", "-Xmx" + heap));
        command.addAll(TUNING);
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

    private static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** Runs a short command and returns its output, or fails with it. */
    static String call(Path folder, List<String> command) {
        try {
            Process process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command + " failed: " + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void freeze() {
        signal("STOP");
    }

    @Override
    public void thaw() {
        signal("CONT");
    }

    private void signal(String name) {
        call(Path.of("/"), List.of("sh", "-c", "kill -" + name + " " + process.pid()));
    }

    @Override
    public double cpuSeconds() {
        return CpuSeconds.of(process.toHandle());
    }

    @Override
    public double heap() {
        String histogram = call(Path.of("/"), List.of(tool("jcmd"), Long.toString(process.pid()), "GC.class_histogram"))
                .strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) / 1e6;
    }

    @Override
    public void await(String what, Duration interval, BooleanSupplier condition) {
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
