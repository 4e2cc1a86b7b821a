package io.bactrian.catalog.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bactrian.Column;
import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.connection.ClientErrors;
import io.bactrian.catalog.internal.documents.JsonValues;
import io.bactrian.catalog.internal.documents.KeyText;
import io.bactrian.catalog.internal.keyed.KeyedStore;
import io.bactrian.spi.Delivery;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.UndeliverableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.DataType;
import org.springframework.data.redis.connection.RedisClusterConnection;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.core.Cursor;
import org.springframework.data.redis.core.ScanOptions;

/** Redis: a row is a hash named {@code table:key}, with a field for each column that is not NULL. */
public final class RedisStore implements KeyedStore<String, byte[]> {
    private static final KeyText KEYS = new KeyText("", Integer.MAX_VALUE);
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int PAGE = 1000;

    private final String name;
    private final RedisConnectionFactory connections;
    private final Runnable closer;

    private RedisStore(String name, RedisConnectionFactory connections, Runnable closer) {
        this.name = name;
        this.connections = connections;
        this.closer = closer;
    }

    /** On connections that somebody else has set up, and closes. {@code name} is what messages call the target. */
    public static RedisStore borrowing(String name, RedisConnectionFactory connections) {
        return new RedisStore(name, connections, () -> {});
    }

    /** On a server without a password or TLS. */
    public static RedisStore at(String name, String host, int port) {
        JedisConnectionFactory own = new JedisConnectionFactory(
                new RedisStandaloneConfiguration(host, port),
                JedisClientConfiguration.builder()
                        .connectTimeout(TIMEOUT)
                        .readTimeout(TIMEOUT)
                        .usePooling()
                        .build());
        own.afterPropertiesSet();
        return new RedisStore(name, own, own::destroy);
    }

    @Override
    public void connect() {
        run(RedisConnection::ping);
    }

    @Override
    public String table(Delivery delivery) {
        return delivery.destination() + ":";
    }

    @Override
    public byte[] encode(String table, Column column, Object value) {
        return value instanceof byte[] bytes ? bytes : JsonValues.text(value).getBytes(UTF_8);
    }

    private static byte[] key(String table, Map<String, Object> key) {
        return KEYS.of(table, List.copyOf(key.values())).getBytes(UTF_8);
    }

    @Override
    public void write(List<Write<String, byte[]>> writes) {
        try {
            run(redis -> {
                boolean pipelines = !(redis instanceof RedisClusterConnection);
                if (pipelines) {
                    redis.openPipeline();
                }
                writes.forEach(write -> send(redis, write));
                if (pipelines) {
                    redis.closePipeline();
                }
            });
        } catch (RefusalException unattributed) {
            for (Write<String, byte[]> write : writes) {
                try {
                    run(redis -> send(redis, write));
                } catch (RefusalException refusal) {
                    throw new UndeliverableException(write.delivery(), refusal);
                }
            }
        }
    }

    @SuppressWarnings("ArrayAsKeyOfSetOrMap") // the client takes fields so
    private static void send(RedisConnection redis, Write<String, byte[]> write) {
        byte[] key = key(write.table(), write.key());
        Map<String, byte @Nullable []> values = write.values();
        if (values == null) {
            redis.keyCommands().del(key);
            return;
        }
        Map<byte[], byte[]> set = new LinkedHashMap<>();
        List<byte[]> unset = new ArrayList<>();
        values.forEach((column, value) -> {
            if (value == null) {
                unset.add(column.getBytes(UTF_8));
            } else {
                set.put(column.getBytes(UTF_8), value);
            }
        });
        redis.hashCommands().hMSet(key, set);
        if (!unset.isEmpty()) {
            redis.hashCommands().hDel(key, unset.toArray(byte[][]::new));
        }
    }

    @Override
    public Optional<Map<String, byte @Nullable []>> read(String table, Map<String, Object> key, List<String> columns) {
        Map<String, byte @Nullable []> row = new LinkedHashMap<>();
        run(redis -> {
            if (Boolean.TRUE.equals(redis.keyCommands().exists(key(table, key)))) {
                columns.forEach(column ->
                        row.put(column, redis.hashCommands().hGet(key(table, key), column.getBytes(UTF_8))));
            }
        });
        return Optional.of(row).filter(found -> !found.isEmpty());
    }

    /** Only a hash that has the key's fields is a row: others may have names that start the same. */
    @Override
    public void truncate(String table, Delivery delivery) {
        List<String> columns = Stream.concat(delivery.constants().keySet().stream(), delivery.key().stream())
                .toList();
        byte[][] fields = columns.stream().map(column -> column.getBytes(UTF_8)).toArray(byte[][]::new);
        ScanOptions hashes = ScanOptions.scanOptions()
                .match(table.replaceAll("[\\\\*?\\[\\]]", "\\\\$0") + "*")
                .type(DataType.HASH)
                .count(PAGE)
                .build();
        run(redis -> {
            try (Cursor<byte[]> keys = redis.keyCommands().scan(hashes)) {
                keys.forEachRemaining(key -> {
                    List<byte[]> values = requireNonNull(redis.hashCommands().hMGet(key, fields));
                    boolean own = values.stream().allMatch(Objects::nonNull)
                            && delivery.constants().entrySet().stream()
                                    .allMatch(constant -> Arrays.equals(
                                            values.get(columns.indexOf(constant.getKey())),
                                            constant.getValue().getBytes(UTF_8)))
                            && (delivery.key().size() == 1
                                    ? isNamedAfter(key, table, values.get(values.size() - 1))
                                    : new String(key, UTF_8)
                                                    .substring(table.length())
                                                    .split(":", -1)
                                                    .length
                                            == delivery.key().size());
                    if (own) {
                        redis.keyCommands().del(key);
                    }
                });
            }
        });
    }

    /** A colon in the name of a row with one key column is that value's own, and no other table's. */
    private static boolean isNamedAfter(byte[] key, String table, byte[] value) {
        return !new String(key, UTF_8).substring(table.length()).contains(":")
                || Arrays.equals(
                        key, KEYS.of(table, List.of(new String(value, UTF_8))).getBytes(UTF_8));
    }

    private void run(Consumer<RedisConnection> work) {
        try (RedisConnection redis = connections.getConnection()) {
            work.accept(redis);
        } catch (DataAccessException e) {
            String text = ClientErrors.text(e.getMostSpecificCause().getMessage());
            if (text.matches("(NOAUTH|WRONGPASS).*")) {
                throw new ConfigurationException(
                        "Cannot log in to \"" + name + "\": " + text
                                + " Set connectionFactory to one that has the user and the password.",
                        e);
            }
            throw text.matches("(WRONGTYPE|NOPERM).*")
                    ? RefusalException.other(text, e, null)
                    : new OutageException("\"" + name + "\" is not available: " + text, e);
        }
    }

    @Override
    public void close() {
        closer.run();
    }
}
