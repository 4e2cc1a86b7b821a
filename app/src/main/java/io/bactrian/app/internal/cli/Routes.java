package io.bactrian.app.internal.cli;

import io.bactrian.ConfigurationException;
import io.bactrian.app.internal.api.ApiSettings;
import io.bactrian.app.internal.jars.CamelPart;
import io.bactrian.app.internal.jars.Extensions;
import io.bactrian.camel.internal.endpoints.StockEndpoints;
import io.bactrian.camel.internal.endpoints.TargetOptionNames;
import io.bactrian.camel.internal.route.PipelineEnds;
import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.internal.options.Spelling;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.NoSuchEndpointException;
import org.apache.camel.PropertyBindingException;
import org.apache.camel.ResolveEndpointFailedException;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.PluginHelper;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;

/** Route files in a Camel context of their own. Whatever keeps them from starting is a {@link ConfigurationException}. */
final class Routes implements AutoCloseable {
    private static final Pattern JAVAC =
            Pattern.compile("\\.java:(\\d+): error: (.*)(?:\\R.*\\R.*\\R *symbol: *(.*))?");
    private static final Pattern OPTION = Pattern.compile("[?&]([\\w.]+)=");
    private static final Pattern UNSET = Pattern.compile("Property with key \\[(.*?)] (?:not found|returned null)");

    private final DefaultCamelContext context = new DefaultCamelContext();
    private final Properties overrides = new Properties();

    /** {@code properties}: files with the values of placeholders; a later one overrides an earlier one. */
    Routes(List<Path> properties) {
        Properties values = new Properties();
        for (Path file : properties) {
            try {
                values.load(new StringReader(RouteFile.read(file).text()));
            } catch (IOException | IllegalArgumentException e) {
                throw new ConfigurationException("Cannot read " + file + ": " + e.getMessage(), e);
            }
        }
        context.getCamelContextExtension().setName("bactrian");
        context.getPropertiesComponent().setInitialProperties(values);
        context.getPropertiesComponent().setOverrideProperties(overrides);
        context.getShutdownStrategy().setTimeout(20);
        context.setLoadHealthChecks(true);
        Extensions.explainAbsences(context);
    }

    CamelContext context() {
        return context;
    }

    Pipelines pipelines() {
        return Pipelines.of(context);
    }

    /** Sets a property, whatever the files, the system properties and the environment say. */
    void override(String name, Object value) {
        overrides.setProperty(name, value.toString());
    }

    void start(List<Path> paths) {
        List<RouteFile> files =
                paths.stream().map(RouteFile::read).map(this::review).toList();
        // Every file's beans come first, so that the order of the files does not matter.
        files.forEach(file ->
                attempt(file, () -> PluginHelper.getRoutesLoader(context).preParseRoute(file.resource(), false)));
        files.forEach(file ->
                attempt(file, () -> PluginHelper.getRoutesLoader(context).loadRoutes(file.resource())));
        String names = names(paths);
        if (context.getRouteDefinitions().isEmpty()) {
            throw new ConfigurationException("There is no route in " + names + ".");
        }
        try {
            context.start();
        } catch (RuntimeException e) {
            throw files.stream()
                    .flatMap(file -> unsetPlaceholder(file, e).stream())
                    .findFirst()
                    .orElseGet(() -> explain("Cannot start " + names, e));
        }
    }

    /** Wires the pipelines and starts their steps, but runs none of them, and no API. */
    void startDormant(List<Path> paths) {
        override(ApiSettings.ENABLED, false);
        pipelines().keepDormant();
        context.addRoutePolicyFactory((camel, id, definition) -> new OnlyPipelines());
        start(paths);
    }

    /** As {@link #startDormant}, for a command that needs a pipeline. */
    List<PipelineEnds> wire(List<Path> paths) {
        startDormant(paths);
        if (pipelines().wirings().isEmpty()) {
            throw noPipeline(paths);
        }
        return pipelines().wirings();
    }

    static ConfigurationException noPipeline(List<Path> paths) {
        return new ConfigurationException(
                "There is no pipeline in " + names(paths) + ": no route begins with bactrian:."
                        + " Put it in front of the source and the target, as in bactrian:debezium-postgres:shop and"
                        + " bactrian:jdbc:warehouse.");
    }

    private static String names(List<Path> paths) {
        return paths.stream().map(Path::toString).collect(Collectors.joining(", "));
    }

    private RouteFile review(RouteFile file) {
        if (file.isXml()) {
            return new XmlReview(file, context).run();
        } else if (!file.isJava()) {
            return new YamlReview(file, context).run();
        } else if (ModuleLayer.boot().findModule("jdk.compiler").isEmpty()) {
            throw new ConfigurationException("Cannot load " + file.path()
                    + ": this Java has no compiler. Set JAVA_HOME to a JDK, or write the route in YAML.");
        }
        return file;
    }

    private void attempt(RouteFile file, Loading loading) {
        try {
            loading.run();
        } catch (Exception e) {
            throw Causes.first(e, MarkedYamlEngineException.class)
                    .map(marked -> YamlReview.explain(file, marked))
                    .or(() -> compilerError(file, e))
                    .or(() -> unsetPlaceholder(file, e))
                    .orElseGet(() -> explain("Cannot load " + file.path(), e));
        }
    }

    /** The first of the compiler's errors, without the line that it quotes, which may hold a password. */
    private static Optional<ConfigurationException> compilerError(RouteFile file, Exception failure) {
        Matcher error = JAVAC.matcher(Causes.root(failure));
        if (!file.isJava() || !error.find()) {
            return Optional.empty();
        }
        String symbol = error.group(3) == null ? "" : " " + error.group(3);
        return Optional.of(file.mistake(Integer.parseInt(error.group(1)), error.group(2) + symbol + "."));
    }

    /** Camel's own message quotes the whole URI, and takes what follows two braces in a password for a name. */
    private static Optional<ConfigurationException> unsetPlaceholder(RouteFile file, Exception failure) {
        Matcher unset = UNSET.matcher(Causes.root(failure));
        if (!unset.find()) {
            return Optional.empty();
        }
        String placeholder = "{{" + unset.group(1) + "}}";
        return file.lineWith(line -> line.contains(placeholder))
                .map(line ->
                        file.mistake(line, placeholder + " has no value. Give it one in a file, with --properties."))
                .or(
                        () -> file.lineWith(line -> line.lastIndexOf("{{") > line.lastIndexOf("}}"))
                                .map(
                                        line -> file.mistake(
                                                line,
                                                "{{ begins a placeholder, which nothing ends. Camel takes no value that holds it as text.")));
    }

    private ConfigurationException explain(String action, Exception failure) {
        String cause = Causes.first(failure, ResolveEndpointFailedException.class)
                .flatMap(this::forgottenPrefix)
                .or(() -> Causes.first(failure, PropertyBindingException.class).map(Routes::describe))
                .or(() -> Causes.first(failure, NoSuchEndpointException.class).map(Routes::describe))
                .orElseGet(() -> Causes.root(failure));
        return Causes.first(failure, Extensions.Absent.class)
                .map(ConfigurationException.class::cast)
                .or(() -> Causes.first(failure, ConfigurationException.class))
                .orElseGet(() -> new ConfigurationException(
                        action + ": " + cause.lines().limit(12).collect(Collectors.joining("\n"))));
    }

    /** Camel calls Bactrian's options unknown, and quotes the whole URI. */
    private Optional<String> forgottenPrefix(ResolveEndpointFailedException failure) {
        String uri = String.valueOf(failure.getUri());
        String scheme = uri.replaceFirst("(?s):.*", "");
        return OPTION.matcher(uri)
                .results()
                .map(found -> found.group(1))
                .filter(option -> !scheme.equals("bactrian")
                        && !StockEndpoints.optionsOf(context, scheme).contains(option)
                        && TargetOptionNames.contains(context, option))
                .findFirst()
                .map(option -> "the stock " + scheme + ": endpoint has no option " + option
                        + ", which is Bactrian's. Put bactrian: in front of it, as in bactrian:" + scheme + ":...");
    }

    private static String describe(PropertyBindingException failure) {
        String name = failure.getPropertyName();
        String type = failure.getTarget() == null
                ? "a bean"
                : failure.getTarget().getClass().getName();
        if (failure.getCause() == null) {
            return type + " has no property " + name + ". Check its spelling.";
        }
        return type + " does not take this value for " + name
                + (Secrets.NAME.matcher(String.valueOf(name)).matches() ? "." : ": " + Causes.root(failure));
    }

    private static String describe(NoSuchEndpointException failure) {
        String scheme = failure.getUri().replaceFirst("(?s):.*", "");
        List<String> known = new ArrayList<>(CamelPart.COMPONENT.names());
        known.add("bactrian");
        return "no component serves " + scheme + ":." + Spelling.suggestion(scheme, known)
                + " The jars of a component of your own go in " + Extensions.folder() + ".";
    }

    @Override
    public void close() {
        context.stop();
    }

    private interface Loading {
        void run() throws Exception;
    }
}
