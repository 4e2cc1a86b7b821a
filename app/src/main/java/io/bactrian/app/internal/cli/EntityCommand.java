package io.bactrian.app.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.ConfigurationException;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.internal.Values;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.options.Spelling;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that change one entity of a running process, and print what it then is. */
abstract class EntityCommand implements Callable<Integer> {
    private static final String UNCHANGED = "Nothing has changed: ";

    @Parameters(index = "0", paramLabel = "PIPELINE", description = "The route's id.")
    private String pipeline = "";

    @Parameters(index = "1", paramLabel = "ENTITY", description = "The source's table, such as public.orders.")
    private String entity = "";

    @Mixin
    private Client client = new Client();

    final JsonNode ask(String method, @Nullable Object body, String... tail) {
        String[] path = Stream.concat(Stream.of("pipelines", pipeline, "entities", entity), Stream.of(tail))
                .toArray(String[]::new);
        return client.call(method, body, path);
    }

    final Integer send(String method, @Nullable Object body, String... tail) {
        print("", ask(method, body, tail));
        return 0;
    }

    final void print(String remark, JsonNode now) {
        System.out.println(remark + Values.oneLine(entity) + " is " + state(now) + ", with strategy "
                + StatusCommand.strategy(now)
                + " and " + now.path("backlog").asLong() + " change(s) in its backlog."
                + (now.path("snapshot").path("done").asBoolean() ? "" : " Its snapshot is being taken."));
        if (now.hasNonNull("error")) {
            System.out.println(Values.oneLine(StatusCommand.error(now)));
        }
    }

    static String state(JsonNode entity) {
        return entity.path("state").asText();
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
            String before = state(ask("GET", null));
            JsonNode now = ask("POST", null, "pause");
            print(before.equals(state(now)) ? UNCHANGED : "", now);
            return 0;
        }
    }

    @Command(
            name = "resume",
            description =
                    "Lets a stopped or paused entity run again. Exits with 1 if it stops again at once, for the same cause.")
    static final class Resume extends EntityCommand {
        private static final Duration WATCHED = Duration.ofSeconds(3);

        @Option(
                names = "--once",
                paramLabel = "HOW",
                description = "SKIP, UPSERT or DISCARD, for the blocking transaction alone.")
        private Rules.@Nullable Once once;

        @Option(
                names = "--record",
                paramLabel = "ID",
                description = "Only if it is still stopped on this record, which 'status' names.")
        private @Nullable Long record;

        @Override
        public Integer call() throws InterruptedException {
            Map<String, Object> body = new HashMap<>();
            Optional.ofNullable(once).ifPresent(how -> body.put("once", how));
            Optional.ofNullable(record).ifPresent(id -> body.put("record", id));
            JsonNode before = ask("GET", null);
            JsonNode now = ask("POST", body, "resume");
            if (!Set.of("STOPPED", "PAUSED").contains(state(before))) {
                print(UNCHANGED, now);
                return 0;
            }
            long end = System.nanoTime() + WATCHED.toNanos();
            while (state(now).equals("RUNNING") && now.path("backlog").asLong() > 0 && System.nanoTime() < end) {
                Thread.sleep(100);
                now = ask("GET", null);
            }
            boolean again = state(now).equals("STOPPED") && now.path("error").equals(before.path("error"));
            print(again ? "It stopped again for the same cause: " : "", now);
            return again ? Cli.FAILURE : 0;
        }
    }

    @Command(
            name = "reload",
            description =
                    "Takes a new snapshot of one entity while the pipeline runs, and resumes the entity. A table without a key is emptied first.")
    static final class Reload extends EntityCommand {
        @Option(
                names = "--delete",
                description = "Also removes the rows that the source lacks. Each is recorded, and can be restored.")
        private boolean delete;

        @Override
        public Integer call() {
            return send("POST", delete ? Map.of("delete", true) : null, "reload");
        }
    }
}
