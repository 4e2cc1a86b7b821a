package io.bactrian.camel.internal.endpoints;

import com.couchbase.client.core.env.SeedNode;
import com.couchbase.client.java.Cluster;
import com.couchbase.client.java.ClusterOptions;
import com.couchbase.client.java.kv.PersistTo;
import com.couchbase.client.java.kv.ReplicateTo;
import io.bactrian.catalog.internal.couchbase.CouchbaseSettings;
import io.bactrian.catalog.internal.documents.SharedClient;
import io.bactrian.spi.Target;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.component.couchbase.CouchbaseEndpoint;

/** Reads a stock {@code couchbase:} endpoint, whose own producer cannot insert. */
final class CouchbaseEndpoints {
    private static final int USUAL_PORT = 8091;
    private static final String DEFAULT = "_default";

    private CouchbaseEndpoints() {}

    static Target target(TargetRequest request) {
        CouchbaseEndpoint endpoint = (CouchbaseEndpoint) request.endpoint();
        if (Stream.of(endpoint.getBucket(), endpoint.getUsername(), endpoint.getPassword())
                .anyMatch(value -> value == null || value.isEmpty())) {
            throw request.mistake("it needs the options bucket, username and password.");
        }
        List<PersistTo> persistTo =
                List.of(PersistTo.NONE, PersistTo.ACTIVE, PersistTo.TWO, PersistTo.THREE, PersistTo.FOUR);
        List<ReplicateTo> replicateTo = List.of(ReplicateTo.NONE, ReplicateTo.ONE, ReplicateTo.TWO, ReplicateTo.THREE);
        if (endpoint.getPersistTo() < 0
                || endpoint.getPersistTo() >= persistTo.size()
                || endpoint.getReplicateTo() < 0
                || endpoint.getReplicateTo() >= replicateTo.size()) {
            throw request.mistake("persistTo takes 0 to 4, and replicateTo 0 to 3.");
        }
        Optional<Integer> kvPort = request.number("kvPort", 65535);
        return new CouchbaseSettings(
                        request.name(),
                        endpoint.getBucket(),
                        Objects.requireNonNullElse(endpoint.getScope(), DEFAULT),
                        endpoint.getScope() == null && endpoint.getCollection() == null
                                ? DEFAULT
                                : endpoint.getCollection(),
                        persistTo.get(endpoint.getPersistTo()),
                        replicateTo.get(endpoint.getReplicateTo()),
                        Duration.ofMillis(endpoint.getConnectTimeout()),
                        request.writesInFlight())
                .target(new SharedClient<>(() -> connect(endpoint, kvPort), Cluster::disconnect), request.state());
    }

    private static Cluster connect(CouchbaseEndpoint endpoint, Optional<Integer> kvPort) {
        boolean tls = endpoint.getProtocol().matches("(?i)https|couchbases");
        List<String> hosts = Stream.concat(
                        Stream.of(endpoint.getHostname()),
                        Stream.of(Objects.toString(endpoint.getAdditionalHosts(), "")
                                .split(",", -1)))
                .map(String::strip)
                .filter(host -> !host.isEmpty())
                .distinct()
                .toList();
        ClusterOptions options = ClusterOptions.clusterOptions(endpoint.getUsername(), endpoint.getPassword())
                .environment(environment -> environment
                        .securityConfig(security -> security.enableTls(tls))
                        // A request waits behind the others that are under way.
                        .timeoutConfig(timeouts ->
                                timeouts.kvTimeout(Duration.ofSeconds(20)).kvDurableTimeout(Duration.ofSeconds(30))));
        if (endpoint.getPort() == USUAL_PORT && kvPort.isEmpty()) {
            return Cluster.connect((tls ? "couchbases://" : "couchbase://") + String.join(",", hosts), options);
        }
        Optional<Integer> managerPort = Optional.of(endpoint.getPort()).filter(port -> port != USUAL_PORT);
        return Cluster.connect(
                hosts.stream()
                        .map(host -> SeedNode.create(host, kvPort, managerPort))
                        .collect(Collectors.toSet()),
                options);
    }
}
