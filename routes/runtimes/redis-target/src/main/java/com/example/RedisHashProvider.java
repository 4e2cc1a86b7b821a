package com.example;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.CatalogEntry.Evidence;
import io.bactrian.catalog.CatalogEntry.Support;
import io.bactrian.catalog.JsonStore;
import io.bactrian.catalog.JsonStoreProvider;
import java.util.Map;
import java.util.Set;
import redis.clients.jedis.HostAndPort;

/** The endpoint {@code bactrian:redis-hash:host:port?prefix=shop.}, which keeps each table in one Redis hash. */
public final class RedisHashProvider implements JsonStoreProvider {
    @Override
    public CatalogEntry entry() {
        return new CatalogEntry(
                "redis-hash",
                "Redis hashes",
                Support.SUPPORTED,
                "A script refuses an insert whose field exists.",
                false,
                "",
                "",
                Evidence.REAL_SERVER);
    }

    @Override
    public Set<String> options() {
        return Set.of("prefix");
    }

    @Override
    public JsonStore open(String address, Map<String, String> options) {
        if (!address.matches("[^:]+:\\d{1,5}")) {
            throw new ConfigurationException("Cannot read the address of bactrian:redis-hash:. Write it as host:port.");
        }
        return new RedisHashStore(HostAndPort.from(address), options.getOrDefault("prefix", ""));
    }
}
