package io.bactrian.routes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/** The files of this module, which is the tests' working folder. */
final class Resources {
    static final YAMLMapper YAML = new YAMLMapper();

    private Resources() {}

    static List<Path> in(String folder, String ending) {
        try (Stream<Path> files = Files.walk(Path.of(folder))) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String text(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static JsonNode yaml(Path file) throws IOException {
        return YAML.readTree(text(file));
    }

    /**
     * A Pipe as Camel K's operator hands it to Camel: the route that this returns, and the Kamelets' properties, which
     * it adds to the application's.
     */
    static String asRoute(JsonNode pipe, Properties application) {
        for (String end : List.of("source", "sink")) {
            JsonNode endpoint = pipe.get("spec").get(end);
            String prefix = "camel.kamelet." + endpoint.at("/ref/name").asText() + "." + end + ".";
            endpoint.get("properties")
                    .properties()
                    .forEach(entry -> application.setProperty(
                            prefix + entry.getKey(), entry.getValue().asText()));
        }
        return """
                - route:
                    id: binding
                    from:
                      uri: kamelet:%s/source
                      steps:
                        - to: kamelet:%s/sink
                """.formatted(
                        pipe.at("/spec/source/ref/name").asText(),
                        pipe.at("/spec/sink/ref/name").asText());
    }
}
