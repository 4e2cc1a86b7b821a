package io.bactrian.app.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bactrian.app.internal.Json;
import io.bactrian.app.internal.TextTable;
import io.bactrian.internal.Values;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description =
                "Shows the pipelines and entities of a running process. Exits with 1 if one has failed or stopped.")
final class StatusCommand implements Callable<Integer> {
    @Parameters(paramLabel = "PIPELINE", arity = "0..1", description = "Only this pipeline.")
    private @Nullable String name;

    @Option(names = "--json", description = "Prints a JSON array of the pipelines, each with its entities.")
    private boolean json;

    @Mixin
    private Client client = new Client();

    @Override
    public Integer call() {
        JsonNode pipelines = name == null
                ? client.call("GET", null, "pipelines")
                : Json.MAPPER.createArrayNode().add(client.call("GET", null, "pipelines", name));
        for (JsonNode pipeline : pipelines) {
            ((ObjectNode) pipeline)
                    .set(
                            "entities",
                            client.call(
                                    "GET",
                                    null,
                                    "pipelines",
                                    pipeline.path("name").asText(),
                                    "entities"));
        }
        if (json) {
            System.out.println(Json.write(pipelines));
        } else if (pipelines.isEmpty()) {
            System.out.println("No pipeline runs there.");
        } else {
            pipelines.forEach(StatusCommand::print);
        }
        boolean findings = pipelines.findValuesAsText("phase").contains("FAILED")
                || pipelines.findValuesAsText("state").contains("STOPPED");
        return findings ? Cli.FAILURE : 0;
    }

    private static void print(JsonNode pipeline) {
        System.out.println(
                pipeline.path("name").asText() + ": " + pipeline.path("phase").asText() + ", lag "
                        + pipeline.path("lagMillis").asLong() + " ms");
        remark(pipeline, "error", "");
        TextTable table = new TextTable("ENTITY", "STATE", "STRATEGY", "WRITTEN", "OVERWRITTEN", "SKIPPED", "BACKLOG");
        for (JsonNode entity : pipeline.path("entities")) {
            JsonNode counts = entity.path("counts");
            table.row(
                    entity.path("name").asText(),
                    entity.path("state").asText(),
                    strategy(entity),
                    Stream.of("inserted", "updated", "deleted")
                            .mapToLong(count -> counts.path(count).asLong())
                            .sum(),
                    counts.path("overwritten").asLong(),
                    counts.path("skipped").asLong(),
                    entity.path("backlog").asLong());
        }
        table.print(System.out, "  ");
        for (JsonNode entity : pipeline.path("entities")) {
            remark(entity, "error", entity.path("name").asText() + ": ");
            remark(entity, "warning", entity.path("name").asText() + ": ");
        }
    }

    static String strategy(JsonNode entity) {
        return entity.path("entityType").path("insertConflictStrategy").asText("none")
                + (entity.path("strategyIsLive").asBoolean() ? " (set live, overrides the route)" : "");
    }

    private static void remark(JsonNode node, String field, String prefix) {
        if (node.hasNonNull(field)) {
            System.out.println("  " + Values.oneLine(prefix + node.path(field).asText()));
        }
    }
}
