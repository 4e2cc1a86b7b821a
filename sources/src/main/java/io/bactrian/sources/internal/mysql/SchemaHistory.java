package io.bactrian.sources.internal.mysql;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.bactrian.ConfigurationException;
import io.bactrian.internal.source.Feed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * The captured tables' definitions at each position, which the binlog's rows do not carry. It is a journal in the
 * pipeline's state. Each version is named by its content, so that a replay writes nothing twice.
 */
final class SchemaHistory {
    private static final String JOURNAL = "mysql-schema";
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A snapshot's tables, with no parent; or how a statement has changed its parent's. */
    record Version(String parent, List<MySqlTable> tables, List<String> dropped) {
        static Version of(Map<String, MySqlCatalog.Entry> catalog) {
            return new Version(
                    "", catalog.values().stream().map(MySqlCatalog.Entry::table).toList(), List.of());
        }

        byte[] bytes() {
            try {
                return JSON.writeValueAsBytes(this);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        String id() {
            return idOf(bytes());
        }
    }

    private final Map<String, byte[]> versions = new HashMap<>();
    private final Consumer<byte[]> journal;

    SchemaHistory(Feed feed) {
        this(entry -> feed.appendJournal(JOURNAL, entry));
        feed.journal(JOURNAL).forEach(entry -> versions.put(idOf(entry), entry));
    }

    private SchemaHistory(Consumer<byte[]> journal) {
        this.journal = journal;
    }

    /** An empty history that lives in memory alone. */
    static SchemaHistory unstored() {
        return new SchemaHistory(entry -> {});
    }

    private static String idOf(byte[] entry) {
        return UUID.nameUUIDFromBytes(entry).toString().replace("-", "");
    }

    /** Stores a version, and returns its id. */
    String add(Version version) {
        byte[] entry = version.bytes();
        String id = idOf(entry);
        if (!versions.containsKey(id)) {
            journal.accept(entry);
            versions.put(id, entry);
        }
        return id;
    }

    /** The id of a version that is another with these definitions. */
    String extend(String parent, List<MySqlTable> tables) {
        Map<String, MySqlTable> known = tablesAt(parent);
        List<MySqlTable> differing = tables.stream()
                .map(table -> table.succeeding(known.get(table.entity())))
                .filter(table -> !table.equals(known.get(table.entity())))
                .toList();
        return differing.isEmpty() ? parent : add(new Version(parent, differing, List.of()));
    }

    /** By entity. */
    Map<String, MySqlTable> tablesAt(String id) {
        Deque<Version> line = new ArrayDeque<>();
        for (String next = id; !next.isEmpty(); next = line.getFirst().parent()) {
            line.addFirst(read(next));
        }
        Map<String, MySqlTable> tables = new HashMap<>();
        for (Version version : line) {
            version.dropped().forEach(tables::remove);
            version.tables().forEach(table -> tables.put(table.entity(), table));
        }
        return tables;
    }

    private Version read(String id) {
        byte[] entry = versions.get(id);
        if (entry == null) {
            throw new ConfigurationException(
                    "The pipeline's state lacks the source's schema " + id + ", so the binlog cannot be"
                            + " read. Restore the state, or remove the pipeline (bactrian remove) and start it anew.");
        }
        try {
            return JSON.readValue(entry, Version.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
