package io.bactrian.sources.internal.debezium;

import static java.util.Objects.requireNonNull;

import io.bactrian.internal.source.Feed;
import io.debezium.document.DocumentReader;
import io.debezium.document.DocumentWriter;
import io.debezium.relational.history.AbstractSchemaHistory;
import io.debezium.relational.history.HistoryRecord;
import io.debezium.relational.history.SchemaHistoryException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Debezium's schema history, kept in the pipeline's state. A record is durable before Debezium emits anything after it,
 * so the history always reaches the committed position. Debezium makes this class by name, and it finds its journal by
 * a token in the task's properties.
 */
public final class JournalHistory extends AbstractSchemaHistory {
    private static final String JOURNAL = "debezium-schema";
    private static final String TOKEN = CONFIGURATION_FIELD_PREFIX_STRING + "bactrian.token";
    private static final Map<String, Attachment> ATTACHED = new ConcurrentHashMap<>();

    /** One task's history. Close it after the task. */
    public static final class Attachment implements AutoCloseable {
        private final String token = UUID.randomUUID().toString();
        private final List<byte[]> entries;
        private final Consumer<byte[]> journal;

        private Attachment(Map<String, String> properties, List<byte[]> entries, Consumer<byte[]> journal) {
            this.entries = List.copyOf(entries);
            this.journal = journal;
            properties.put("schema.history.internal", JournalHistory.class.getName());
            properties.put(TOKEN, token);
            ATTACHED.put(token, this);
        }

        @Override
        public void close() {
            ATTACHED.remove(token);
        }
    }

    /** Sets a task's properties so that it starts with these entries, and gives new ones to a journal. */
    public static Attachment attach(Map<String, String> properties, List<byte[]> entries, Consumer<byte[]> journal) {
        return new Attachment(properties, entries, journal);
    }

    /** The pipeline's history. */
    public static List<byte[]> entries(Feed feed) {
        return feed.journal(JOURNAL);
    }

    /** Adds to the pipeline's history, durably. */
    public static Consumer<byte[]> journal(Feed feed) {
        return entry -> feed.appendJournal(JOURNAL, entry);
    }

    private Attachment attachment() {
        return requireNonNull(ATTACHED.get(config.getString(TOKEN)), "the schema history is closed");
    }

    @Override
    protected void storeRecord(HistoryRecord record) {
        try {
            byte[] entry =
                    DocumentWriter.defaultWriter().write(record.document()).getBytes(StandardCharsets.UTF_8);
            attachment().journal.accept(entry);
        } catch (IOException e) {
            throw new SchemaHistoryException("Cannot store the schema history", e);
        }
    }

    @Override
    protected void recoverRecords(Consumer<HistoryRecord> records) {
        try {
            for (byte[] entry : attachment().entries) {
                records.accept(new HistoryRecord(
                        DocumentReader.defaultReader().read(new String(entry, StandardCharsets.UTF_8))));
            }
        } catch (IOException e) {
            throw new SchemaHistoryException("The schema history in the pipeline's state is damaged", e);
        }
    }

    @Override
    public boolean exists() {
        return !attachment().entries.isEmpty();
    }

    @Override
    public boolean storageExists() {
        return true;
    }
}
