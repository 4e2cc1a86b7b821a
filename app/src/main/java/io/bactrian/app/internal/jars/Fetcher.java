package io.bactrian.app.internal.jars;

import io.bactrian.ConfigurationException;
import io.bactrian.app.internal.Scratch;
import io.bactrian.spi.OutageException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Fetches artifacts with the user's own Maven, so that its mirrors, proxies and logins apply. */
public final class Fetcher {
    private static final String COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";
    private static final String POM = """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>io.bactrian</groupId>
              <artifactId>extensions</artifactId>
              <version>1</version>
              <dependencies>%s</dependencies>
            </project>
            """;
    private static final String DEPENDENCY =
            "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>%s</dependency>";

    private static final String EXCLUSION = "<exclusion><groupId>%s</groupId><artifactId>*</artifactId></exclusion>";

    /**
     * The groups that an artifact lists and Bactrian does not use. For Debezium's Oracle connector: buffers outside the heap,
     * of which Ehcache asks for JAXB by a range that may not resolve, and an XML parser that would take the place of the JDK's.
     * For RavenDB: an old Jetty.
     */
    private static final Map<String, List<String>> UNUSED = Map.of(
            "camel-debezium-oracle",
            List.of("org.infinispan", "org.ehcache", "org.glassfish.jaxb", "com.oracle.database.xml"),
            "ravendb",
            List.of("org.eclipse.jetty.websocket"));

    private Fetcher() {}

    /** Puts the artifacts and their dependencies in a folder, but for those that are on the class path. Returns the new files. */
    public static List<Path> fetch(List<Artifact> artifacts, Path folder) throws IOException, InterruptedException {
        requireWritable(folder);
        try (Scratch scratch = Scratch.create("bactrian-add")) {
            Path jars = Files.createDirectory(scratch.folder().resolve("jars"));
            download(artifacts, scratch.folder(), jars);
            List<Path> added = new ArrayList<>();
            try (Stream<Path> files = Files.list(jars)) {
                for (Path jar : files.filter(file -> file.toString().endsWith(".jar"))
                        .sorted()
                        .toList()) {
                    Path place = folder.resolve(jar.getFileName());
                    if (!Files.exists(place) && !isPresent(jar)) {
                        // Half a jar must not be on the class path of a process that starts meanwhile.
                        Path part = Files.copy(jar, Path.of(place + ".part"), StandardCopyOption.REPLACE_EXISTING);
                        added.add(Files.move(part, place));
                    }
                }
            }
            return added;
        }
    }

    private static void requireWritable(Path folder) {
        String refusal =
                "Cannot write to " + folder + ". Run this as its owner, or set BACTRIAN_EXT to another folder.";
        try {
            if (!Files.isWritable(Files.createDirectories(folder))) {
                throw new ConfigurationException(refusal);
            }
        } catch (IOException e) {
            throw new ConfigurationException(refusal, e);
        }
    }

    private static void download(List<Artifact> artifacts, Path work, Path jars)
            throws IOException, InterruptedException {
        String dependencies = artifacts.stream()
                .map(artifact -> DEPENDENCY.formatted(
                        artifact.group(),
                        artifact.name(),
                        artifact.version(),
                        UNUSED.getOrDefault(artifact.name(), List.of()).stream()
                                .map(group -> EXCLUSION.formatted(group))
                                .collect(Collectors.joining("", "<exclusions>", "</exclusions>"))))
                .collect(Collectors.joining());
        Files.writeString(work.resolve("pom.xml"), POM.formatted(dependencies));
        ProcessBuilder builder = new ProcessBuilder(
                        "mvn",
                        "-B",
                        "-q",
                        COPY,
                        "-DincludeScope=runtime",
                        "-Dmdep.prependGroupId",
                        "-DoutputDirectory=" + jars)
                .directory(work.toFile())
                .redirectErrorStream(true);
        String names = artifacts.stream().map(Artifact::toString).collect(Collectors.joining(", "));
        Process maven;
        try {
            maven = builder.start();
        } catch (IOException e) {
            throw new ConfigurationException(
                    "Cannot fetch " + names + ": Maven is not on the PATH. Install it, or run this"
                            + " on a machine that has it and copy the jars.",
                    e);
        }
        maven.getOutputStream().close();
        String said = new String(maven.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (maven.waitFor() != 0) {
            String cause = said.lines()
                    .filter(line -> line.contains("ERROR"))
                    .findFirst()
                    .orElse(said)
                    .replaceAll("\\e\\[[\\d;]*m|\\[ERROR] | -> \\[Help \\d]", "")
                    .strip();
            throw new OutageException(
                    "Cannot fetch " + names + ". Maven says: " + cause
                            + "\nCheck the name and the version, and that Maven reaches its repository. Nothing was added.",
                    null);
        }
    }

    /** Judged by its classes, since another version of a library, or the same under another name, must not come twice. */
    private static boolean isPresent(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            List<String> classes = zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name ->
                            name.endsWith(".class") && !name.endsWith("-info.class") && !name.startsWith("META-INF/"))
                    .toList();
            ClassLoader loader = Fetcher.class.getClassLoader();
            return 2
                            * classes.stream()
                                    .filter(name -> loader.getResource(name) != null)
                                    .count()
                    > classes.size();
        }
    }
}
