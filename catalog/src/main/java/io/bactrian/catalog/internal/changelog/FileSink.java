package io.bactrian.catalog.internal.changelog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bactrian.spi.ChangeSink;
import io.bactrian.spi.Delivery;
import io.bactrian.spi.OutageException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * JSON Lines files: one for each entity in a write, named after its first change. A write that is sent again begins
 * with the same change, so its file takes the place of the first attempt's. That is why no file is cut by size: an
 * attempt that cut elsewhere would leave a file that overlaps the others.
 */
public final class FileSink implements ChangeSink {
    private static final Logger LOG = LoggerFactory.getLogger(FileSink.class);
    private static final int MEMORY = 16 << 20;

    private final LogDestination sender;
    private final Encoder encoder;
    private final BiFunction<String, Long, Map<String, Object>> headers;
    private final Map<String, Lines> files = new LinkedHashMap<>();
    private long held;

    /** {@code headers} makes those that give a file its name and its length. */
    public FileSink(LogDestination sender, Encoder encoder, BiFunction<String, Long, Map<String, Object>> headers) {
        this.sender = sender;
        this.encoder = encoder;
        this.headers = headers;
    }

    @Override
    public void add(Delivery delivery) {
        byte[] line = encoder.value(delivery, delivery.change(), ChangeId.of(delivery, 0));
        Lines lines = files.get(delivery.change().entity());
        if (lines == null) {
            lines = new Lines(name(delivery));
            files.put(delivery.change().entity(), lines);
        }
        lines.memory.writeBytes(line);
        lines.memory.write('\n');
        lines.size += line.length + 1L;
        held += line.length + 1L;
        if (held > MEMORY) {
            files.values().forEach(Lines::spill);
            held = 0;
        }
    }

    private String name(Delivery delivery) {
        String entity = escape(delivery.change().entity());
        String name = delivery.named()
                ? Arrays.stream(delivery.destination().split("/"))
                                .filter(part -> !part.isEmpty())
                                .map(FileSink::escape)
                                .collect(Collectors.joining("/"))
                        + "/" + ChangeId.of(delivery) + "." + entity
                : entity + "/" + ChangeId.of(delivery);
        // Some file systems would take the names of "Orders" and orders for one.
        boolean twin = files.values().stream().anyMatch(other -> other.name.equalsIgnoreCase(name + ".jsonl"));
        return name + (twin ? "." + Integer.toHexString(entity.hashCode()) : "") + ".jsonl";
    }

    /** A table's name stays a name: no way out of the folder, no hidden file, and no expression for Camel to evaluate. */
    static String escape(String name) {
        StringBuilder safe = new StringBuilder();
        for (byte each : name.getBytes(UTF_8)) {
            boolean plain = each > 0
                    && (Character.isLetterOrDigit(each)
                            || "_-=".indexOf(each) >= 0
                            || (each == '.' && !safe.isEmpty()));
            safe.append(plain ? Character.toString(each) : "~" + HexFormat.of().toHexDigits(each));
        }
        return safe.toString();
    }

    @Override
    public void flush() {
        sender.start();
        try {
            for (Lines lines : files.values()) {
                try (InputStream body = lines.open()) {
                    sender.send(body, headers.apply(lines.name, lines.size));
                }
            }
        } catch (IOException e) {
            throw noRoom(e);
        } finally {
            discard();
        }
    }

    @Override
    public void discard() {
        files.values().forEach(Lines::delete);
        files.clear();
        held = 0;
    }

    @Override
    public boolean replaysExactly() {
        return true;
    }

    @Override
    public void close() {
        discard();
        sender.close();
    }

    private static OutageException noRoom(IOException e) {
        return new OutageException(
                "Cannot keep a large file in " + System.getProperty("java.io.tmpdir") + ": " + e
                        + ". Make room there, or set java.io.tmpdir.",
                e);
    }

    /** The content of one file, of which a large write keeps the beginning on disk. */
    private static final class Lines {
        final String name;
        ByteArrayOutputStream memory = new ByteArrayOutputStream();
        long size;
        private @Nullable Path spilled;

        Lines(String name) {
            this.name = name;
        }

        Path spill() {
            try {
                if (spilled == null) {
                    spilled = Files.createTempFile("bactrian-", ".jsonl");
                }
                try (OutputStream file = Files.newOutputStream(spilled, StandardOpenOption.APPEND)) {
                    memory.writeTo(file);
                }
                memory = new ByteArrayOutputStream();
                return spilled;
            } catch (IOException e) {
                throw noRoom(e);
            }
        }

        InputStream open() throws IOException {
            return spilled == null ? new ByteArrayInputStream(memory.toByteArray()) : Files.newInputStream(spill());
        }

        void delete() {
            if (spilled != null && !spilled.toFile().delete()) {
                LOG.debug("Cannot delete {}", spilled);
            }
        }
    }
}
