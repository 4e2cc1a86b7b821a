package io.bactrian.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bactrian.testkit.UrlDataSource;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One {@code bactrian run} under a 256 MB heap, seen through its REST interface. */
final class Bactrian implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .version(HttpClient.Version.HTTP_1_1)
            .build();

    /** One end of the route. */
    record Step(String uri, Map<String, ?> parameters) {}

    final Child process;
    private final String api;

    Bactrian(
            Stage stage,
            String pipeline,
            UrlDataSource target,
            Map<String, String> options,
            Map<String, String> sourceOptions) {
        this(stage, pipeline, List.of(pool(target)), "jdbc:target", options, sourceOptions);
    }

    Bactrian(
            Stage stage,
            String pipeline,
            List<Object> beans,
            String target,
            Map<String, String> options,
            Map<String, String> sourceOptions) {
        this(stage, pipeline, postgres(stage, sourceOptions), new Step("bactrian:" + target, options), beans);
    }

    Bactrian(Stage stage, String pipeline, Step source, Step target, List<Object> beans) {
        Object route = List.of(
                Map.of("beans", beans),
                Map.of(
                        "route",
                        Map.of(
                                "id",
                                pipeline,
                                "from",
                                Map.of(
                                        "uri",
                                        source.uri(),
                                        "parameters",
                                        source.parameters(),
                                        "steps",
                                        List.of(Map.of("to", target))))));
        int port = Cluster.freePort();
        this.api = "http://127.0.0.1:" + port + "/api/pipelines/" + pipeline;
        this.process =
                launch(stage, stage.write(".yaml", JSON.valueToTree(route).toPrettyString()), port);
    }

    /** The stage's own source. */
    static Step postgres(Stage stage, Map<String, String> options) {
        Map<String, Object> source = new HashMap<>(Map.of(
                "databaseHostname", "127.0.0.1",
                "databasePort", stage.source.port,
                "databaseUser", Cluster.USER,
                "databasePassword", "unused",
                "databaseDbname", "db"));
        source.putAll(options);
        return new Step("bactrian:debezium-postgres:source", source);
    }

    /** Runs a file of routes. */
    static Child launch(Stage stage, Path routes, int port) {
        return stage.launch(
                "app",
                "bactrian-app.jar",
                "256m",
                "io.bactrian.app.Main",
                "run",
                routes.toString(),
                "--port",
                Integer.toString(port));
    }

    static Object pool(UrlDataSource target) {
        Map<String, Object> pool = Map.of(
                "jdbcUrl",
                target.url(),
                "username",
                target.user(),
                "password",
                target.password(),
                "maximumPoolSize",
                20,
                "minimumIdle",
                0);
        return Map.of("name", "target", "type", "com.zaxxer.hikari.HikariDataSource", "properties", pool);
    }

    /** The answer to a call below the pipeline's path; a missing node while the process does not answer. */
    JsonNode call(String method, String path) {
        try {
            return JSON.readTree(HTTP.send(
                            HttpRequest.newBuilder(URI.create(api + path))
                                    .method(method, HttpRequest.BodyPublishers.noBody())
                                    .timeout(Duration.ofSeconds(30))
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .body());
        } catch (IOException notYet) {
            return JSON.missingNode();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Throws if the pipeline has failed, or an entity does not run. */
    void refuseStops() {
        if (call("GET", "").path("phase").asText().equals("FAILED")) {
            throw new IllegalStateException("The pipeline failed.\n" + process.logTail());
        }
        call("GET", "/entities").forEach(entity -> {
            if (entity.hasNonNull("state") && !entity.path("state").asText().equals("RUNNING")) {
                throw new IllegalStateException("A conflict was invented: " + entity);
            }
        });
    }

    Bactrian awaitPhase(String wanted) {
        process.await("the phase is " + wanted, Duration.ofMillis(50), () -> {
            String phase = call("GET", "").path("phase").asText();
            if (phase.equals("FAILED")) {
                throw new IllegalStateException("The pipeline failed.\n" + process.logTail());
            }
            return phase.equals(wanted);
        });
        return this;
    }

    @Override
    public void close() {
        process.close();
    }
}
