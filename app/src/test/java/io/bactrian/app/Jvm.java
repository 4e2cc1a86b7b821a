package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A command in a process of its own, with the logging and the signals that users get. */
public final class Jvm implements AutoCloseable {
    private static final Pattern CONSOLE = Pattern.compile("http://127\\.0\\.0\\.1:\\d+/");

    private final Path out;
    private final Path err;
    private final Process process;

    /** The arguments up to the first that does not begin with a dash are the JVM's. */
    public Jvm(Path folder, Map<String, String> environment, String... arguments) throws IOException {
        this(folder, java(environment, arguments).directory(folder.toFile()));
    }

    /** What it prints is kept in {@code folder}. */
    public Jvm(Path folder, ProcessBuilder builder) throws IOException {
        out = Files.createTempFile(folder, "out", "");
        err = Files.createTempFile(folder, "err", "");
        process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    }

    public Jvm(Path folder, String... arguments) throws IOException {
        this(folder, Map.of(), arguments);
    }

    private static ProcessBuilder java(Map<String, String> environment, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC"));
        Stream.of(arguments).takeWhile(word -> word.startsWith("-")).forEach(command::add);
        command.add(Main.class.getName());
        Stream.of(arguments).dropWhile(word -> word.startsWith("-")).forEach(command::add);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        return builder;
    }

    /** Waits until it has said where it serves. */
    public String url() {
        Shop.eventually()
                .until(() -> !process.isAlive() || CONSOLE.matcher(said()).find());
        Matcher url = CONSOLE.matcher(said());
        assertThat(url.find()).as(said()).isTrue();
        return url.group();
    }

    public String said() {
        return read(out) + read(err);
    }

    public Outcome end() throws InterruptedException {
        assertThat(process.waitFor(4, TimeUnit.MINUTES)).as(said()).isTrue();
        return new Outcome(process.exitValue(), read(out), read(err));
    }

    /** Sends SIGTERM. */
    public Outcome terminate() throws InterruptedException {
        process.destroy();
        return end();
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }
}
