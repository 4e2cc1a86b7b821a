package io.bactrian.catalog.internal.documents;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bactrian.catalog.JsonStore;
import io.bactrian.catalog.JsonStoreProvider;
import io.bactrian.catalog.internal.split.StateStores;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.Target;
import io.bactrian.spi.UniqueIndex;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An outside author's {@link JsonStore} as a database of documents. A document's version is its text as stored. */
public final class JsonStoreAdapter implements DocumentStore<JsonDocument> {
    private static final KeyText KEYS = new KeyText("", 200);

    private final JsonStore store;

    private JsonStoreAdapter(JsonStore store) {
        this.store = store;
    }

    /** Connects to nothing yet. */
    public static Target target(
            String name, JsonStoreProvider provider, String address, Map<String, String> options, StateStores state) {
        return new DocumentTarget<>(
                name,
                provider.entry(),
                SharedClient.borrowed(provider),
                client -> new JsonStoreAdapter(client.open(address, options)),
                state);
    }

    @Override
    public Optional<Table> describe(String name, List<TableColumn> columns, List<String> key) {
        JsonDocument.requireKey(columns, key);
        return Optional.of(new Table(
                "", name, columns, List.of(new UniqueIndex("key", key, true, false)), List.of(), false, false));
    }

    @Override
    public void create(String name, List<String> key) {
        if (key.isEmpty()) {
            throw RefusalException.other("its rows are stored by key, and it has none. Set keyColumns", null, null);
        }
    }

    @Override
    public DocumentLayout<JsonDocument> layout(Table table) {
        return new JsonLayout(KEYS, "", JsonDocument.keyOf(table));
    }

    @Override
    public @Nullable Object readBack(TableColumn column, Object value) {
        return JsonValues.EXACT.readBack(column, value);
    }

    @Override
    public Map<String, JsonDocument> get(String table, Collection<String> keys) {
        Map<String, JsonDocument> found = new HashMap<>();
        if (!keys.isEmpty()) {
            store.get(table, keys).forEach((key, json) -> found.put(key, document(key, json)));
        }
        return found;
    }

    @Override
    public void select(Table table, List<TableColumn> by, List<@Nullable Object[]> keys, Consumer<JsonDocument> found) {
        store.scan(table.name(), (key, json) -> found.accept(document(key, json)));
    }

    @Override
    public List<@Nullable JsonDocument> write(String table, List<Edit<JsonDocument>> edits, boolean ordered) {
        List<JsonStore.Edit> texts = new ArrayList<>();
        List<@Nullable JsonDocument> stored = new ArrayList<>();
        for (Edit<JsonDocument> edit : edits) {
            JsonDocument before = edit.before();
            JsonDocument after = edit.after();
            JsonDocument written = after == null
                    ? null
                    : new JsonDocument(edit.address(), after.body(), new String(bytes(after), UTF_8));
            texts.add(new JsonStore.Edit(edit.address(), text(before), text(written)));
            stored.add(written);
        }
        store.write(table, texts);
        return stored;
    }

    private static @Nullable String text(@Nullable JsonDocument document) {
        return document == null ? null : document.version();
    }

    private static JsonDocument document(String key, String json) {
        return JsonDocument.parse(key, json.getBytes(UTF_8), json);
    }

    @Override
    public byte[] bytes(JsonDocument document) {
        return JsonValues.bytes(document.body());
    }

    @Override
    public JsonDocument parse(String key, byte[] bytes) {
        return document(key, new String(bytes, UTF_8));
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "a row with this key exists in " + table.name();
    }

    @Override
    public void close() {
        store.close();
    }
}
