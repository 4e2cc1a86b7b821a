package io.bactrian.app.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.ConfigurationException;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.internal.Values;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.options.Spelling;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that change one entity of a running process, and print what it then is. */
abstract class EntityCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "PIPELINE", description = "The route's id.")
    private String pipeline = "";

    @Parameters(index = "1", paramLabel = "ENTITY", description = "The source's table, such as public.orders.")
    private String entity = "";

    @Mixin
    private Client client = new Client();

    final Integer send(String method, @Nullable Object body, String... tail) {
        String[] path = Stream.concat(Stream.of("pipelines", pipeline, "entities", entity), Stream.of(tail))
                .toArray(String[]::new);
        JsonNode now = client.call(method, body, path);
        System.out.println(Values.oneLine(entity) + " is " + now.path("state").asText() + ", with strategy "
                + StatusCommand.strategy(now)
                + " and " + now.path("backlog").asLong() + " change(s) in its backlog."
                + (now.path("snapshot").path("done").asBoolean() ? "" : " Its snapshot is being taken."));
        return 0;
    }

    @Command(
            name = "set",
            description = "Sets an entity's strategy. It outlasts restarts and overrides the route, until --reset.")
    static final class Strategy extends EntityCommand {
        private static final String OPTION = "insertConflictStrategy";

        @Parameters(index = "2", arity = "0..1", paramLabel = "STRATEGY", description = "UPSERT, SKIP or FAIL.")
        private @Nullable String strategy;

        @Option(names = "--reset", description = "Goes back to the route's strategy.")
        private boolean reset;

        @Override
        public Integer call() {
            if (reset == (strategy != null)) {
                throw new ConfigurationException("Give either a strategy (UPSERT, SKIP or FAIL) or --reset.");
            } else if (strategy == null) {
                return send("DELETE", null, "settings");
            }
            InsertConflictStrategy value = Spelling.choice(
                    OPTION, strategy.replaceFirst("^" + OPTION + "=", ""), InsertConflictStrategy.class);
            return send("PUT", Map.of("entityType", Map.of("type", "Target", OPTION, value)));
        }
    }

    @Command(name = "pause", description = "Sends an entity's changes to the backlog until it is resumed.")
    static final class Pause extends EntityCommand {
        @Override
        public Integer call() {
            return send("POST", null, "pause");
        }
    }

    @Command(
            name = "resume",
            description = "Lets a stopped or paused entity run again. It stops again while the cause remains.")
    static final class Resume extends EntityCommand {
        @Option(
                names = "--once",
                paramLabel = "HOW",
                description = "SKIP, UPSERT or DISCARD, for the blocking transaction alone.")
        private Rules.@Nullable Once once;

        @Override
        public Integer call() {
            return send("POST", once == null ? null : Map.of("once", once), "resume");
        }
    }

    @Command(name = "reload", description = "Takes a new snapshot of one entity, while the pipeline runs.")
    static final class Reload extends EntityCommand {
        @Override
        public Integer call() {
            return send("POST", null, "reload");
        }
    }
}
