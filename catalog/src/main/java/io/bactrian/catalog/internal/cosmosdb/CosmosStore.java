package io.bactrian.catalog.internal.cosmosdb;

import static io.bactrian.catalog.internal.cosmosdb.CosmosLayout.ID;
import static java.util.Objects.requireNonNull;

import com.azure.cosmos.CosmosAsyncClient;
import com.azure.cosmos.CosmosAsyncContainer;
import com.azure.cosmos.CosmosAsyncDatabase;
import com.azure.cosmos.CosmosException;
import com.azure.cosmos.models.CosmosContainerProperties;
import com.azure.cosmos.models.CosmosItemIdentity;
import com.azure.cosmos.models.CosmosItemRequestOptions;
import com.azure.cosmos.models.CosmosItemResponse;
import com.azure.cosmos.models.CosmosQueryRequestOptions;
import com.azure.cosmos.models.PartitionKey;
import com.azure.cosmos.models.PartitionKeyBuilder;
import com.azure.cosmos.models.PartitionKeyDefinitionVersion;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bactrian.ConfigurationException;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.Verdict;
import io.bactrian.catalog.internal.connection.ClientErrors;
import io.bactrian.catalog.internal.documents.DocumentLayout;
import io.bactrian.catalog.internal.documents.DocumentStore;
import io.bactrian.catalog.internal.documents.DocumentStore.Edit;
import io.bactrian.catalog.internal.documents.InFlight;
import io.bactrian.catalog.internal.documents.JsonDocument;
import io.bactrian.catalog.internal.documents.JsonValues;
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
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The containers of a Cosmos DB database. */
final class CosmosStore implements DocumentStore<JsonDocument> {
    private static final ErrorClassifier ERRORS = new CosmosDb().errors();
    private static final String UNIQUE_KEYS = "uniqueKeys";
    private static final int FORBIDDEN = 403;

    /** The substatuses of {@link #FORBIDDEN} in a region that no longer takes writes, or has been removed. */
    private static final Set<Integer> FAILOVER = Set.of(3, 1008);

    private static final int NOT_FOUND = 404;
    private static final int CONFLICT = 409;
    private static final int CHANGED = 412;
    private static final int PAGE = 100;
    private static final int IDS_PER_READ = 500;

    private final CosmosSettings settings;
    private final CosmosAsyncClient client;
    private final CosmosAsyncDatabase database;
    private final Map<String, CosmosContainerProperties> definitions = new HashMap<>();

    CosmosStore(CosmosAsyncClient client, CosmosSettings settings) {
        this.settings = settings;
        this.client = client;
        this.database = client.getDatabase(settings.database());
        try {
            database.read().block();
        } catch (RuntimeException e) {
            if (status(e) != NOT_FOUND) {
                throw settings.unreachable(e);
            } else if (!settings.createDatabase()) {
                throw new ConfigurationException(
                        "The database " + settings.database() + " does not exist on \"" + settings.name()
                                + "\". Create it, or set createDatabaseIfNotExists=true.",
                        e);
            }
        }
    }

    @Override
    public Optional<Table> describe(String name, List<TableColumn> columns, List<String> key) {
        JsonDocument.requireKey(columns, key);
        List<String> fields = columns.stream()
                .map(column -> CosmosLayout.field(column.name()))
                .toList();
        if (Set.copyOf(fields).size() < fields.size()) {
            throw RefusalException.other(
                    "a column whose name Cosmos DB keeps for itself gets an underscore at its end, and another column has that name. Rename one in the route",
                    null,
                    null);
        }
        definitions.remove(name);
        return definition(name).map(definition -> {
            for (String field : partition(definition)) {
                if (!columns.isEmpty()
                        && !field.equals(ID)
                        && key.stream().map(CosmosLayout::field).noneMatch(field::equals)) {
                    throw RefusalException.other(
                            "the container " + name + " is partitioned by /" + field + ", which is not part of the key "
                                    + key
                                    + ", so an item could not be found by its key. Add that column to keyColumns, or partition by /id",
                            null,
                            null);
                }
            }
            List<UniqueIndex> indexes = new ArrayList<>(List.of(new UniqueIndex(ID, key, true, false)));
            if (!definition.getUniqueKeyPolicy().getUniqueKeys().isEmpty()) {
                indexes.add(new UniqueIndex(UNIQUE_KEYS, List.of(), false, false));
            }
            return new Table("", name, columns, indexes, List.of(), false, false);
        });
    }

    private Optional<CosmosContainerProperties> definition(String name) {
        if (!definitions.containsKey(name)) {
            call(() -> unlessMissing(database.getContainer(name).read()).block())
                    .ifPresent(found -> definitions.put(name, found.getProperties()));
        }
        return Optional.ofNullable(definitions.get(name));
    }

    private static List<String> partition(CosmosContainerProperties definition) {
        return definition.getPartitionKeyDefinition().getPaths().stream()
                .map(path -> path.substring(1))
                .toList();
    }

    private List<String> partition(String name) {
        return partition(definition(name)
                .orElseThrow(() -> RefusalException.other("the container " + name + " no longer exists", null, null)));
    }

    @Override
    public void create(String name, List<String> key) {
        if (key.isEmpty()) {
            throw RefusalException.other("its items need ids, and it has no key. Set keyColumns", null, null);
        }
        CosmosContainerProperties definition = new CosmosContainerProperties(name, settings.partitionKeyPath());
        // Version 1 reads only the first 101 bytes of a partition key, and an id may be longer.
        definition.getPartitionKeyDefinition().setVersion(PartitionKeyDefinitionVersion.V2);
        Optional.ofNullable(settings.indexing()).ifPresent(definition::setIndexingPolicy);
        if (settings.createDatabase()) {
            call(() -> client.createDatabaseIfNotExists(settings.database()).block());
        }
        call(() -> (settings.throughput() == null
                        ? database.createContainerIfNotExists(definition)
                        : database.createContainerIfNotExists(definition, settings.throughput()))
                .block());
    }

    @Override
    public DocumentLayout<JsonDocument> layout(Table table) {
        return new CosmosLayout(
                JsonDocument.keyOf(table),
                partition(table.name()),
                table.uniqueIndexes().size() > 1);
    }

    @Override
    public @Nullable Object readBack(TableColumn column, Object value) {
        return JsonValues.DOUBLES.readBack(column, value);
    }

    @Override
    public Map<String, JsonDocument> get(String name, Collection<String> addresses) {
        List<String> partition = partition(name);
        List<CosmosItemIdentity> sought = new ArrayList<>();
        addresses.stream()
                .map(Place::of)
                .forEach(place -> sought.add(new CosmosItemIdentity(place.partition, place.id)));
        if (sought.size() == 1) {
            // A lone item would be a point read, which not every emulator answers with 404 when it is missing.
            sought.add(sought.get(0));
        }
        Map<String, JsonDocument> found = new HashMap<>();
        for (int from = 0; from < sought.size(); from += IDS_PER_READ) {
            List<CosmosItemIdentity> some =
                    sought.subList(Math.max(0, from - 1), Math.min(sought.size(), from + IDS_PER_READ));
            call(() -> database.getContainer(name)
                            .readMany(some, ObjectNode.class)
                            .block())
                    .getResults()
                    .forEach(item -> found.computeIfAbsent(
                            CosmosLayout.address(item, partition), address -> document(address, item)));
        }
        return found;
    }

    private static JsonDocument document(String address, ObjectNode item) {
        String version = item.path("_etag").asText();
        return new JsonDocument(address, item.remove(CosmosLayout.SYSTEM), version);
    }

    @Override
    public void select(Table table, List<TableColumn> by, List<@Nullable Object[]> keys, Consumer<JsonDocument> found) {
        List<String> partition = partition(table.name());
        try (Stream<ObjectNode> items = database.getContainer(table.name())
                .queryItems("select * from c", new CosmosQueryRequestOptions(), ObjectNode.class)
                .toStream(PAGE)) {
            items.forEach(item -> found.accept(document(CosmosLayout.address(item, partition), item)));
        } catch (CosmosException | IllegalArgumentException e) {
            throw translate(e) instanceof RefusalException
                    ? RefusalException.other(
                            "the container's items cannot be listed: " + text(e)
                                    + ". For a truncate, remove them by hand and set onTruncate=SKIP",
                            e,
                            null)
                    : translate(e);
        }
    }

    @Override
    public List<@Nullable JsonDocument> write(String name, List<Edit<JsonDocument>> edits, boolean ordered) {
        CosmosAsyncContainer container = database.getContainer(name);
        Iterator<String> versions = InFlight.run(
                        edits,
                        ordered ? 1 : settings.inFlight(),
                        edit -> send(container, edit)
                                .map(answer -> Objects.toString(answer.getETag(), ""))
                                .toFuture(),
                        (edit, error) -> status(error) == CONFLICT ? conflict(name, edit, error) : translate(error))
                .iterator();
        List<@Nullable JsonDocument> stored = new ArrayList<>();
        for (Edit<JsonDocument> edit : edits) {
            JsonDocument after = edit.after();
            String version = versions.next();
            stored.add(after == null ? null : new JsonDocument(edit.address(), after.body(), version));
        }
        return stored;
    }

    private static Mono<? extends CosmosItemResponse<?>> send(CosmosAsyncContainer container, Edit<JsonDocument> edit) {
        Place place = Place.of(edit.address());
        JsonDocument before = edit.before();
        JsonDocument after = edit.after();
        CosmosItemRequestOptions options = new CosmosItemRequestOptions().setContentResponseOnWriteEnabled(false);
        if (before == null) {
            return container.createItem(requireNonNull(after).body(), place.partition, options);
        }
        options.setIfMatchETag(before.version());
        return after == null
                ? container.deleteItem(place.id, place.partition, options)
                : container.replaceItem(after.body(), place.id, place.partition, options);
    }

    /** The status and the words may be the same for an id and for a unique key, so only a read tells them apart. */
    private RefusalException conflict(String name, Edit<JsonDocument> edit, Throwable error) {
        boolean own =
                edit.before() == null && !get(name, List.of(edit.address())).isEmpty();
        return RefusalException.duplicate(text(error), error, name, own ? ID : UNIQUE_KEYS);
    }

    private static <T> Mono<Optional<T>> unlessMissing(Mono<T> read) {
        return read.map(Optional::of)
                .onErrorResume(error -> status(error) == NOT_FOUND, error -> Mono.just(Optional.empty()));
    }

    private <T> T call(Supplier<@Nullable T> work) {
        try {
            return requireNonNull(work.get());
        } catch (RuntimeException e) {
            throw translate(e);
        }
    }

    private RuntimeException translate(Throwable error) {
        int status = status(error);
        if (status == 401) {
            return new ConfigurationException(
                    "Cannot log in to \"" + settings.name() + "\": " + text(error) + ". Check the credentials.", error);
        }
        // An item that is not found, or has changed, was read a moment ago.
        boolean passing = status == NOT_FOUND
                || status == CHANGED
                || (status == FORBIDDEN
                        && FAILOVER.contains(cosmos(error).orElseThrow().getSubStatusCode()))
                || (status == 0 && !(error instanceof IllegalArgumentException));
        return passing || ERRORS.classify(error) == Verdict.OUTAGE
                ? new OutageException("\"" + settings.name() + "\" is not available: " + text(error), error)
                : RefusalException.other(text(error), error, null);
    }

    static int status(Throwable error) {
        return cosmos(error).map(CosmosException::getStatusCode).orElse(0);
    }

    private static Optional<CosmosException> cosmos(Throwable error) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause)
                .filter(CosmosException.class::isInstance)
                .map(CosmosException.class::cast)
                .findFirst();
    }

    /** The SDK's whole message holds pages of diagnostics. */
    static String text(Throwable error) {
        return cosmos(error)
                .map(own -> ClientErrors.text(own.getShortMessage()) + " (status " + own.getStatusCode() + ")")
                .orElseGet(() -> ClientErrors.text(error.getMessage()));
    }

    @Override
    public boolean detectsLostUpdates() {
        return true;
    }

    @Override
    public byte[] bytes(JsonDocument document) {
        return JsonValues.bytes(JsonValues.canonical(document.body()));
    }

    @Override
    public JsonDocument parse(String address, byte[] bytes) {
        return JsonDocument.parse(address, bytes, "");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "Entity with the specified id already exists in the system (status 409)";
    }

    /** An address, as the SDK takes it. */
    private record Place(String id, PartitionKey partition) {
        static Place of(String address) {
            JsonNode parts = JsonValues.tree(ID, address);
            if (parts.size() == 2) {
                return new Place(
                        parts.get(0).asText(),
                        new PartitionKey(JsonValues.MAPPER.convertValue(parts.get(1), Object.class)));
            }
            PartitionKeyBuilder partition = new PartitionKeyBuilder();
            for (int i = 1; i < parts.size(); i++) {
                JsonNode part = parts.get(i);
                partition = part.isNumber()
                        ? partition.add(part.doubleValue())
                        : part.isBoolean() ? partition.add(part.booleanValue()) : partition.add(part.asText());
            }
            return new Place(parts.get(0).asText(), partition.build());
        }
    }
}
