package io.bactrian.catalog.internal.ravendb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bactrian.Column;
import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.connection.ClientErrors;
import io.bactrian.catalog.internal.connection.Digests;
import io.bactrian.catalog.internal.documents.JsonValues;
import io.bactrian.catalog.internal.documents.KeyText;
import io.bactrian.catalog.internal.documents.SharedClient;
import io.bactrian.catalog.internal.keyed.KeyedStore;
import io.bactrian.spi.Delivery;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.UndeliverableException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import net.ravendb.client.documents.DocumentStore;
import net.ravendb.client.documents.IDocumentStore;
import net.ravendb.client.documents.commands.GetDocumentsCommand;
import net.ravendb.client.documents.commands.GetDocumentsResult;
import net.ravendb.client.documents.commands.batches.DeleteCommandData;
import net.ravendb.client.documents.commands.batches.ICommandData;
import net.ravendb.client.documents.commands.batches.PutCommandDataWithJson;
import net.ravendb.client.documents.commands.batches.SingleNodeBatchCommand;
import net.ravendb.client.documents.conventions.DocumentConventions;
import net.ravendb.client.exceptions.BadRequestException;
import net.ravendb.client.exceptions.database.DatabaseDoesNotExistException;
import net.ravendb.client.exceptions.documents.DocumentCollectionMismatchException;
import net.ravendb.client.exceptions.documents.DocumentConflictException;
import net.ravendb.client.exceptions.security.SecurityException;
import net.ravendb.client.http.RavenCommand;
import org.jspecify.annotations.Nullable;

/** A database of RavenDB: a table is a collection, and a row is the document {@code table/key}. */
public final class RavenStore implements KeyedStore<String, JsonNode> {
    private static final String METADATA = "@metadata";
    private static final String COLLECTION = "@collection";
    private static final int PAGE = 256;

    /** An id that ends in one of these asks the server to number it. */
    private static final String SPECIAL = "/|\\";

    private static final KeyText TABLES = new KeyText(SPECIAL, 255);

    /** Ids are compared without regard to case, so capitals are escaped. */
    private static final KeyText IDS = new KeyText(SPECIAL + "ABCDEFGHIJKLMNOPQRSTUVWXYZ", 512);

    private final String name;
    private final SharedClient<IDocumentStore> client;
    private final String database;
    private final Map<String, String> collections = new HashMap<>();

    /** {@code name} is what messages call the target. */
    public RavenStore(String name, SharedClient<IDocumentStore> client, String database) {
        this.name = name;
        this.client = client;
        this.database = database;
    }

    /** A client without a certificate. */
    public static SharedClient<IDocumentStore> client(String url, String database) {
        return new SharedClient<>(
                () -> {
                    DocumentStore store = new DocumentStore(url, database);
                    store.getConventions().setRequestTimeout(Duration.ofMinutes(1));
                    return store.initialize();
                },
                IDocumentStore::close);
    }

    @Override
    public void connect() {
        get(List.of("bactrian"));
    }

    @Override
    public String table(Delivery delivery) {
        String collection = delivery.destination();
        String other = collections.computeIfAbsent(collection.toLowerCase(Locale.ROOT), unused -> collection);
        if (!other.equals(collection)) {
            throw RefusalException.other(
                    "RavenDB takes " + collection + " and " + other + " for one collection. Set the option table",
                    null,
                    null);
        } else if (delivery.change().shape().indexOf(METADATA) >= 0) {
            throw RefusalException.other(
                    "RavenDB keeps the field " + METADATA + " for itself. Set rename." + METADATA, null, null);
        }
        return collection;
    }

    /** RavenDB has 64-bit integers and doubles. */
    @Override
    public JsonNode encode(String collection, Column column, Object value) {
        return (value instanceof Long ? JsonValues.EXACT : JsonValues.DOUBLES)
                .encode(column.name(), column.type().kind(), value);
    }

    private static String prefix(String collection) {
        return TABLES.of("", List.of(collection)) + "/";
    }

    private static String id(String collection, Map<String, Object> key) {
        String prefix = prefix(collection);
        String id = IDS.of(prefix, List.copyOf(key.values()));
        boolean foreignCapital =
                id.substring(prefix.length()).codePoints().anyMatch(c -> c > 127 && Character.toLowerCase(c) != c);
        return foreignCapital ? prefix + "~~" + Digests.hex(24, id) : id;
    }

    @Override
    public void write(List<Write<String, JsonNode>> writes) {
        for (int from = 0; from < writes.size(); from += PAGE) {
            List<Write<String, JsonNode>> page = writes.subList(from, Math.min(writes.size(), from + PAGE));
            try {
                send(page);
            } catch (RefusalException unattributed) {
                for (Write<String, JsonNode> write : page) {
                    try {
                        send(List.of(write));
                    } catch (RefusalException refusal) {
                        throw new UndeliverableException(write.delivery(), refusal);
                    }
                }
            }
        }
    }

    /** A put replaces the document, so an update starts from the stored one, and fails if that changes meanwhile. */
    private void send(List<Write<String, JsonNode>> writes) {
        Map<String, ObjectNode> stored = get(writes.stream()
                .filter(write -> write.values() != null && !write.whole())
                .map(write -> id(write.table(), write.key()))
                .toList());
        List<ICommandData> commands = new ArrayList<>();
        for (Write<String, JsonNode> write : writes) {
            String id = id(write.table(), write.key());
            Map<String, @Nullable JsonNode> row = write.values();
            if (row == null) {
                commands.add(new DeleteCommandData(id, null));
                continue;
            }
            ObjectNode document =
                    stored.getOrDefault(id.toLowerCase(Locale.ROOT), JsonNodeFactory.instance.objectNode());
            row.forEach(document::set);
            ObjectNode metadata = document.withObjectProperty(METADATA).put(COLLECTION, write.table());
            String version = metadata.path("@change-vector").textValue();
            commands.add(new PutCommandDataWithJson(id, version, null, document));
        }
        commit(commands);
    }

    private void commit(List<ICommandData> commands) {
        if (!commands.isEmpty()) {
            try (SingleNodeBatchCommand batch = new SingleNodeBatchCommand(conventions(), commands)) {
                execute(batch);
            }
        }
    }

    /** By their ids in lower case. */
    private Map<String, ObjectNode> get(List<String> ids) {
        Map<String, ObjectNode> found = new HashMap<>();
        if (!ids.isEmpty()) {
            GetDocumentsCommand get = new GetDocumentsCommand(conventions(), ids.toArray(String[]::new), null, false) {
                /** The client would round the numbers of fields that only the target has. */
                @Override
                public void setResponse(@Nullable String response, boolean fromCache) throws IOException {
                    if (response != null) {
                        result = new GetDocumentsResult();
                        result.setResults(JsonValues.MAPPER.readTree(response).withArrayProperty("Results"));
                    }
                }
            };
            documents(get).forEach(document -> found.put(idOf(document).toLowerCase(Locale.ROOT), document));
        }
        return found;
    }

    private List<ObjectNode> documents(GetDocumentsCommand get) {
        execute(get);
        List<ObjectNode> found = new ArrayList<>();
        if (get.getResult() != null) {
            for (JsonNode result : get.getResult().getResults()) {
                if (result instanceof ObjectNode document) {
                    found.add(document);
                }
            }
        }
        return found;
    }

    private static String idOf(ObjectNode document) {
        return document.path(METADATA).path("@id").asText();
    }

    @Override
    public Optional<Map<String, @Nullable JsonNode>> read(
            String collection, Map<String, Object> key, List<String> columns) {
        return get(List.of(id(collection, key))).values().stream().findFirst().map(document -> {
            Map<String, @Nullable JsonNode> row = new LinkedHashMap<>();
            columns.forEach(column -> row.put(column, document.get(column)));
            return row;
        });
    }

    /** Documents are listed by their ids, because an index may be stale. */
    @Override
    public void truncate(String collection, Delivery delivery) {
        int kept = 0;
        List<ObjectNode> page;
        do {
            page = documents(
                    new GetDocumentsCommand(conventions(), prefix(collection), null, null, null, kept, PAGE, false));
            List<ICommandData> deletes = page.stream()
                    .filter(document -> collection.equalsIgnoreCase(
                                    document.path(METADATA).path(COLLECTION).asText())
                            && delivery.constants().entrySet().stream()
                                    .allMatch(constant -> constant.getValue()
                                            .equals(document.path(constant.getKey())
                                                    .asText(null))))
                    .<ICommandData>map(document -> new DeleteCommandData(idOf(document), null))
                    .toList();
            commit(deletes);
            kept += page.size() - deletes.size();
        } while (page.size() == PAGE);
    }

    private DocumentConventions conventions() {
        return client.get().getConventions();
    }

    private void execute(RavenCommand<?> command) {
        try {
            client.get().getRequestExecutor(database).execute(command);
        } catch (RuntimeException e) {
            throw translate(e);
        }
    }

    private RuntimeException translate(RuntimeException error) {
        // The server's text goes on with its own stack trace.
        String text = ClientErrors.text(String.valueOf(error.getMessage()).replaceFirst("(?s)\\R\\s+at .*", ""));
        if (is(error, SecurityException.class) || is(error, DatabaseDoesNotExistException.class)) {
            return new ConfigurationException(
                    "Cannot open \"" + name + "\": " + text
                            + ". Check the database's name and the client's certificate.",
                    error);
        }
        return is(error, DocumentCollectionMismatchException.class)
                        || is(error, DocumentConflictException.class)
                        || is(error, BadRequestException.class)
                ? RefusalException.other(text, error, null)
                : new OutageException("\"" + name + "\" is not available: " + text, error);
    }

    private static boolean is(Throwable error, Class<?> type) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause).anyMatch(type::isInstance);
    }

    @Override
    public void close() {
        client.close();
    }
}
