package io.bactrian.catalog.internal.couchbase;

import com.couchbase.client.core.env.SeedNode;
import com.couchbase.client.java.Cluster;
import com.couchbase.client.java.ClusterOptions;
import com.couchbase.client.java.kv.PersistTo;
import com.couchbase.client.java.kv.ReplicateTo;
import io.bactrian.catalog.contract.DocumentContract;
import io.bactrian.catalog.contract.Subject.Gap;
import io.bactrian.catalog.internal.documents.SharedClient;
import io.bactrian.catalog.internal.split.StateStores;
import io.bactrian.spi.Target;
import io.bactrian.testkit.CouchbaseServer;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** The maker's mock. */
class CouchbaseContractTest extends DocumentContract {
    private static Cluster cluster;
    private static CouchbaseServer server;

    @BeforeAll
    static void connect() {
        server = CouchbaseServer.start();
        cluster = Cluster.connect(
                Set.of(SeedNode.create(
                        CouchbaseServer.HOST, Optional.of(server.kvPort()), Optional.of(server.managerPort()))),
                ClusterOptions.clusterOptions(server.bucket(), CouchbaseServer.PASSWORD)
                        .environment(environment ->
                                environment.timeoutConfig(timeouts -> timeouts.kvTimeout(Duration.ofMinutes(1)))));
    }

    @AfterAll
    static void disconnect() {
        cluster.disconnect();
    }

    @Override
    protected Target target() {
        return new CouchbaseSettings(
                        "documents",
                        server.bucket(),
                        "_default",
                        "_default",
                        PersistTo.NONE,
                        ReplicateTo.NONE,
                        Duration.ofMinutes(1),
                        32)
                .target(SharedClient.borrowed(cluster), StateStores.embedded());
    }

    @Override
    protected Set<Gap> gaps() {
        return Set.of(Gap.TRANSACTIONS, Gap.KEYLESS_TABLES, Gap.SCANS);
    }
}
