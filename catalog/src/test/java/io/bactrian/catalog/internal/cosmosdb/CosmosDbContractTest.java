package io.bactrian.catalog.internal.cosmosdb;

import com.azure.cosmos.CosmosAsyncClient;
import com.azure.cosmos.CosmosClientBuilder;
import io.bactrian.catalog.contract.DocumentContract;
import io.bactrian.catalog.contract.Subject.Gap;
import io.bactrian.catalog.internal.documents.SharedClient;
import io.bactrian.catalog.internal.split.StateStores;
import io.bactrian.spi.Target;
import io.bactrian.testkit.Daemons;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** An emulator, which makes no plans for queries across partitions. */
class CosmosDbContractTest extends DocumentContract {
    private static CosmosAsyncClient client;

    @BeforeAll
    static void connect() {
        String endpoint = "http://" + Daemons.HOST + ":" + Daemons.cosmosDb();
        client = new CosmosClientBuilder()
                .endpoint(endpoint)
                .key("ZHVtbXk=")
                .gatewayMode()
                .endpointDiscoveryEnabled(false)
                .buildAsyncClient();
    }

    @AfterAll
    static void disconnect() {
        if (client != null) {
            client.close();
        }
    }

    @Override
    protected Target target() {
        return new CosmosSettings("documents", "contract", 32, true, "/id", null, null)
                .target(SharedClient.borrowed(client), StateStores.embedded());
    }

    @Override
    protected Set<Gap> gaps() {
        return Set.of(Gap.TRANSACTIONS, Gap.KEYLESS_TABLES, Gap.SCANS, Gap.SPEED);
    }
}
