package io.bactrian.app.internal.jars;

import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.app.internal.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/** What Camel looks up by name. Its catalog tells which jar has each. */
public enum CamelPart {
    COMPONENT("component"),
    DATA_FORMAT("dataformat"),
    LANGUAGE("language");

    private static final String CATALOG = "/org/apache/camel/catalog/";

    private final String word;

    CamelPart(String word) {
        this.word = word;
    }

    public List<String> names() {
        return read(word + "s.properties").lines().toList();
    }

    Optional<Artifact> artifact(String name) {
        if (!names().contains(name)) {
            return Optional.empty();
        }
        try {
            JsonNode entry =
                    Json.MAPPER.readTree(read(word + "s/" + name + ".json")).path(word);
            return Optional.of(new Artifact(
                    entry.path("groupId").asText(),
                    entry.path("artifactId").asText(),
                    entry.path("version").asText()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String read(String resource) {
        try (InputStream in = CamelPart.class.getResourceAsStream(CATALOG + resource)) {
            return in == null ? "" : new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
