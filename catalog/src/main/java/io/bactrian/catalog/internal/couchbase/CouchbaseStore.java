package io.bactrian.catalog.internal.couchbase;

import static java.util.Objects.requireNonNull;

import com.couchbase.client.core.error.AuthenticationFailureException;
import com.couchbase.client.core.error.CouchbaseException;
import com.couchbase.client.core.error.DocumentNotFoundException;
import com.couchbase.client.core.error.FeatureNotAvailableException;
import com.couchbase.client.core.error.MutationTokenOutdatedException;
import com.couchbase.client.core.msg.kv.MutationToken;
import com.couchbase.client.core.service.ServiceType;
import com.couchbase.client.java.AsyncCollection;
import com.couchbase.client.java.Bucket;
import com.couchbase.client.java.Cluster;
import com.couchbase.client.java.codec.RawJsonTranscoder;
import com.couchbase.client.java.diagnostics.WaitUntilReadyOptions;
import com.couchbase.client.java.kv.GetOptions;
import com.couchbase.client.java.kv.InsertOptions;
import com.couchbase.client.java.kv.MutationResult;
import com.couchbase.client.java.kv.MutationState;
import com.couchbase.client.java.kv.RemoveOptions;
import com.couchbase.client.java.kv.ReplaceOptions;
import com.couchbase.client.java.kv.ScanOptions;
import com.couchbase.client.java.kv.ScanResult;
import com.couchbase.client.java.kv.ScanType;
import io.bactrian.ConfigurationException;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.Verdict;
import io.bactrian.catalog.internal.connection.ClientErrors;
import io.bactrian.catalog.internal.documents.DocumentLayout;
import io.bactrian.catalog.internal.documents.DocumentStore;
import io.bactrian.catalog.internal.documents.DocumentStore.Edit;
import io.bactrian.catalog.internal.documents.InFlight;
import io.bactrian.catalog.internal.documents.JsonDocument;
import io.bactrian.catalog.internal.documents.JsonLayout;
import io.bactrian.catalog.internal.documents.JsonValues;
import io.bactrian.catalog.internal.documents.KeyText;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Couchbase bucket, through its key-value service alone. */
final class CouchbaseStore implements DocumentStore<JsonDocument> {
    private static final ErrorClassifier ERRORS = new Couchbase().errors();
    private static final String INDEX = "id";

    /** The server's limit is 250 bytes, of which a collection takes up to four. */
    private static final KeyText IDS = new KeyText("", 246);

    private final CouchbaseSettings settings;
    private final Bucket bucket;
    private final Map<Short, MutationToken> written;

    /** {@code written} is the newest write of each vBucket by any session of this target. */
    CouchbaseStore(Cluster cluster, CouchbaseSettings settings, Map<Short, MutationToken> written) {
        this.written = written;
        this.settings = settings;
        this.bucket = cluster.bucket(settings.bucket());
        try {
            bucket.waitUntilReady(
                    settings.connectTimeout(),
                    WaitUntilReadyOptions.waitUntilReadyOptions().serviceTypes(ServiceType.KV));
        } catch (CouchbaseException e) {
            String start =
                    "Cannot open the bucket " + settings.bucket() + " on \"" + settings.name() + "\": " + text(e);
            throw e instanceof AuthenticationFailureException
                            || String.valueOf(e.getMessage()).contains("AUTHENTICATION_ERROR")
                    ? new ConfigurationException(start + ". Check the username, the password and the bucket.", e)
                    : new OutageException(start + ". A wrong bucket or login looks the same", e);
        }
    }

    private AsyncCollection collection(String table) {
        return bucket.async()
                .scope(settings.scope())
                .collection(Objects.requireNonNullElse(settings.collection(), table));
    }

    private String prefix(String table) {
        return settings.collection() == null ? "" : IDS.prefix(table);
    }

    @Override
    public Optional<Table> describe(String name, List<TableColumn> columns, List<String> key) {
        JsonDocument.requireKey(columns, key);
        String collection = collection(name).name();
        boolean usual = settings.scope().equals("_default") && collection.equals("_default");
        if (!usual
                && !call(() -> bucket.collections().getAllScopes().stream()
                        .filter(scope -> scope.name().equals(settings.scope()))
                        .flatMap(scope -> scope.collections().stream())
                        .anyMatch(each -> each.name().equals(collection)))) {
            return Optional.empty();
        }
        return Optional.of(new Table(
                "", name, columns, List.of(new UniqueIndex(INDEX, key, true, false)), List.of(), false, false));
    }

    @Override
    public void create(String name, List<String> key) {
        if (key.isEmpty()) {
            throw RefusalException.other("its documents need ids, and it has no key. Set keyColumns", null, null);
        } else if (describe(name, List.of(), key).isEmpty()) {
            call(() -> {
                bucket.collections()
                        .createCollection(settings.scope(), collection(name).name());
                return true;
            });
        }
    }

    @Override
    public DocumentLayout<JsonDocument> layout(Table table) {
        return new JsonLayout(IDS, prefix(table.name()), JsonDocument.keyOf(table));
    }

    @Override
    public @Nullable Object readBack(TableColumn column, Object value) {
        return JsonValues.EXACT.readBack(column, value);
    }

    @Override
    public Map<String, JsonDocument> get(String table, Collection<String> addresses) {
        AsyncCollection collection = collection(table);
        Map<String, JsonDocument> found = new HashMap<>();
        InFlight.run(
                        List.copyOf(addresses),
                        settings.inFlight(),
                        id -> collection
                                .get(id, GetOptions.getOptions().transcoder(RawJsonTranscoder.INSTANCE))
                                .thenApply(result -> Optional.of(
                                        JsonDocument.parse(id, result.contentAsBytes(), Long.toString(result.cas()))))
                                .exceptionallyCompose(error -> error.getCause() instanceof DocumentNotFoundException
                                        ? CompletableFuture.completedFuture(Optional.empty())
                                        : CompletableFuture.failedFuture(error)),
                        (id, error) -> translate(error))
                .forEach(document -> document.ifPresent(present -> found.put(present.address(), present)));
        return found;
    }

    @Override
    public void select(Table table, List<TableColumn> by, List<@Nullable Object[]> keys, Consumer<JsonDocument> found) {
        String prefix = prefix(table.name());
        // A scan reads the disk, so it has to wait for the writes that are only in memory.
        ScanOptions options = ScanOptions.scanOptions();
        if (!written.isEmpty()) {
            options.consistentWith(MutationState.from(written.values().toArray(MutationToken[]::new)));
        }
        try (Stream<ScanResult> all = bucket.scope(settings.scope())
                .collection(collection(table.name()).name())
                .scan(prefix.isEmpty() ? ScanType.rangeScan(null, null) : ScanType.prefixScan(prefix), options)) {
            all.forEach(each ->
                    found.accept(JsonDocument.parse(each.id(), each.contentAsBytes(), Long.toString(each.cas()))));
        } catch (MutationTokenOutdatedException e) {
            written.clear();
            throw new OutageException("\"" + settings.name() + "\" has failed over: " + text(e), e);
        } catch (FeatureNotAvailableException e) {
            throw RefusalException.other(
                    "a table's documents can only be listed from Couchbase Server 7.6 on. For a truncate, remove them by hand and set onTruncate=SKIP",
                    e,
                    null);
        } catch (CouchbaseException e) {
            throw translate(e);
        }
    }

    @Override
    public List<@Nullable JsonDocument> write(String table, List<Edit<JsonDocument>> edits, boolean ordered) {
        AsyncCollection collection = collection(table);
        Iterator<MutationResult> results = InFlight.run(
                        edits, settings.inFlight(), edit -> send(collection, edit), (edit, error) -> translate(error))
                .iterator();
        List<@Nullable JsonDocument> stored = new ArrayList<>();
        for (Edit<JsonDocument> edit : edits) {
            JsonDocument after = edit.after();
            MutationResult result = results.next();
            result.mutationToken().ifPresent(token -> written.merge(token.partitionID(), token, CouchbaseStore::newer));
            String cas = Long.toString(result.cas());
            stored.add(after == null ? null : new JsonDocument(edit.address(), after.body(), cas));
        }
        return stored;
    }

    private static MutationToken newer(MutationToken known, MutationToken next) {
        return known.partitionUUID() == next.partitionUUID() && known.sequenceNumber() > next.sequenceNumber()
                ? known
                : next;
    }

    private CompletableFuture<MutationResult> send(AsyncCollection collection, Edit<JsonDocument> edit) {
        JsonDocument before = edit.before();
        JsonDocument after = edit.after();
        if (before == null) {
            return collection.insert(
                    edit.address(),
                    bytes(requireNonNull(after)),
                    InsertOptions.insertOptions()
                            .transcoder(RawJsonTranscoder.INSTANCE)
                            .durability(settings.persistTo(), settings.replicateTo()));
        }
        long cas = Long.parseLong(before.version());
        return after == null
                ? collection.remove(
                        edit.address(),
                        RemoveOptions.removeOptions().cas(cas).durability(settings.persistTo(), settings.replicateTo()))
                : collection.replace(
                        edit.address(),
                        bytes(after),
                        ReplaceOptions.replaceOptions()
                                .cas(cas)
                                .transcoder(RawJsonTranscoder.INSTANCE)
                                .durability(settings.persistTo(), settings.replicateTo()));
    }

    private <T> T call(Supplier<T> work) {
        try {
            return work.get();
        } catch (CouchbaseException e) {
            throw translate(e);
        }
    }

    private RuntimeException translate(Throwable error) {
        if (error instanceof RefusalException refusal) {
            return refusal;
        }
        Verdict verdict = ERRORS.classify(error);
        // A document that is not found was there a moment ago.
        if (verdict == Verdict.OUTAGE
                || error instanceof DocumentNotFoundException
                || !(error instanceof CouchbaseException)) {
            return new OutageException("\"" + settings.name() + "\" is not available: " + text(error), error);
        }
        return verdict == Verdict.DUPLICATE_KEY
                ? RefusalException.duplicate(text(error), error, null, INDEX)
                : RefusalException.other(text(error), error, null);
    }

    /** The client appends the whole request, in JSON. */
    private static String text(Throwable error) {
        return ClientErrors.text(String.valueOf(error.getMessage()).replaceFirst("(?s) ?\\{\".*", "")) + " ("
                + error.getClass().getSimpleName() + ")";
    }

    @Override
    public boolean detectsLostUpdates() {
        return true;
    }

    @Override
    public byte[] bytes(JsonDocument document) {
        return JsonValues.bytes(document.body());
    }

    @Override
    public JsonDocument parse(String address, byte[] bytes) {
        return JsonDocument.parse(address, bytes, "");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "Document with the given id already exists (DocumentExistsException, status 2)";
    }
}
