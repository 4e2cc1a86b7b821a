package io.bactrian.app.internal.cli;

import io.bactrian.ConfigurationException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.ResourceHelper;

/** The text of a route file, whatever the editor did to its line ends and its byte order mark. */
record RouteFile(Path path, String text) {
    private static final long LARGEST = 3_000_000;

    static RouteFile read(Path path) {
        try {
            if (Files.isDirectory(path)) {
                throw new ConfigurationException("Cannot read " + path + ": it is a folder. Name the files in it.");
            } else if (Files.size(path) > LARGEST) {
                throw new ConfigurationException("Cannot read " + path + ": it is too large for a route file.");
            }
            return new RouteFile(path, decode(path, Files.readAllBytes(path)).replaceAll("\r+\n|\r", "\n"));
        } catch (NoSuchFileException e) {
            throw new ConfigurationException("Cannot read " + path + ": there is no such file.", e);
        } catch (AccessDeniedException e) {
            throw new ConfigurationException("Cannot read " + path + ": permission denied.", e);
        } catch (IOException e) {
            throw new ConfigurationException("Cannot read " + path + ": " + e.getMessage(), e);
        }
    }

    /** No code page is guessed: the wrong one would change a password or a table's name without a word. */
    private static String decode(Path path, byte[] bytes) {
        int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
        Charset charset = mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
        CharBuffer chars = CharBuffer.allocate(bytes.length);
        boolean broken =
                charset.newDecoder().decode(ByteBuffer.wrap(bytes), chars, true).isError();
        String text = chars.flip().toString();
        if (broken || text.indexOf(0) >= 0) {
            long line = 1
                    + text.chars().takeWhile(c -> c != 0).filter(c -> c == '\n').count();
            throw new ConfigurationException(
                    "Cannot read " + path + ", line " + line + ": the text is not UTF-8. Save the file as UTF-8.");
        }
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    boolean isJava() {
        return path.toString().endsWith(".java");
    }

    boolean isXml() {
        return path.toString().toLowerCase(Locale.ROOT).endsWith(".xml");
    }

    /** Camel picks the language by all after the name's first dot. What is not Java or XML is YAML, which includes JSON. */
    Resource resource() {
        String name = String.valueOf(path.getFileName());
        String location = isJava() || name.matches("[^.]+(\\.kamelet)?\\.yaml")
                ? name
                : name.replace('.', '_') + (isXml() ? ".xml" : ".yaml");
        return ResourceHelper.fromBytes(
                path.resolveSibling(location).toString(), text.getBytes(StandardCharsets.UTF_8));
    }

    /** The number of the first such line. */
    Optional<Integer> lineWith(Predicate<String> trait) {
        List<String> lines = text.lines().toList();
        return IntStream.rangeClosed(1, lines.size())
                .filter(line -> trait.test(lines.get(line - 1)))
                .boxed()
                .findFirst();
    }

    /** {@code line}: counted from 1. */
    ConfigurationException mistake(int line, String cause) {
        return new ConfigurationException("Cannot load " + path + ", line " + line + ": " + cause);
    }
}
