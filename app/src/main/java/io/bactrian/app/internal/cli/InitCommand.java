package io.bactrian.app.internal.cli;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.Values;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Writes a commented route from two URLs, and a JSON schema for editors beside it."
                + " Connects to nothing, stores no password, and overwrites no file.")
final class InitCommand implements Callable<Integer> {
    /** A slot's name is "bactrian_" and the id, and has at most 63 characters. */
    private static final int LONGEST_ID = 54;

    @Parameters(
            paramLabel = "FILE",
            description = "The route file to write, such as shop.yaml. The pipeline is named after it.")
    private Path file = Path.of("");

    @Option(
            names = "--from",
            required = true,
            paramLabel = "URL",
            description = "The source, as a JDBC or MongoDB URL with its user.")
    private String from = "";

    @Option(names = "--to", required = true, paramLabel = "URL", description = "The target, as a JDBC or MongoDB URL.")
    private String to = "";

    @Override
    public Integer call() throws IOException {
        String name = String.valueOf(file.getFileName());
        if (name.endsWith(".java")) {
            throw new ConfigurationException(
                    "Cannot write " + Values.oneLine(name) + ": init writes YAML. Name the file like shop.yaml.");
        }
        RouteTemplate template = new RouteTemplate(DatabaseUrl.parse("--from", from), DatabaseUrl.parse("--to", to));
        String schemaName = "bactrian-" + template.sourceScheme().replace("debezium-", "") + ".schema.json";
        String schema = RouteJsonSchema.of(template.sourceScheme());
        create(file, template.yaml(id(name), schemaName));
        Path schemaFile = file.resolveSibling(schemaName);
        if (Files.notExists(schemaFile)) {
            create(schemaFile, schema);
        }
        String shown = Values.oneLine(file.toString());
        System.out.println("Wrote " + shown + ". With " + schemaName + " beside it, editors complete its options.");
        if (!template.ignored().isEmpty()) {
            System.out.println("These parameters of --from have no option, and were left out: "
                    + String.join(", ", template.ignored()) + ".");
        }
        if (!template.variables().isEmpty()) {
            System.out.println("It holds no password. Set these environment variables: "
                    + String.join(", ", template.variables()) + ".");
        }
        System.out.println("Next: bactrian check " + shown);
        return 0;
    }

    private static String id(String fileName) {
        String id = fileName.replaceFirst("\\..*", "")
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9_]+", "-")
                .replaceAll("^-|-$", "");
        // YAML would read some ids as numbers or constants.
        String word =
                id.matches("[a-z].*") && !id.matches("null|true|false") ? id : ("route-" + id).replaceFirst("-$", "");
        return word.substring(0, Math.min(word.length(), LONGEST_ID));
    }

    private static void create(Path path, String text) {
        String action = "Cannot write " + Values.oneLine(path.toString()) + ": ";
        try {
            Files.writeString(path, text, StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw new ConfigurationException(action + "it exists, and init overwrites nothing. Name another file.", e);
        } catch (NoSuchFileException e) {
            throw new ConfigurationException(action + "its folder does not exist. Create that first.", e);
        } catch (AccessDeniedException e) {
            throw new ConfigurationException(action + "permission denied.", e);
        } catch (IOException e) {
            throw new ConfigurationException(action + e.getMessage(), e);
        }
    }
}
