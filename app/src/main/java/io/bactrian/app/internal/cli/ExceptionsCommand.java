package io.bactrian.app.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.ConfigurationException;
import io.bactrian.app.internal.Json;
import io.bactrian.app.internal.TextTable;
import io.bactrian.internal.Values;
import io.bactrian.internal.audit.Action;
import io.bactrian.spi.ExceptionRecord.Resolution;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "exceptions",
        description = "Lists the exception records of a running pipeline, or settles all that match.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            ExceptionsCommand.Listing.class,
            ExceptionsCommand.Apply.class,
            ExceptionsCommand.Undo.class,
            ExceptionsCommand.Dismiss.class
        })
final class ExceptionsCommand {
    private ExceptionsCommand() {}

    /** The records that a command is about. */
    abstract static class Selecting implements Callable<Integer> {
        @Parameters(paramLabel = "PIPELINE", description = "The route's id.")
        String pipeline = "";

        @Option(names = "--entity", paramLabel = "E", description = "Only those of this table, such as public.orders.")
        private @Nullable String entity;

        @Option(names = "--key", paramLabel = "K", description = "Only those of this key, such as id=7 or a=1,b=2.")
        private @Nullable String key;

        @Option(names = "--resolution", paramLabel = "R", description = "Only those that are, for example, SKIPPED.")
        private @Nullable Resolution resolution;

        @Option(names = "--before", paramLabel = "ID", description = "Only those whose id is below this.")
        private @Nullable Long before;

        @Mixin
        Client client = new Client();

        final Map<String, Object> filters() {
            Map<String, @Nullable Object> given = new LinkedHashMap<>();
            given.put("entity", entity);
            given.put("key", key);
            given.put("resolution", resolution);
            given.put("before", before);
            Map<String, Object> filters = new LinkedHashMap<>();
            given.forEach((name, value) -> {
                if (value != null) {
                    filters.put(name, value);
                }
            });
            return filters;
        }
    }

    @Command(name = "list", description = "Lists records, newest first.")
    static final class Listing extends Selecting {
        private static final int PAGE = 1000;
        private static final List<String> CSV_FIELDS = List.of(
                "entity",
                "kind",
                "resolution",
                "keyText",
                "incomingRow",
                "existingRow",
                "error",
                "transactionId",
                "sourcePosition");

        @Option(names = "--json", description = "Prints a JSON array, with both rows of each record.")
        private boolean json;

        @Option(names = "--csv", description = "Prints CSV in UTF-8, with both rows of each record.")
        private boolean csv;

        @Option(
                names = "--limit",
                paramLabel = "N",
                description = "At most so many: 100 in a table, and all as JSON or CSV.")
        private @Nullable Long limit;

        @Override
        public Integer call() {
            if (json && csv) {
                throw new ConfigurationException("Give either --json or --csv.");
            } else if (limit != null && limit < 1) {
                throw new ConfigurationException("--limit must be 1 or more.");
            }
            PrintStream out = new PrintStream(System.out, false, StandardCharsets.UTF_8);
            AtomicLong printed = new AtomicLong();
            if (json) {
                read(record -> out.print((printed.getAndIncrement() == 0 ? "[" : ",\n") + Json.write(record)));
                out.println(printed.get() == 0 ? "[]" : "]");
            } else if (csv) {
                String head = "id,occurredAt," + String.join(",", CSV_FIELDS) + Csv.END;
                read(record -> out.print((printed.getAndIncrement() == 0 ? head : "") + csvLine(record)));
                out.print(printed.get() == 0 ? head : "");
            } else {
                printTable();
            }
            out.flush();
            return 0;
        }

        private static String csvLine(JsonNode record) {
            List<String> cells = new ArrayList<>(List.of(
                    record.path("id").asText(), record.path("occurredAt").asText()));
            CSV_FIELDS.stream()
                    .map(record::path)
                    .forEach(value -> cells.add(Csv.text(value.isObject() ? Json.write(value) : value.asText(""))));
            return String.join(",", cells) + Csv.END;
        }

        private void printTable() {
            TextTable table = new TextTable("ID", "TIME", "ENTITY", "KEY", "KIND", "RESOLUTION");
            AtomicLong shown = new AtomicLong();
            long total = read(record -> {
                shown.incrementAndGet();
                table.row(
                        record.path("id").asText(),
                        record.path("occurredAt").asText().replaceFirst("\\.\\d+", ""),
                        record.path("entity").asText(),
                        record.path("keyText").asText(),
                        record.path("kind").asText(),
                        record.path("resolution").asText());
            });
            if (shown.get() == 0) {
                System.out.println("No record matches.");
            } else {
                table.print(System.out, "");
                System.out.printf(Locale.ROOT, "%,d of %,d record(s).%n", shown.get(), total);
            }
        }

        /** Returns how many there are in all. */
        private long read(Consumer<JsonNode> each) {
            Map<String, Object> query = filters();
            query.put("rows", json || csv);
            AtomicLong left = new AtomicLong(limit != null ? limit : json || csv ? Long.MAX_VALUE : 100);
            while (true) {
                long wanted = Math.min(PAGE, left.get());
                long leftAfterFullPage = left.get() - wanted;
                query.put("limit", wanted);
                long total = client.list(
                        query,
                        record -> {
                            each.accept(record);
                            query.put("before", record.path("id").asLong());
                            left.decrementAndGet();
                        },
                        "pipelines",
                        pipeline,
                        "exceptions");
                if (left.get() == 0 || left.get() > leftAfterFullPage) {
                    return total;
                }
            }
        }
    }

    /** Exits with 1 if a record was refused, or none matched. */
    abstract static class Settling extends Selecting {
        @Option(names = "--id", paramLabel = "ID", split = ",", description = "Only the records with these ids.")
        private List<Long> ids = new ArrayList<>();

        final Integer settle(Action action, String participle) {
            Map<String, Object> body = filters();
            if (!ids.isEmpty()) {
                body.put("ids", ids);
            }
            JsonNode outcome;
            try (ProgressBar bar = new ProgressBar()) {
                Runnable showProgress = () -> client.call("GET", null, "pipelines", pipeline, "settling")
                        .forEach(now -> bar.report(
                                action.word(),
                                now.path("done").asLong() + now.path("refused").asLong(),
                                now.path("total").asLong()));
                outcome = client.postAndWait(body, showProgress, "pipelines", pipeline, "exceptions", action.word());
            }
            long done = outcome.path("done").asLong();
            long refused = outcome.path("refused").asLong();
            if (done + refused == 0) {
                System.out.println("No open record matches, so nothing was " + participle + ".");
                return Cli.FAILURE;
            }
            System.out.printf(Locale.ROOT, "%,d record(s) %s, %,d refused.%n", done, participle, refused);
            outcome.path("refusals")
                    .forEach(one -> System.out.println(Values.oneLine("  "
                            + one.path("id").asText() + " " + one.path("entity").asText() + " "
                            + one.path("keyText").asText() + ": "
                            + one.path("reason").asText())));
            if (refused > outcome.path("refusals").size()) {
                System.out.printf(
                        Locale.ROOT,
                        "  and %,d more.%n",
                        refused - outcome.path("refusals").size());
            }
            return refused > 0 ? Cli.FAILURE : 0;
        }
    }

    @Command(
            name = "apply",
            description = "Writes the skipped changes after all. A row that has changed since is refused.")
    static final class Apply extends Settling {
        @Override
        public Integer call() {
            return settle(Action.APPLY, "applied");
        }
    }

    @Command(
            name = "undo",
            description = "Restores the rows that were overwritten or removed. One that has changed since is refused.")
    static final class Undo extends Settling {
        @Override
        public Integer call() {
            return settle(Action.UNDO, "undone");
        }
    }

    @Command(name = "dismiss", description = "Closes open records for good, and leaves the rows as they are.")
    static final class Dismiss extends Settling {
        @Override
        public Integer call() {
            return settle(Action.DISMISS, "dismissed");
        }
    }
}
