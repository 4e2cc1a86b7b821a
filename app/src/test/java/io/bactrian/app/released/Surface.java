package io.bactrian.app.released;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.bactrian.app.internal.cli.Cli;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.PluginHelper;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * What users can rely on in the Bactrian that is on the class path, as lines of {@code subject | fact}. A fact that
 * begins with "requires" is a duty of the user. Any other is a promise to the user.
 */
final class Surface {
    private static final String OF = " | ";
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Set<String> PACKAGES = Set.of(
            "io.bactrian", "io.bactrian.spi", "io.bactrian.catalog", "io.bactrian.catalog.jdbc", "io.bactrian.camel");

    private final SortedSet<String> lines = new TreeSet<>();

    static SortedSet<String> read() throws Exception {
        Surface surface = new Surface();
        surface.types();
        surface.options();
        surface.kamelets();
        Constructor<Cli> cli = Cli.class.getDeclaredConstructor();
        cli.setAccessible(true);
        surface.command(new CommandLine(cli.newInstance()));
        surface.rest();
        return surface.lines;
    }

    /** The promises that are gone, and the duties that are new on a subject which is not. */
    static List<String> breaks(Set<String> released, Set<String> now) {
        Set<String> subjects = released.stream().map(Surface::subject).collect(Collectors.toSet());
        SortedSet<String> breaks = new TreeSet<>();
        released.stream()
                .filter(line -> !isDuty(line) && !now.contains(line))
                .forEach(line -> breaks.add("gone: " + line));
        now.stream()
                .filter(line -> isDuty(line) && !released.contains(line) && subjects.contains(subject(line)))
                .forEach(line -> breaks.add("new: " + line));
        return List.copyOf(breaks);
    }

    private static boolean isDuty(String line) {
        return line.contains(OF + "requires ");
    }

    private static String subject(String line) {
        return line.substring(0, line.indexOf(OF));
    }

    private void add(String subject, String fact) {
        lines.add(subject + OF + fact);
    }

    private void types() throws IllegalAccessException {
        for (JavaClass type : new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("io.bactrian")) {
            if (PACKAGES.contains(type.getPackageName())) {
                TypeFacts.of(type.reflect()).forEach(fact -> add(type.getName(), fact));
            }
        }
    }

    private void options() throws Exception {
        JsonNode options = resource("/META-INF/io/bactrian/camel/bactrian.json").path("properties");
        options.properties().forEach(option -> {
            option("endpoint", option.getKey(), option.getValue(), "defaultValue");
            if (option.getValue().path("required").asBoolean()) {
                add("endpoint", "requires " + option.getKey());
            }
        });
    }

    private void kamelets() throws Exception {
        try (CamelContext camel = new DefaultCamelContext()) {
            for (Resource file : PluginHelper.getPackageScanResourceResolver(camel)
                    .findResources("classpath:kamelets/bactrian-*.kamelet.yaml")) {
                try (InputStream in = file.getInputStream()) {
                    JsonNode kamelet =
                            JSON.valueToTree(new Load(LoadSettings.builder().build()).loadFromInputStream(in));
                    String subject = "kamelet " + kamelet.at("/metadata/name").asText();
                    JsonNode definition = kamelet.at("/spec/definition");
                    definition
                            .path("properties")
                            .properties()
                            .forEach(option -> option(subject, option.getKey(), option.getValue(), "default"));
                    definition.path("required").forEach(name -> add(subject, "requires " + name.asText()));
                }
            }
        }
    }

    private void option(String subject, String name, JsonNode option, String defaultField) {
        add(subject, "option " + name);
        option.path("enum").forEach(value -> add(subject, "option " + name + " takes " + value.asText()));
        if (option.has(defaultField)) {
            add(
                    subject,
                    "option " + name + " is by default "
                            + option.get(defaultField).asText());
        }
    }

    private void command(CommandLine command) {
        String subject = command.getCommandSpec().qualifiedName();
        for (ArgSpec argument : command.getCommandSpec().args()) {
            List<String> names = argument instanceof OptionSpec option
                    ? List.of(option.names())
                    : List.of("argument "
                            + command.getCommandSpec().positionalParameters().indexOf(argument));
            for (String name : names) {
                add(subject, name + (argument.arity().max() == 0 ? "" : " with a value"));
                if (argument.isMultiValue()) {
                    add(subject, name + " many times");
                }
                if (argument.type().isEnum()) {
                    argument.completionCandidates().forEach(value -> add(subject, name + " takes " + value));
                }
            }
            if (argument.required()) {
                add(subject, "requires " + names.get(0));
            }
        }
        command.getSubcommands().values().forEach(this::command);
    }

    private void rest() throws Exception {
        JsonNode api = resource("/io/bactrian/app/internal/api/openapi.json");
        api.path("paths")
                .properties()
                .forEach(path -> path.getValue().properties().forEach(call -> {
                    String subject = call.getKey() + " " + path.getKey();
                    JsonNode operation = call.getValue();
                    for (JsonNode reference : operation.path("parameters")) {
                        JsonNode parameter = resolve(api, reference);
                        String name = "parameter " + parameter.path("name").asText();
                        schema(api, subject, name, parameter.path("schema"), false);
                        if (parameter.path("required").asBoolean()) {
                            add(subject, "requires " + name);
                        }
                    }
                    JsonNode body = resolve(api, operation.path("requestBody"));
                    if (body.path("required").asBoolean()) {
                        add(subject, "requires a body");
                    }
                    body.path("content").forEach(content -> schema(api, subject, "body", content.path("schema"), true));
                    operation
                            .path("responses")
                            .properties()
                            .forEach(status -> resolve(api, status.getValue())
                                    .path("content")
                                    .properties()
                                    .forEach(content -> {
                                        add(subject, status.getKey() + " as " + content.getKey());
                                        schema(
                                                api,
                                                subject,
                                                status.getKey(),
                                                content.getValue().path("schema"),
                                                false);
                                    }));
                }));
    }

    private void schema(JsonNode api, String subject, String place, JsonNode reference, boolean sent) {
        JsonNode schema = resolve(api, reference);
        JsonNode types = schema.path("type");
        for (JsonNode type : types.isArray() ? types : List.of(types)) {
            add(subject, (place + " " + type.asText()).strip());
        }
        schema.path("enum").forEach(value -> add(subject, place + " may be " + value.asText()));
        if (sent) {
            schema.path("required").forEach(name -> add(subject, "requires " + place + "." + name.asText()));
        }
        schema.path("properties")
                .properties()
                .forEach(field -> schema(api, subject, place + "." + field.getKey(), field.getValue(), sent));
        if (schema.has("items")) {
            schema(api, subject, place + "[]", schema.get("items"), sent);
        }
    }

    private static JsonNode resolve(JsonNode api, JsonNode node) {
        return node.has("$ref") ? api.at(node.get("$ref").asText().substring(1)) : node;
    }

    private static JsonNode resource(String name) throws Exception {
        return JSON.readTree(Cli.class.getResource(name));
    }
}
