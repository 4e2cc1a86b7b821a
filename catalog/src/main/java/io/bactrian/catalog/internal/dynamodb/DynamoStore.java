package io.bactrian.catalog.internal.dynamodb;

import io.bactrian.Column;
import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.connection.ClientErrors;
import io.bactrian.catalog.internal.documents.InFlight;
import io.bactrian.catalog.internal.keyed.KeyedStore;
import io.bactrian.spi.Delivery;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.UndeliverableException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeAction;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.AttributeValueUpdate;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.GetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ProvisionedThroughput;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.model.TableStatus;

/** DynamoDB: a row is an item with an attribute for each column that is not NULL. */
public final class DynamoStore implements KeyedStore<DynamoTable, AttributeValue> {
    private static final String DENIED = "AccessDeniedException";
    private static final Set<String> REFUSALS = Set.of(
            "ValidationException", "ItemCollectionSizeLimitExceededException", "ResourceNotFoundException", DENIED);
    private static final Set<String> LOGINS =
            Set.of("UnrecognizedClientException", "InvalidSignatureException", "MissingAuthenticationTokenException");
    private static final int SECONDS_TO_CREATE = 120;

    private final String name;
    private final boolean owned;
    private final @Nullable ProvisionedThroughput capacity;
    private final DynamoDbClient client;
    private final int inFlight;
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "bactrian-dynamodb");
        thread.setDaemon(true);
        return thread;
    });

    /**
     * Connects to nothing yet.
     *
     * @param name what messages call the target
     * @param owned whether the client is closed with this store
     * @param capacity that of new tables; null to pay by request
     */
    public DynamoStore(
            String name, DynamoDbClient client, boolean owned, @Nullable ProvisionedThroughput capacity, int inFlight) {
        this.name = name;
        this.client = client;
        this.owned = owned;
        this.capacity = capacity;
        this.inFlight = inFlight;
    }

    @Override
    public void connect() {
        try {
            call(() -> client.listTables(list -> list.limit(1)));
        } catch (RefusalException notAllowed) {
            // It was reached, and knows the user.
        }
    }

    @Override
    public DynamoTable table(Delivery delivery) {
        return call(() -> {
            try {
                TableDescription table = client.describeTable(describe -> describe.tableName(delivery.destination()))
                        .table();
                if (table.tableStatus() != TableStatus.CREATING) {
                    return DynamoTable.of(table, delivery);
                }
            } catch (ResourceNotFoundException e) {
                create(delivery);
            }
            // DescribeTable may not find a table that was just created. The waiter asks again.
            return DynamoTable.of(
                    client.waiter()
                            .waitUntilTableExists(
                                    describe -> describe.tableName(delivery.destination()),
                                    patience -> patience.maxAttempts(SECONDS_TO_CREATE)
                                            .backoffStrategyV2(
                                                    BackoffStrategy.fixedDelayWithoutJitter(Duration.ofSeconds(1))))
                            .matched()
                            .response()
                            .orElseThrow()
                            .table(),
                    delivery);
        });
    }

    private void create(Delivery delivery) {
        if (!delivery.create()) {
            throw RefusalException.other(
                    "the table " + delivery.destination() + " does not exist, and createTables is false", null, null);
        }
        List<String> key = delivery.key().size() > 2 ? List.of(DynamoTable.JOINED) : delivery.key();
        CreateTableRequest.Builder table = CreateTableRequest.builder()
                .tableName(delivery.destination())
                .keySchema(key.stream()
                        .map(column -> KeySchemaElement.builder()
                                .attributeName(column)
                                .keyType(key.indexOf(column) == 0 ? KeyType.HASH : KeyType.RANGE)
                                .build())
                        .toList())
                .attributeDefinitions(key.stream()
                        .map(column -> AttributeDefinition.builder()
                                .attributeName(column)
                                .attributeType(
                                        DynamoTable.keyType(delivery.change().shape(), column))
                                .build())
                        .toList());
        if (capacity != null) {
            table.provisionedThroughput(capacity);
        } else {
            table.billingMode(BillingMode.PAY_PER_REQUEST);
        }
        client.createTable(table.build());
    }

    @Override
    public AttributeValue encode(DynamoTable table, Column column, Object value) {
        return table.encode(column.name(), column.type().kind(), value);
    }

    @Override
    public void write(List<Write<DynamoTable, AttributeValue>> writes) {
        InFlight.run(
                writes,
                inFlight,
                write -> CompletableFuture.supplyAsync(() -> send(write), threads),
                (write, error) -> translate(error) instanceof RefusalException refusal
                        ? new UndeliverableException(write.delivery(), refusal)
                        : translate(error));
    }

    private Object send(Write<DynamoTable, AttributeValue> write) {
        String table = write.table().name();
        Map<String, AttributeValue> key = write.table().key(write.key());
        Map<String, @Nullable AttributeValue> row = write.values();
        if (row == null) {
            return client.deleteItem(delete -> delete.tableName(table).key(key));
        }
        Map<String, AttributeValue> item = new HashMap<>(key);
        Map<String, AttributeValueUpdate> updates = new HashMap<>();
        row.forEach((column, value) -> {
            if (value != null) {
                item.putIfAbsent(column, value);
            }
            if (!key.containsKey(column)) {
                updates.put(
                        column,
                        AttributeValueUpdate.builder()
                                .action(value == null ? AttributeAction.DELETE : AttributeAction.PUT)
                                .value(value)
                                .build());
            }
        });
        return write.whole()
                ? client.putItem(put -> put.tableName(table).item(item))
                : client.updateItem(update ->
                        update.tableName(table).key(key).attributeUpdates(updates.isEmpty() ? null : updates));
    }

    @Override
    public Optional<Map<String, @Nullable AttributeValue>> read(
            DynamoTable table, Map<String, Object> key, List<String> columns) {
        GetItemResponse found = call(() -> client.getItem(
                get -> get.tableName(table.name()).key(table.key(key)).consistentRead(true)));
        Map<String, @Nullable AttributeValue> row = new LinkedHashMap<>();
        columns.forEach(column -> row.put(column, found.item().get(column)));
        return found.hasItem() ? Optional.of(row) : Optional.empty();
    }

    @Override
    public void truncate(DynamoTable table, Delivery delivery) {
        call(() -> {
            client.scanPaginator(scan -> scan.tableName(table.name()).consistentRead(true))
                    .forEach(page -> InFlight.run(
                            page.items().stream()
                                    .filter(item -> delivery.constants().entrySet().stream()
                                            .allMatch(constant ->
                                                    holds(item.get(constant.getKey()), constant.getValue())))
                                    .toList(),
                            inFlight,
                            item -> CompletableFuture.supplyAsync(
                                    () -> {
                                        Map<String, AttributeValue> key = new HashMap<>(item);
                                        key.keySet().retainAll(table.key().keySet());
                                        return client.deleteItem(delete ->
                                                delete.tableName(table.name()).key(key));
                                    },
                                    threads),
                            (item, error) -> translate(error)));
            return true;
        });
    }

    private static boolean holds(@Nullable AttributeValue value, String text) {
        return value != null
                && (text.equals(value.s())
                        || text.equals(value.n())
                        || text.equalsIgnoreCase(Objects.toString(value.bool(), "")));
    }

    private <T> T call(Supplier<T> work) {
        try {
            return work.get();
        } catch (SdkException e) {
            throw translate(e);
        }
    }

    private RuntimeException translate(Throwable error) {
        if (error instanceof RefusalException refusal) {
            return refusal;
        } else if (error instanceof DynamoDbException answer && answer.awsErrorDetails() != null) {
            String code = String.valueOf(answer.awsErrorDetails().errorCode());
            String text = ClientErrors.text(answer.awsErrorDetails().errorMessage()) + " (" + code + ")";
            if (REFUSALS.contains(code)) {
                return RefusalException.other(text, error, null);
            } else if (LOGINS.contains(code)) {
                return new ConfigurationException(
                        "Cannot log in to \"" + name + "\": " + text + ". Check the credentials.", error);
            }
        }
        return new OutageException(
                "\"" + name + "\" is not available: " + ClientErrors.text(error.getMessage()), error);
    }

    @Override
    public void close() {
        threads.shutdownNow();
        if (owned) {
            client.close();
        }
    }
}
