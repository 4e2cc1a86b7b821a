package io.bactrian.catalog.internal.couchbase;

import com.couchbase.client.core.msg.kv.MutationToken;
import com.couchbase.client.java.Cluster;
import com.couchbase.client.java.kv.PersistTo;
import com.couchbase.client.java.kv.ReplicateTo;
import io.bactrian.catalog.internal.documents.DocumentTarget;
import io.bactrian.catalog.internal.documents.SharedClient;
import io.bactrian.catalog.internal.split.StateStores;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * How a Couchbase target is written.
 *
 * @param name what messages call it
 * @param collection the one that holds every table, whose name then starts its ids; null for one for each table
 */
public record CouchbaseSettings(
        String name,
        String bucket,
        String scope,
        @Nullable String collection,
        PersistTo persistTo,
        ReplicateTo replicateTo,
        Duration connectTimeout,
        int inFlight) {
    public DocumentTarget<Cluster> target(SharedClient<Cluster> cluster, StateStores stores) {
        Map<Short, MutationToken> written = new ConcurrentHashMap<>();
        return new DocumentTarget<>(
                name, new Couchbase().entry(), cluster, opened -> new CouchbaseStore(opened, this, written), stores);
    }
}
