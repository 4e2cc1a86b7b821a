package io.bactrian.app.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bactrian.ConfigurationException;
import io.bactrian.app.internal.Json;
import io.bactrian.internal.options.TargetOptions;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * A JSON schema of a route file, by which an editor completes and explains the options of both ends. It is made from the
 * components' own metadata. It refuses nothing, since any value may be a placeholder, and a route may hold all of Camel.
 */
final class RouteJsonSchema {
    private static final String OWN = "/META-INF/io/bactrian/camel/bactrian.json";

    /** The route around the two lists of options. */
    private static final String FRAME = """
            {"$schema": "http://json-schema.org/draft-07/schema#", "title": "A Bactrian route", "type": "array",
             "items": {"type": "object", "properties": {
               "beans": {"type": "array", "description": "Objects that the route names, such as the target's DataSource."},
               "route": {"type": "object", "properties": {
                 "id": {"type": "string", "description": "The pipeline's name, under which its state is stored."},
                 "from": {"type": "object", "properties": {
                   "uri": {"type": "string"},
                   "parameters": {"$ref": "#/definitions/source"},
                   "steps": {"type": "array", "items": {"properties": {"to": {"properties": {
                     "uri": {"type": "string"},
                     "parameters": {"$ref": "#/definitions/target"}}}}}}}}}}}}}""";

    private RouteJsonSchema() {}

    /** {@code sourceScheme}: such as {@code debezium-mysql}. */
    static String of(String sourceScheme) throws IOException {
        ObjectNode schema = (ObjectNode) Json.MAPPER.readTree(FRAME);
        ObjectNode definitions = schema.putObject("definitions");
        ObjectNode source = definitions.putObject("source").putObject("properties");
        ObjectNode target = definitions.putObject("target");
        ObjectNode byName = target.putObject("properties");
        ObjectNode byPattern = target.putObject("patternProperties");
        options(
                "/META-INF/org/apache/camel/component/" + sourceScheme.replace('-', '/') + "/" + sourceScheme + ".json",
                (name, option) -> source.set(name, describe(option)));
        options(OWN, (name, option) -> {
            String label = option.path("label").asText();
            boolean family = option.has("prefix");
            if (!label.contains("producer")) {
                source.set(name, describe(option));
            }
            if (!label.contains("consumer") && !family) {
                byName.set(name, describe(option));
            }
            if (!name.equals("entity")
                    && label.contains("producer")
                    && isOfEntity(family ? name + ".c" : name, option)) {
                byPattern.set(
                        family ? "^(entity\\..+\\.)?" + name + "\\..+$" : "^entity\\..+\\." + name + "$",
                        describe(option));
            }
        });
        return Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(schema) + "\n";
    }

    /** A component that has not been added to this installation gives no options. */
    private static void options(String metadata, BiConsumer<String, JsonNode> each) throws IOException {
        try (InputStream in = RouteJsonSchema.class.getResourceAsStream(metadata)) {
            if (in != null) {
                Json.MAPPER.readTree(in).path("properties").properties().stream()
                        .filter(option ->
                                option.getValue().path("kind").asText().equals("parameter"))
                        .forEach(option -> each.accept(option.getKey(), option.getValue()));
            }
        }
    }

    private static boolean isOfEntity(String name, JsonNode option) {
        String value =
                option.path("enum").path(0).asText(option.path("defaultValue").asText("x"));
        try {
            TargetOptions.parse(Map.of("entity.e." + name, value), text -> change -> text);
            return true;
        } catch (ConfigurationException notOfAnEntity) {
            return false;
        }
    }

    private static ObjectNode describe(JsonNode option) {
        ObjectNode described = Json.MAPPER.createObjectNode();
        described.put("description", option.path("description").asText());
        if (option.has("defaultValue")) {
            described.set("default", option.get("defaultValue"));
        }
        if (option.has("enum") || option.path("type").asText().equals("boolean")) {
            ArrayNode choices = described.putArray("anyOf");
            if (option.has("enum")) {
                choices.addObject().set("enum", option.get("enum"));
            }
            ArrayNode types = choices.addObject().putArray("type").add("string");
            if (!option.has("enum")) {
                types.add("boolean");
            } else if (option.get("enum").toString().contains("\"NULL\"")) {
                types.add("null"); // which is how YAML reads that value without quotes
            }
        }
        return described;
    }
}
