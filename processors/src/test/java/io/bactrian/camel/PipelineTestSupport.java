package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.route.PipelineEnds;
import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.audit.Difference;
import io.bactrian.internal.audit.Verification;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.internal.source.Phase;
import io.bactrian.sources.internal.capture.CaptureReader;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.spi.Notification;
import io.bactrian.spi.Session;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Server;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.apache.camel.test.junit5.TestExecutionConfiguration;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;

/** A pipeline in a Camel context, from a real database to a real target. Each test has its own of both. */
public abstract class PipelineTestSupport extends CamelTestSupport {
    protected static final String FAIL =
            "insertConflictStrategy=FAIL&updateMissingStrategy=FAIL&deleteMissingStrategy=FAIL";
    protected static final String SKIP = "insertConflictStrategy=SKIP";
    private static final AtomicInteger PIPELINES = new AtomicInteger();

    /** Slots belong to the whole server, so no two tests share a name. */
    protected final String id = "shop" + PIPELINES.incrementAndGet();

    protected final Deque<AutoCloseable> resources = new ArrayDeque<>();
    protected Database source;
    protected Database target;

    @Override
    public void configureTest(TestExecutionConfiguration configuration) {
        super.configureTest(configuration);
        configuration.withUseRouteBuilder(false);
    }

    @AfterEach
    protected void stopBeforeTheDatabasesGo() throws Exception {
        context.stop();
        while (!resources.isEmpty()) {
            resources.pop().close();
        }
    }

    protected <T extends AutoCloseable> T closing(T resource) {
        resources.push(resource);
        return resource;
    }

    /** Makes both databases, runs the statements on each, and registers the target as "warehouse". */
    protected void databases(Product product, String... both) {
        databases(Product.POSTGRESQL, product, both);
    }

    protected void databases(Product from, Product product, String... both) {
        source = closing(Server.of(from).newDatabase());
        target = closing(Server.of(product).newDatabase());
        source.execute(both);
        target.execute(both);
        context.getRegistry().bind("warehouse", DataSource.class, target.dataSource());
    }

    protected void databases(String... both) {
        databases(Product.POSTGRESQL, both);
    }

    protected String sourceUri(String options) {
        return sourceUri(source.port(), options);
    }

    protected String sourceUri(int port, String options) {
        boolean postgres = source.product() == Product.POSTGRESQL;
        return "bactrian:debezium-" + (postgres ? "postgres" : "mysql") + ":shop?databaseHostname=" + source.host()
                + "&databasePort=" + port
                + "&databaseUser=" + source.user() + "&databasePassword=" + source.password()
                + (postgres ? "&databaseDbname=" : "&databaseIncludeList=") + source.name()
                + (postgres || options.contains("snapshotLockTimeoutMs") ? "" : "&snapshotLockTimeoutMs=30000")
                + (options.isEmpty() ? "" : "&" + options);
    }

    /** The entity of one of the source's tables. */
    protected String nameOf(String table) {
        return (source.product() == Product.POSTGRESQL ? "public" : source.name()) + "." + table;
    }

    protected static String targetUri(String options) {
        return "bactrian:jdbc:warehouse" + (options.isEmpty() ? "" : "?" + options);
    }

    /** Adds the route, without waiting for it. */
    protected void route(String from, Consumer<RouteDefinition> steps) {
        try {
            context.start();
            RouteBuilder.addRoutes(
                    context, routes -> steps.accept(routes.from(from).routeId(id)));
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    protected void start(String targetOptions, String sourceOptions) {
        route(sourceUri(sourceOptions), route -> route.to(targetUri(targetOptions)));
        expectPhase(Phase.STREAMING);
    }

    protected void start(String targetOptions) {
        start(targetOptions, "");
    }

    /** Stops the route, does something, and starts it as a new pipeline that knows only what the target has stored. */
    protected void restart(Runnable meanwhile) throws Exception {
        context.getRouteController().stopRoute(id);
        meanwhile.run();
        context.getRouteController().startRoute(id);
    }

    protected Pipeline pipeline() {
        return Pipelines.of(context).running().get(0);
    }

    protected EntityStatus entity(String table) {
        return pipeline().entity(nameOf(table));
    }

    protected void resume(String table, Rules.Once once) {
        eventually()
                .ignoreException(ForbiddenException.class)
                .untilAsserted(() -> pipeline().resume(nameOf(table), once));
    }

    protected static ConditionFactory eventually() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .atMost(Duration.ofSeconds(Integer.getInteger("patience", 60)));
    }

    protected void expectPhase(Phase phase) {
        eventually()
                .untilAsserted(() -> assertThat(pipeline().status().phase())
                        .as("%s", pipeline().status())
                        .isEqualTo(phase));
    }

    protected void expectState(String table, State state) {
        eventually()
                .ignoreException(NoSuchElementException.class)
                .untilAsserted(() -> assertThat(entity(table).state())
                        .as("%s", entity(table))
                        .isEqualTo(state));
    }

    protected void expectStop(String table, String... words) {
        expectState(table, State.STOPPED);
        assertThat(entity(table).error()).contains(words);
    }

    protected void expect(String query, String... rows) {
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(target.rows(query))
                        .as(() -> query + " " + pipeline().status() + pipeline().entities())
                        .containsExactly(rows));
    }

    protected void expectSame(String... queries) {
        for (String query : queries) {
            expect(query, source.rows(query).toArray(String[]::new));
        }
    }

    /** The messages of the notifications whose titles start so, oldest first, once there is one. */
    protected List<String> said(String title) {
        return eventually()
                .alias(title)
                .until(
                        () -> pipeline().notifications().stream()
                                .sorted(Comparator.comparing(Notification::id))
                                .filter(notification -> notification.title().startsWith(title))
                                .map(Notification::message)
                                .toList(),
                        messages -> !messages.isEmpty());
    }

    /** What verify finds. */
    protected List<Difference> differences() {
        PipelineEnds wiring = Pipelines.of(context).wirings().get(0);
        List<Difference> found = new ArrayList<>();
        try (CaptureReader reader = new CaptureReader(wiring.source());
                Session session = wiring.target().open();
                Verification verification = new Verification(id, session, wiring.options(), reader)) {
            verification.run((entity, rows, total) -> {});
            verification.differences(found::add);
        }
        return found;
    }

    /** The message of the configuration error that some work ends in. */
    protected static String refusal(Runnable work) {
        Throwable failure = catchThrowable(work::run);
        assertThat(failure).as("a refusal").isNotNull();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ConfigurationException) {
                return cause.getMessage();
            }
        }
        throw new AssertionError("no configuration error", failure);
    }
}
