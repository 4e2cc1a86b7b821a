package com.example;

import io.bactrian.catalog.JsonStore;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.params.ScanParams;
import redis.clients.jedis.resps.ScanResult;

/** A table is a hash, and a row is one of its fields. */
final class RedisHashStore implements JsonStore {
    /** Takes a key, a before and an after for each edit. Makes all of them, or none if a before is out of date. */
    private static final String WRITE = """
            for i = 1, #ARGV, 3 do
              if (redis.call('hget', KEYS[1], ARGV[i]) or '') ~= ARGV[i + 1] then
                return ARGV[i + 1] == '' and 'taken' or 'changed'
              end
            end
            for i = 1, #ARGV, 3 do
              if ARGV[i + 2] == '' then
                redis.call('hdel', KEYS[1], ARGV[i])
              else
                redis.call('hset', KEYS[1], ARGV[i], ARGV[i + 2])
              end
            end
            return 'done'
            """;

    private final Jedis redis;
    private final String prefix;

    RedisHashStore(HostAndPort address, String prefix) {
        this.redis = call(() -> new Jedis(
                address,
                DefaultJedisClientConfig.builder().timeoutMillis(60_000).build()));
        this.prefix = prefix;
    }

    @Override
    public Map<String, String> get(String table, Collection<String> keys) {
        String[] fields = keys.toArray(String[]::new);
        List<String> values = call(() -> redis.hmget(prefix + table, fields));
        Map<String, String> found = new HashMap<>();
        for (int i = 0; i < fields.length; i++) {
            if (values.get(i) != null) {
                found.put(fields[i], values.get(i));
            }
        }
        return found;
    }

    @Override
    public void scan(String table, BiConsumer<String, String> found) {
        Set<String> seen = new HashSet<>(); // HSCAN may repeat a field
        String cursor = ScanParams.SCAN_POINTER_START;
        do {
            String from = cursor;
            ScanResult<Map.Entry<String, String>> page =
                    call(() -> redis.hscan(prefix + table, from, new ScanParams().count(1000)));
            for (Map.Entry<String, String> row : page.getResult()) {
                if (seen.add(row.getKey())) {
                    found.accept(row.getKey(), row.getValue());
                }
            }
            cursor = page.getCursor();
        } while (!cursor.equals(ScanParams.SCAN_POINTER_START));
    }

    @Override
    public void write(String table, List<Edit> edits) {
        List<String> arguments = new ArrayList<>();
        for (Edit edit : edits) {
            arguments.addAll(
                    List.of(edit.key(), Objects.toString(edit.before(), ""), Objects.toString(edit.after(), "")));
        }
        Object result = call(() -> redis.eval(WRITE, List.of(prefix + table), arguments));
        if (result.equals("taken")) {
            throw RefusalException.duplicate("the field exists in the hash " + prefix + table, null, null, null);
        } else if (result.equals("changed")) {
            throw new OutageException("Another writer has changed the hash " + prefix + table, null);
        }
    }

    private static <T> T call(Supplier<T> command) {
        try {
            return command.get();
        } catch (JedisConnectionException e) {
            throw new OutageException("Cannot reach Redis: " + e.getMessage(), e);
        } catch (JedisDataException e) {
            throw e.getMessage().startsWith("LOADING")
                    ? new OutageException("Redis is starting", e)
                    : RefusalException.other(e.getMessage(), e, null);
        }
    }

    @Override
    public void close() {
        try {
            redis.close();
        } catch (JedisConnectionException alreadyLost) {
            // The socket is closed all the same.
        }
    }
}
