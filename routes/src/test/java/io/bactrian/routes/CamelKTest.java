package io.bactrian.routes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What can be known of the Camel K resources without a cluster. */
class CamelKTest extends ExampleSupport {
    private static final Path INTEGRATION = Path.of("camel-k/integration.yaml");
    private static final Path PIPE = Path.of("camel-k/pipe.yaml");

    /** A folder with a release's CRDs. Without it, those of 2.4 are used, which is the last that is published as a jar. */
    private static final String RELEASE = System.getenv("CAMEL_K_CRDS");

    static Stream<Path> resources() {
        return Stream.concat(Stream.of(INTEGRATION, PIPE), Resources.in("kamelets", ".yaml").stream());
    }

    @ParameterizedTest
    @MethodSource("resources")
    void fitsItsCustomResourceDefinition(Path file) throws IOException {
        assertThat(violations(Resources.yaml(file))).isEmpty();
    }

    @Test
    void aMisspeltTraitWouldBeFound() throws IOException {
        JsonNode integration = Resources.yaml(INTEGRATION);
        ((ObjectNode) integration.at("/spec/traits/health")).put("readinessProbe", true);
        assertThat(violations(integration)).singleElement().asString().contains("readinessProbe");
    }

    @Test
    void theSecretHoldsEveryPropertyOfBoth() throws Exception {
        JsonNode secret = Resources.yaml(Path.of("camel-k/secret.yaml"));
        Properties properties = new Properties();
        properties.load(
                new StringReader(secret.at("/stringData/shop.properties").asText()));
        JsonNode integration = Resources.yaml(INTEGRATION).get("spec");
        JsonNode pipe = Resources.yaml(PIPE);

        assertThat(integration.at("/traits/mount").toString())
                .isEqualTo(
                        "{\"configs\":[\"secret:%s\"]}",
                        secret.at("/metadata/name").asText());
        assertThat(pipe.at("/spec/traits")).isEqualTo(integration.get("traits"));
        // The Pipe's controller ignores the first, and beside spec.traits the second.
        assertThat(pipe.get("spec").has("integration")).isFalse();
        assertThat(pipe.get("metadata").has("annotations")).isFalse();
        closing(new Running(properties))
                .wire(Running.yaml(Resources.YAML.writeValueAsString(integration.get("flows"))));
        String route = Resources.asRoute(pipe, properties);
        closing(new Running(properties)).wire(Running.yaml(route));
    }

    private static List<String> violations(JsonNode resource) throws IOException {
        String plural = resource.get("kind").asText().toLowerCase(Locale.ROOT) + "s";
        try (InputStream definition = definition(plural)) {
            JsonNode version = Resources.YAML.readTree(definition).at("/spec/versions/0");
            assertThat(resource.get("apiVersion").asText())
                    .isEqualTo("camel.apache.org/" + version.get("name").asText());
            JsonNode schema = version.at("/schema/openAPIV3Schema");
            if (RELEASE == null && !plural.equals("kamelets")) {
                addNewerFields((ObjectNode) schema.at("/properties/spec/properties"));
            }
            close(schema);
            return JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V4)
                    .getSchema(schema)
                    .validate(resource)
                    .stream()
                    .map(ValidationMessage::getMessage)
                    .toList();
        }
    }

    private static InputStream definition(String plural) throws IOException {
        String file = "camel.apache.org_" + plural + ".yaml";
        return RELEASE == null
                ? CamelKTest.class.getResourceAsStream("/" + file)
                : Files.newInputStream(Path.of(RELEASE, file));
    }

    /** The two fields of Camel K 2.9 that the resources use. */
    private static void addNewerFields(ObjectNode spec) {
        if (spec.has("integration")) {
            spec.set("traits", spec.at("/integration/properties/traits"));
        }
        ((ObjectNode) spec.at("/traits/properties/camel/properties"))
                .putObject("runtimeProvider")
                .putArray("enum")
                .add("quarkus")
                .add("plain-quarkus");
    }

    /** Kubernetes drops or refuses the fields that a schema does not name, where JSON Schema would admit them. */
    private static void close(JsonNode schema) {
        if (schema.has("properties") && !schema.has("x-kubernetes-preserve-unknown-fields")) {
            ((ObjectNode) schema).put("additionalProperties", false);
        }
        schema.path("properties").forEach(CamelKTest::close);
        Stream.of("items", "additionalProperties")
                .filter(schema::has)
                .map(schema::get)
                .forEach(CamelKTest::close);
    }
}
