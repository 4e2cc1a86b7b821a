package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.options.TargetOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;
import org.junit.jupiter.api.Test;

/** Generates docs/options.md from the metadata that Camel's tools read, and holds the page to it. */
class OptionsPageTest {
    /** Every Camel endpoint has these. */
    private static final List<String> CAMELS =
            List.of("delegateUri", "bridgeErrorHandler", "exceptionHandler", "exchangePattern", "lazyStartProducer");

    private record Option(String name, JsonObject metadata) {
        boolean ofTarget() {
            return metadata.getStringOrDefault("label", "").contains("producer");
        }

        String key() {
            return metadata.containsKey("prefix") ? metadata.getString("prefix") + "<column>" : name;
        }

        /** Asks the parser itself. */
        boolean ofEntity() {
            Collection<String> choices = metadata.getCollectionOrDefault("enum", List.of("true"));
            try {
                TargetOptions.parse(
                        Map.of("entity.e." + key(), choices.iterator().next()), text -> null);
                return !name.equals("entity");
            } catch (ConfigurationException refused) {
                return false;
            }
        }

        String row() {
            Collection<String> choices = metadata.getCollectionOrDefault(
                    "enum", metadata.getString("type").equals("boolean") ? List.of("true", "false") : List.of());
            String usual = metadata.containsKey("defaultValue") ? metadata.get("defaultValue") + "" : "";
            String values = Stream.concat(Stream.of(usual), choices.stream())
                    .filter(value -> !value.isEmpty())
                    .distinct()
                    .map(value -> value.equals(usual) ? "**`" + value + "`**" : "`" + value + "`")
                    .collect(Collectors.joining(", "));
            return "| `" + (name.equals("entity") ? "entity.<name>.<option>" : key()) + "` | " + values + " | "
                    + metadata.getString("description")
                            .replaceFirst(" This is a multi-value option.*", "")
                            .replace("|", "\\|")
                    + " |\n";
        }
    }

    @Test
    void thePageListsEveryOption() throws Exception {
        List<Option> options = options();
        String page = """
                # Options

                The options of a `bactrian:` endpoint, with each default in bold. Values are read in any letter case. An unknown
                option, value or entity name is refused at the start, with the nearest right one. The stock endpoint behind
                `bactrian:` keeps its own options; [Sources](sources.md) lists the few that are refused.

                `OptionsPageTest` generates this page from the component's metadata.
                """
                + table("Target: for all entities, or for one as `entity.<name>.<option>`", options, Option::ofEntity)
                + table("Target: for the pipeline", options, option -> option.ofTarget() && !option.ofEntity())
                + table("Source, and both ends", options, option -> !option.ofTarget());
        Path generated = Files.writeString(Path.of("target", "options.md"), page);
        assertThat(Files.readString(Path.of("..", "docs", "options.md")).equals(page))
                .as("docs/options.md is a copy of processors/%s", generated)
                .isTrue();
    }

    private static String table(String title, List<Option> options, Predicate<Option> belongs) {
        return "\n## " + title + "\n\n| Option | Values | Meaning |\n|---|---|---|\n"
                + options.stream().filter(belongs).map(Option::row).collect(Collectors.joining());
    }

    private static List<Option> options() throws IOException {
        try (InputStream in =
                BactrianComponent.class.getResourceAsStream("/META-INF/io/bactrian/camel/bactrian.json")) {
            JsonObject all = Jsoner.deserialize(new String(in.readAllBytes(), StandardCharsets.UTF_8), new JsonObject())
                    .getMap("properties");
            return all.keySet().stream()
                    .filter(name -> !CAMELS.contains(name))
                    .sorted()
                    .map(name -> new Option(name, all.getMap(name)))
                    .toList();
        }
    }
}
