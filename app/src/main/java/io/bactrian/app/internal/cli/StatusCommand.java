package io.bactrian.app.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bactrian.app.internal.Json;
import io.bactrian.app.internal.TextTable;
import io.bactrian.internal.Values;
import java.util.Locale;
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
        if (pipeline.hasNonNull("error")) {
            remark(pipeline.path("error").asText());
        }
        TextTable table = new TextTable(
                "ENTITY", "STATE", "STRATEGY", "WRITTEN", "OVERWRITTEN", "SKIPPED", "BACKLOG", "LAST VERIFIED");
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
                    entity.path("backlog").asLong(),
                    verified(entity));
        }
        table.print(System.out, "  ");
        for (JsonNode entity : pipeline.path("entities")) {
            String prefix = entity.path("name").asText() + ": ";
            if (entity.hasNonNull("error")) {
                remark(prefix + error(entity));
            }
            if (entity.hasNonNull("warning")) {
                remark(prefix + entity.path("warning").asText());
            }
            if (!entity.path("snapshot").path("done").asBoolean()) {
                remark(prefix + snapshot(entity.path("snapshot")));
            }
            if (entity.path("nulledDates").asLong() > 0) {
                remark(prefix + entity.path("nulledDates").asLong() + " invalid date(s) became NULL.");
            }
        }
    }

    static String error(JsonNode entity) {
        return entity.path("error").asText()
                + (entity.hasNonNull("blockingRecord") ? " (Record " + entity.path("blockingRecord") + ".)" : "");
    }

    private static String verified(JsonNode entity) {
        JsonNode last = entity.path("verified");
        long unexplained = last.path("unexplained").asLong();
        String result = !last.isObject()
                ? "never"
                : (unexplained == 0 ? "equal" : unexplained + " row(s) differ") + " at "
                        + last.path("at").asText().replaceFirst("\\.\\d+", "");
        return result + (entity.path("verifying").asBoolean() ? " (verifying)" : "");
    }

    static String snapshot(JsonNode snapshot) {
        StringBuilder text = new StringBuilder(snapshot.path("reload").asBoolean() ? "reloading, " : "copying, ");
        text.append(String.format(Locale.ROOT, "%,d", snapshot.path("rows").asLong()));
        text.append(
                snapshot.hasNonNull("estimatedRows")
                        ? String.format(
                                Locale.ROOT,
                                " of about %,d rows (%d%%)",
                                snapshot.path("estimatedRows").asLong(),
                                snapshot.path("percent").asInt())
                        : " rows");
        if (snapshot.hasNonNull("secondsLeft")) {
            long seconds = snapshot.path("secondsLeft").asLong();
            text.append(", about ")
                    .append(
                            seconds < 120
                                    ? seconds + " s"
                                    : seconds < 7200
                                            ? seconds / 60 + " min"
                                            : seconds / 3600 + " h " + seconds / 60 % 60 + " min")
                    .append(" left");
        }
        return text.append('.').toString();
    }

    static String strategy(JsonNode entity) {
        return entity.path("entityType").path("insertConflictStrategy").asText("none")
                + (entity.path("strategyIsLive").asBoolean() ? " (set live, overrides the route)" : "");
    }

    private static void remark(String text) {
        System.out.println("  " + Values.oneLine(text));
    }
}
