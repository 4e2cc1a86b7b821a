package io.bactrian.camel;

import static io.bactrian.testkit.Product.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import javax.tools.ToolProvider;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.builder.NotifyBuilder;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each route of docs/existing-routes.md, as the page has it, on a file with a duplicate. */
class ExistingRoutesPageTest extends DirectTestSupport {
    private static final Pattern SNIPPET = Pattern.compile("(?s)```(java|yaml)\n(.*?)```");
    private static final String FILE = "id,name\n2,Bo\n1,Anna\n";

    /** For each snippet in turn: whether the file is rejected, and the rows afterwards. */
    private static final List<String> OUTCOMES = List.of(
            "false [1|Ann|mine]",
            "false [1|Ann|mine, 2|Bo|NULL]",
            "false [1|Anna|mine, 2|Bo|NULL]",
            "true [1|Ann|mine]",
            "false [1|Ann|mine, 2|Bo|NULL]",
            "false [1|Anna|Ann, 2|Bo|NULL]",
            "true [1|Ann|mine]",
            "true [1|Ann|mine]");

    @Test
    void eachRouteDoesWhatThePageSays(@TempDir Path folder) throws Exception {
        List<MatchResult> snippets = SNIPPET.matcher(Files.readString(Path.of("../docs/existing-routes.md")))
                .results()
                .toList();
        List<String> outcomes = new ArrayList<>();
        try (URLClassLoader compiled = compile(snippets, folder)) {
            for (int i = 0; i < snippets.size(); i++) {
                Path inbox = Files.createDirectories(folder.resolve("inbox" + i));
                Path rejected = folder.resolve("rejected" + i).resolve("new.csv");
                Files.writeString(inbox.resolve("new.csv"), FILE);
                on(POSTGRESQL);
                context.setAllowUseOriginalMessage(true);
                context.getPropertiesComponent().addInitialProperty("inbox", inbox + "?initialDelay=0&delay=600000");
                context.getPropertiesComponent()
                        .addInitialProperty("rejected", rejected.getParent().toString());
                if (snippets.get(i).group(1).equals("yaml")) {
                    PluginHelper.getRoutesLoader(context)
                            .loadRoutes(ResourceHelper.fromString(
                                    "page.yaml", snippets.get(i).group(2)));
                } else {
                    context.addRoutes((RoutesBuilder) compiled.loadClass("Page$Route" + i)
                            .getConstructor(DataSource.class)
                            .newInstance(warehouse));
                }
                NotifyBuilder done = new NotifyBuilder(context).whenDone(1).create();
                context.start();
                assertThat(done.matches(60, TimeUnit.SECONDS)).isTrue();
                stop();
                outcomes.add(
                        (Files.exists(rejected) && Files.readString(rejected).equals(FILE)) + " "
                                + database.rows("select id, name, kept from customers order by id"));
            }
        }
        assertThat(outcomes).isEqualTo(OUTCOMES);
    }

    private static URLClassLoader compile(List<MatchResult> snippets, Path folder) throws Exception {
        StringBuilder page = new StringBuilder("""
                import static io.bactrian.InsertConflictStrategy.*;
                import io.bactrian.camel.*;
                public class Page {
                """);
        for (int i = 0; i < snippets.size(); i++) {
            if (snippets.get(i).group(1).equals("java")) {
                page.append("""
                        public static class Route%1$d extends org.apache.camel.builder.RouteBuilder {
                            final javax.sql.DataSource dataSource;
                            public Route%1$d(javax.sql.DataSource given) { dataSource = given; }
                            public void configure() { %2$s }
                        }
                        """.formatted(i, snippets.get(i).group(2)));
            }
        }
        Path source = Files.writeString(folder.resolve("Page.java"), page + "}");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                System.getProperty("java.class.path"),
                                source.toString()))
                .isZero();
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, ExistingRoutesPageTest.class.getClassLoader());
    }
}
