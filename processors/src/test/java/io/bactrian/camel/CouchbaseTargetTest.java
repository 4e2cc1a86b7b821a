package io.bactrian.camel;

import com.couchbase.client.core.env.SeedNode;
import com.couchbase.client.core.error.DocumentNotFoundException;
import com.couchbase.client.java.Cluster;
import com.couchbase.client.java.ClusterOptions;
import io.bactrian.testkit.CouchbaseServer;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Pipelines into the maker's mock of Couchbase. */
class CouchbaseTargetTest extends DocumentPipelineContract {
    private final CouchbaseServer server = CouchbaseServer.start();
    private final Cluster cluster = closing(Cluster.connect(
            Set.of(SeedNode.create(
                    CouchbaseServer.HOST, Optional.of(server.kvPort()), Optional.of(server.managerPort()))),
            ClusterOptions.clusterOptions(server.bucket(), CouchbaseServer.PASSWORD)
                    .environment(environment ->
                            environment.timeoutConfig(timeouts -> timeouts.kvTimeout(Duration.ofMinutes(1))))));

    @Override
    protected String uri() {
        return "bactrian:couchbase:http://" + CouchbaseServer.HOST + ":" + server.managerPort() + "?kvPort="
                + server.kvPort() + "&bucket=" + server.bucket() + "&username=" + server.bucket() + "&password="
                + CouchbaseServer.PASSWORD;
    }

    @Override
    protected void put(String table, int key, String name) {
        cluster.bucket(server.bucket())
                .defaultCollection()
                .insert(table + ":" + key, Map.of("name", name, "note", "only here"));
    }

    @Override
    protected String field(String table, String field, Object... key) {
        try {
            String id = Stream.of(key)
                    .map(part -> part.toString().replace("~", "~7E").replace(":", "~3A"))
                    .collect(Collectors.joining(":", table + ":", ""));
            return String.valueOf(cluster.bucket(server.bucket())
                    .defaultCollection()
                    .get(id)
                    .contentAsObject()
                    .get(field));
        } catch (DocumentNotFoundException e) {
            return null;
        }
    }
}
