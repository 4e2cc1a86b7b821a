package io.bactrian.app.internal.jars;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.options.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.ExtendedCamelContext;
import org.apache.camel.NoSuchLanguageException;
import org.apache.camel.spi.ComponentResolver;
import org.apache.camel.spi.DataFormatResolver;
import org.apache.camel.spi.LanguageResolver;
import org.apache.camel.support.PluginHelper;
import org.jspecify.annotations.Nullable;

/** The jars that a route may need and the command line does not carry: which they are, and where they go. */
public final class Extensions {
    /** The connectors that do not bring their driver. */
    private static final Map<String, String> DRIVERS = Map.of("camel-debezium-db2", "jdbc:db2");

    /** The clients of the targets that have no Camel component. */
    private static final Map<String, Artifact> CLIENTS = Map.of(
            "aerospike", new Artifact("com.aerospike", "aerospike-client-jdk8", "9.2.0"),
            "ravendb", new Artifact("net.ravendb", "ravendb", "6.0.2"));

    private Extensions() {}

    /** The launcher sets the variable, and puts the folder's jars on the class path. */
    public static Path folder() {
        return Path.of(Objects.requireNonNullElse(System.getenv("BACTRIAN_EXT"), "ext"))
                .toAbsolutePath()
                .normalize();
    }

    /** The sentence that tells how to get an artifact. */
    public static String remedy(Artifact artifact) {
        return "Run 'bactrian add "
                + withDriver(artifact).stream().map(Artifact::toString).collect(Collectors.joining(" "))
                + "', or put that and its dependencies in " + folder() + ".";
    }

    /** What a name stands for: coordinates, the beginning of a JDBC URL, or a component, data format or language. */
    public static List<Artifact> named(String name) {
        String plain =
                name.strip().replaceFirst("^bactrian:|^camel-(?=[^:]*$)", "").replaceFirst(":$", "");
        return Drivers.forUrl(plain)
                .or(() -> Optional.ofNullable(CLIENTS.get(plain)))
                .or(() -> plain.startsWith("jdbc:") ? Optional.empty() : Artifact.parse(plain))
                .or(() -> Stream.of(CamelPart.values())
                        .flatMap(part -> part.artifact(plain).stream())
                        .findFirst())
                .map(Extensions::withDriver)
                .orElseThrow(() -> {
                    List<String> known = new ArrayList<>(Drivers.urls());
                    known.addAll(CLIENTS.keySet());
                    Stream.of(CamelPart.values()).forEach(part -> known.addAll(part.names()));
                    return new ConfigurationException("Cannot add " + name + ": no component or driver has that name."
                            + Spelling.suggestion(plain, known) + " For any other jar, give GROUP:ARTIFACT:VERSION.");
                });
    }

    private static List<Artifact> withDriver(Artifact artifact) {
        return Stream.concat(Stream.of(artifact), Drivers.forUrl(DRIVERS.getOrDefault(artifact.name(), "")).stream())
                .toList();
    }

    /** Makes a context name the artifact whenever it lacks a part that Camel has. */
    public static void explainAbsences(CamelContext context) {
        ExtendedCamelContext plugins = context.getCamelContextExtension();
        ComponentResolver components = PluginHelper.getComponentResolver(context);
        DataFormatResolver formats = PluginHelper.getDataFormatResolver(context);
        LanguageResolver languages = PluginHelper.getLanguageResolver(context);
        plugins.addContextPlugin(
                ComponentResolver.class,
                (name, camel) -> present(components.resolveComponent(name, camel), CamelPart.COMPONENT, name));
        plugins.addContextPlugin(
                DataFormatResolver.class,
                (name, camel) -> present(formats.createDataFormat(name, camel), CamelPart.DATA_FORMAT, name));
        plugins.addContextPlugin(LanguageResolver.class, (name, camel) -> {
            try {
                return languages.resolveLanguage(name, camel);
            } catch (NoSuchLanguageException e) {
                refuse(CamelPart.LANGUAGE, name);
                throw e;
            }
        });
    }

    private static <T> @Nullable T present(@Nullable T found, CamelPart part, String name) {
        if (found == null) {
            refuse(part, name);
        }
        return found;
    }

    private static void refuse(CamelPart part, String name) {
        part.artifact(name).ifPresent(artifact -> {
            throw new Absent("The route needs the "
                    + part.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " " + name + ", which is not installed. "
                    + remedy(artifact));
        });
    }

    /** Says more than any exception that wraps it. */
    public static final class Absent extends ConfigurationException {
        private static final long serialVersionUID = 1L;

        Absent(String message) {
            super(message);
        }
    }
}
