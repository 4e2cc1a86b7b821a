package io.bactrian.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.zaxxer.hikari.HikariDataSource;
import java.io.ByteArrayOutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.camel.CamelContext;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.model.ProcessorDefinitionHelper;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.ToDefinition;
import org.apache.camel.support.PluginHelper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each snippet of the manual is taken from a file that the tests run. Or else it compiles or loads, and its
 * {@code bactrian:} endpoints accept their options. Nothing is started, since the snippets name hosts.
 */
class ManualTest {
    /** What the snippets leave to their reader. */
    private static final String IMPORTS = """
            import static io.bactrian.InsertConflictStrategy.*;
            import static io.bactrian.catalog.Verdict.*;
            import io.bactrian.*;
            import io.bactrian.camel.*;
            import io.bactrian.catalog.*;
            import io.bactrian.catalog.CatalogEntry.*;
            import io.bactrian.catalog.jdbc.*;
            import io.bactrian.spi.*;
            import java.util.*;
            import org.apache.camel.Exchange;
            import org.apache.camel.LoggingLevel;
            import org.apache.camel.builder.RouteBuilder;
            """;

    private static final String VARIABLES = """
            java.sql.SQLException error = new java.sql.SQLException();
            javax.sql.DataSource dataSource = new com.zaxxer.hikari.HikariDataSource();
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource("io.bactrian.routes.Snippet#all")
    void works(Snippet snippet) throws Exception {
        if (snippet.isExcerpt()) {
            return;
        }
        try (Running running = new Running(new Properties())) {
            // An endpoint that names no DataSource takes the only one.
            running.context.getRegistry().bind("warehouse", new HikariDataSource());
            if (snippet.text().contains("stateStore")) {
                running.context.getRegistry().bind("state", new HikariDataSource());
            }
            if (snippet.language().equals("java")) {
                compile(snippet, running.context);
            } else {
                PluginHelper.getRoutesLoader(running.context).loadRoutes(Running.yaml(asRoutes(snippet)));
            }
            for (RouteDefinition route : running.context.getRouteDefinitions()) {
                createEndpoints(route, running.context);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            yaml | insertConflictStrategy: REPLACE                                 | REPLACE
            yaml | - splat: {}                                                     | splat
            yaml | from: {uri: "bactrian:debezium-postgres:a?host=b", steps: [log: c]} | host
            java | .to("bactrian:jdbc:warehouse?tabel=orders")                     | tabel
            java | ChangeBatch.empty();                                            | empty
            """)
    void aWrongSnippetWouldBeFound(String language, String text, String mistake) {
        assertThatThrownBy(() -> works(new Snippet(Path.of("page"), 1, language, text)))
                .hasStackTraceContaining(mistake);
    }

    @Test
    void versionsAreTheProjects() {
        Pattern ours = Pattern.compile(
                "(?:io\\.bactrian[:/][\\w-]+[:/]|bactrian-bom</artifactId>\\s*<version>)(\\d[\\w.-]*\\w)");
        List<String> versions = Stream.of(
                        Snippet.pages(),
                        Resources.in("kamelets", ".yaml"),
                        Resources.in("camel-k", ".yaml"),
                        Resources.in("runtimes", "pom.xml"),
                        List.of(Path.of("../bom/pom.xml")))
                .flatMap(List::stream)
                .flatMap(file -> ours.matcher(Resources.text(file)).results())
                .map(found -> found.group(1))
                .toList();
        assertThat(versions).containsOnly(Versions.PROJECT);
    }

    @Test
    void everyExampleIsTestedAndListed() {
        String tests = String.join(
                "",
                Resources.in("src/test/java", "Test.java").stream()
                        .map(Resources::text)
                        .toList());
        String list = Resources.text(Path.of("README.md"));
        Stream.of(Resources.in("examples", ".yaml"), Resources.in("src/main/java", ".java"))
                .flatMap(List::stream)
                .map(file -> "/" + file.getFileName())
                .filter(name -> !name.equals("/package-info.java"))
                .forEach(name -> {
                    assertThat(tests.contains(name)).as("a test runs %s", name).isTrue();
                    assertThat(list).contains(name);
                });
    }

    /** A snippet is whole routes, a route's {@code from}, steps, one step, or the options of a target. */
    private static String asRoutes(Snippet snippet) throws Exception {
        JsonNode yaml = Resources.YAML.readTree(snippet.filled());
        String first = (yaml.isArray() ? yaml.get(0) : yaml).fieldNames().next();
        if (yaml.isArray() && first.matches("route|beans|from|onException|errorHandler")) {
            return snippet.filled();
        } else if (first.equals("from")) {
            return "[" + yaml + "]";
        }
        String steps = yaml.isArray()
                ? yaml.toString()
                : first.equals("to")
                        ? "[" + yaml + "]"
                        : "[to: {uri: 'bactrian:jdbc:warehouse', parameters: " + yaml + "}]";
        return "- from: {uri: 'direct:snippet', steps: " + steps + "}";
    }

    /** A snippet is a class, statements of a route builder, or steps that begin with a dot. */
    private void compile(Snippet snippet, CamelContext context) throws Exception {
        String text = snippet.filled().strip();
        boolean isClass =
                Pattern.compile("(?m)^(public |final )*class ").matcher(text).find();
        String statements = text.startsWith(".") ? "from(\"direct:snippet\")" + text + "\n;" : text;
        Path source = Files.writeString(
                folder.resolve("Page.java"),
                IMPORTS
                        + (isClass
                                ? text.replaceAll("(?m)^public ", "")
                                : "public class Page extends RouteBuilder {" + VARIABLES
                                        + "public void configure() throws Exception {\n" + statements + "\n}}"));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int exit = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        errors,
                        errors,
                        "-proc:none",
                        "-encoding",
                        "UTF-8",
                        "-cp",
                        System.getProperty("java.class.path"),
                        source.toString());
        assertThat(exit).as("%s", errors).isZero();
        if (!isClass) {
            try (URLClassLoader loader = new URLClassLoader(
                    new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
                context.addRoutes((RoutesBuilder)
                        loader.loadClass("Page").getConstructor().newInstance());
            }
        }
    }

    private static void createEndpoints(RouteDefinition route, CamelContext context) throws Exception {
        String from = route.getInput().getEndpointUri();
        assertThat(from).as("Kamelets are shown by excerpts").doesNotStartWith("kamelet:");
        if (from.startsWith("bactrian:")) {
            context.getEndpoint(from).createConsumer(exchange -> {});
        }
        for (ToDefinition to : ProcessorDefinitionHelper.filterTypeInOutputs(route.getOutputs(), ToDefinition.class)) {
            if (to.getEndpointUri().startsWith("bactrian:")) {
                context.getEndpoint(to.getEndpointUri()).createProducer();
            }
        }
    }
}
