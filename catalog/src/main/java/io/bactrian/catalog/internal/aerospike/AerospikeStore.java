package io.bactrian.catalog.internal.aerospike;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.AerospikeException;
import com.aerospike.client.Bin;
import com.aerospike.client.Host;
import com.aerospike.client.IAerospikeClient;
import com.aerospike.client.Key;
import com.aerospike.client.Record;
import com.aerospike.client.ResultCode;
import com.aerospike.client.Value;
import com.aerospike.client.policy.ClientPolicy;
import com.aerospike.client.policy.RecordExistsAction;
import com.aerospike.client.policy.WritePolicy;
import io.bactrian.Column;
import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.connection.ClientErrors;
import io.bactrian.catalog.internal.documents.InFlight;
import io.bactrian.catalog.internal.documents.JsonValues;
import io.bactrian.catalog.internal.documents.KeyText;
import io.bactrian.catalog.internal.documents.SharedClient;
import io.bactrian.catalog.internal.keyed.KeyedStore;
import io.bactrian.internal.Values;
import io.bactrian.spi.Delivery;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.UndeliverableException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A namespace of Aerospike: a table is a set, and a row is a record with a bin for each column that is not NULL. */
public final class AerospikeStore implements KeyedStore<String, Value> {
    private static final KeyText KEYS = new KeyText("", Integer.MAX_VALUE);
    private static final int PORT = 3000;
    private static final int SET_BYTES = 63;
    private static final int BIN_BYTES = 15;
    private static final int NEVER_EXPIRE = -1;
    private static final Set<Integer> REFUSALS = Set.of(
            ResultCode.PARAMETER_ERROR,
            ResultCode.ALWAYS_FORBIDDEN,
            ResultCode.BIN_TYPE_ERROR,
            ResultCode.RECORD_TOO_BIG,
            ResultCode.UNSUPPORTED_FEATURE,
            ResultCode.KEY_MISMATCH,
            ResultCode.BIN_NAME_TOO_LONG,
            ResultCode.ROLE_VIOLATION);
    private static final Set<Integer> LOGINS = Set.of(
            ResultCode.INVALID_USER,
            ResultCode.INVALID_PASSWORD,
            ResultCode.EXPIRED_PASSWORD,
            ResultCode.INVALID_CREDENTIAL,
            ResultCode.NOT_AUTHENTICATED,
            ResultCode.NOT_WHITELISTED,
            ResultCode.INVALID_NAMESPACE);

    private final String name;
    private final SharedClient<IAerospikeClient> client;
    private final String namespace;
    private final boolean durableDeletes;
    private final int inFlight;
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "bactrian-aerospike");
        thread.setDaemon(true);
        return thread;
    });

    /** {@code name} is what messages call the target. */
    public AerospikeStore(
            String name,
            SharedClient<IAerospikeClient> client,
            String namespace,
            boolean durableDeletes,
            int inFlight) {
        this.name = name;
        this.client = client;
        this.namespace = namespace;
        this.durableDeletes = durableDeletes;
        this.inFlight = inFlight;
    }

    /** A client without TLS. {@code hosts} are separated by commas, and each may have a port. */
    public static SharedClient<IAerospikeClient> client(
            String hosts, @Nullable String user, @Nullable String password) {
        ClientPolicy policy = new ClientPolicy();
        policy.user = user;
        policy.password = password;
        Host[] seeds = Host.parseHosts(hosts, PORT);
        return new SharedClient<>(() -> new AerospikeClient(policy, seeds), IAerospikeClient::close);
    }

    @Override
    public void connect() {
        call(client::get);
    }

    @Override
    public String table(Delivery delivery) {
        String set = delivery.destination();
        if (set.getBytes(UTF_8).length > SET_BYTES || set.contains(":") || set.contains(";")) {
            throw RefusalException.other(
                    "the name of a set may have " + SET_BYTES
                            + " bytes, and no colon or semicolon. Set the option table",
                    null,
                    null);
        }
        for (Column column : delivery.change().shape().columns()) {
            if (column.name().getBytes(UTF_8).length > BIN_BYTES) {
                throw RefusalException.other(
                        "the name of a bin may have " + BIN_BYTES + " bytes. Set rename." + column.name()
                                + " to a shorter name",
                        null,
                        null);
            }
        }
        return set;
    }

    @Override
    public Value encode(String set, Column column, Object value) {
        if (value instanceof Float narrow) {
            return Value.get(Double.parseDouble(narrow.toString()));
        }
        return value instanceof Long || value instanceof Double || value instanceof Boolean || value instanceof byte[]
                ? Value.get(value)
                : Value.get(JsonValues.text(value));
    }

    private Key key(String set, Map<String, Object> key) {
        List<Object> values = List.copyOf(key.values());
        return values.size() == 1 && Values.identity(values.get(0)) instanceof Long number
                ? new Key(namespace, set, number)
                : new Key(namespace, set, KEYS.of("", values));
    }

    private WritePolicy policy(boolean whole) {
        WritePolicy policy = client.get().copyWritePolicyDefault();
        policy.recordExistsAction = whole ? RecordExistsAction.REPLACE : RecordExistsAction.UPDATE;
        policy.expiration = NEVER_EXPIRE; // the namespace's default would remove rows that the source has
        policy.durableDelete = durableDeletes;
        policy.sendKey = true;
        return policy;
    }

    @Override
    public void write(List<Write<String, Value>> writes) {
        InFlight.run(
                writes,
                inFlight,
                write -> CompletableFuture.supplyAsync(() -> send(write), threads),
                (write, error) -> translate(error) instanceof RefusalException refusal
                        ? new UndeliverableException(write.delivery(), refusal)
                        : translate(error));
    }

    private boolean send(Write<String, Value> write) {
        Key key = key(write.table(), write.key());
        Map<String, @Nullable Value> row = write.values();
        if (row == null) {
            return client.get().delete(policy(false), key);
        }
        Bin[] bins = row.entrySet().stream()
                .filter(column -> column.getValue() != null || !write.whole())
                .map(column -> column.getValue() == null
                        ? Bin.asNull(column.getKey())
                        : new Bin(column.getKey(), column.getValue()))
                .toArray(Bin[]::new);
        client.get().put(policy(write.whole()), key, bins);
        return true;
    }

    @Override
    public Optional<Map<String, @Nullable Value>> read(String set, Map<String, Object> key, List<String> columns) {
        return call(() -> Optional.ofNullable(client.get().get(null, key(set, key))))
                .map(found -> {
                    Map<String, @Nullable Value> row = new LinkedHashMap<>();
                    columns.forEach(column ->
                            row.put(column, found.getValue(column) == null ? null : Value.get(found.getValue(column))));
                    return row;
                });
    }

    /** The server's own truncate returns before every node has it, and goes by their clocks. */
    @Override
    public void truncate(String set, Delivery delivery) {
        call(() -> {
            client.get().scanAll(null, namespace, set, (key, found) -> {
                if (holds(found, delivery.constants())) {
                    client.get().delete(policy(false), new Key(namespace, key.digest, set, key.userKey));
                }
            });
            return true;
        });
    }

    private static boolean holds(Record found, Map<String, String> constants) {
        return constants.entrySet().stream()
                .allMatch(constant -> found.getValue(constant.getKey()) != null
                        && constant.getValue()
                                .equals(found.getValue(constant.getKey()).toString()));
    }

    private <T> T call(Supplier<T> work) {
        try {
            return work.get();
        } catch (AerospikeException e) {
            throw translate(e);
        }
    }

    private RuntimeException translate(Throwable error) {
        if (!(error instanceof AerospikeException answer)) {
            return error instanceof RuntimeException own ? own : new IllegalStateException(error);
        }
        int code = answer.getResultCode();
        String text = ClientErrors.text(answer.getMessage());
        if (code == ResultCode.ENTERPRISE_ONLY) {
            return new ConfigurationException(
                    "Cannot write to \"" + name + "\": its edition has no durable deletes. Set durableDeletes=false."
                            + " A cold restart of a node can then bring deleted records back.",
                    error);
        } else if (LOGINS.contains(code)) {
            return new ConfigurationException(
                    "Cannot write to \"" + name + "\": " + text
                            + ". Check the namespace, the username and the password.",
                    error);
        }
        return REFUSALS.contains(code)
                ? RefusalException.other(text, error, null)
                : new OutageException("\"" + name + "\" is not available: " + text, error);
    }

    @Override
    public void close() {
        threads.shutdownNow();
        client.close();
    }
}
