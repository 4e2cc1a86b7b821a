package io.bactrian.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.internal.options.TargetOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KameletsTest extends ExampleSupport {
    private static final String SOURCE = "kamelet:bactrian-postgresql-source?pipeline=shop&databaseHostname=127.0.0.1"
            + "&databaseUser=cdc&databasePassword=secret&databaseDbname=shop";
    private static final String SINK = "kamelet:bactrian-jdbc-sink?pipeline=shop&jdbcUrl=jdbc:postgresql://127.0.0.1/dw"
            + "&username=loader&password=secret";

    static List<Path> kamelets() {
        return Resources.in("kamelets", ".yaml");
    }

    @ParameterizedTest
    @MethodSource("kamelets")
    void isTypedAndDocumentedAndMarksItsSecrets(Path file) throws IOException {
        JsonNode kamelet = Resources.yaml(file);
        String name = kamelet.at("/metadata/name").asText();
        JsonNode definition = kamelet.at("/spec/definition");

        assertThat(file).hasFileName(name + ".kamelet.yaml");
        assertThat(name)
                .endsWith("-"
                        + kamelet.at("/metadata/labels/camel.apache.org~1kamelet.type")
                                .asText());
        definition
                .get("required")
                .forEach(key -> assertThat(definition.get("properties").has(key.asText()))
                        .isTrue());
        for (Map.Entry<String, JsonNode> property : definition.get("properties").properties()) {
            JsonNode schema = property.getValue();
            assertThat(schema.fieldNames()).toIterable().as(property.getKey()).contains("title", "description", "type");
            if (property.getKey()
                    .matches("(?i).*(password|Key(?<=accountKey|secretKey)|connection(Uri)?String|jaas.*|notifyUri)")) {
                assertThat(schema.path("format").asText()).as(property.getKey()).isEqualTo("password");
                assertThat(schema.path("x-descriptors").toString()).contains("urn:camel:group:credentials");
            }
        }
    }

    /** The component refuses an unknown option or value, so this finds a property that has fallen out of step. */
    @ParameterizedTest
    @MethodSource("kamelets")
    void theComponentTakesEveryPropertyAndChoice(Path file) throws Exception {
        JsonNode kamelet = Resources.yaml(file);
        JsonNode properties = kamelet.at("/spec/definition/properties");
        String name = kamelet.at("/metadata/name").asText();
        int rounds = Math.max(
                2,
                properties.findValues("enum").stream()
                        .mapToInt(JsonNode::size)
                        .max()
                        .orElse(0));
        for (int round = 0; round < rounds; round++) {
            StringJoiner uri = new StringJoiner("&", "kamelet:" + name + "?", "");
            for (Map.Entry<String, JsonNode> property : properties.properties()) {
                // A source takes an include list or an exclude list, and not both.
                if (!property.getKey().endsWith(round % 2 == 0 ? "ExcludeList" : "IncludeList")) {
                    uri.add(property.getKey() + "=RAW(" + sample(property.getValue(), round) + ")");
                }
            }
            try (Running running = new Running(new Properties())) {
                running.wire(Running.yaml(route(
                        name.endsWith("-source") ? uri.toString() : name.endsWith("-sink") ? SOURCE : "direct:in",
                        name.endsWith("-source") ? SINK : uri.toString())));
                assertThat(Pipelines.of(running.context).wirings()).hasSize(name.endsWith("-action") ? 0 : 1);
            }
        }
    }

    @Test
    void aMisspeltPropertyIsRefused() {
        assertThatThrownBy(() -> wire(SINK + "&insertConflictStratgy=FAIL", new Properties()))
                .rootCause()
                .hasMessageContainingAll("insertConflictStratgy", "insertConflictStrategy");
    }

    @Test
    void aPropertyThatTheKameletSetsItselfIsRefused() {
        String sink = "kamelet:bactrian-endpoint-sink?pipeline=shop&endpoint=log:changes&stateJdbcUrl=a&stateUsername=b"
                + "&statePassword=c&stateStore=embedded";
        assertThatThrownBy(() -> wire(sink, new Properties())).rootCause().hasMessageContaining("stateStore itself");
    }

    @Test
    void aRouteThatIsAddedLateIsRefused() {
        Running running = closing(new Running(new Properties()));
        running.context.start();
        assertThatThrownBy(() -> running.wire(Running.yaml(route(SOURCE, SINK))))
                .rootCause()
                .hasMessageContaining("has no target");
    }

    @Test
    void theTailOfAnUnprotectedPasswordIsNotShown() {
        assertThatThrownBy(() -> wire(SINK + "&tail", new Properties()))
                .rootCause()
                .hasMessageContaining("RAW(...)")
                .hasMessageNotContaining("tail");
    }

    @Test
    void propertiesComeInCamelsSpellingsAndForOneRouteOfSeveral() throws Exception {
        Properties properties = new Properties();
        properties.setProperty("camel.kamelet.bactrian-jdbc-sink.apply-threads", "3");
        properties.setProperty("camel.kamelet.bactrian-jdbc-sink.sink.entity.public.Order-Items.table", "a+b,c");
        TargetOptions options = wire(SINK.replace("sink?", "sink/sink?"), properties);
        assertThat(options.applyThreads()).isEqualTo(3);
        assertThat(options.entities()).containsOnlyKeys("public.Order-Items");
        assertThat(options.of("public.Order-Items").table()).isEqualTo("a+b,c");
    }

    private TargetOptions wire(String sink, Properties properties) throws Exception {
        Running running = closing(new Running(properties));
        running.wire(Running.yaml(route(SOURCE, sink)));
        return Pipelines.of(running.context).wirings().get(0).options();
    }

    private static String route(String from, String to) {
        return "- route: {id: example, from: {uri: '%s', steps: [to: '%s']}}".formatted(from, to);
    }

    private static String sample(JsonNode property, int round) {
        if (property.has("enum")) {
            return property.get("enum").get(round % property.get("enum").size()).asText();
        }
        return (property.has("example") ? property.get("example") : property.path("default")).asText("shop");
    }
}
