package io.bactrian.camel.internal.endpoints;

import com.azure.cosmos.ConsistencyLevel;
import com.azure.cosmos.CosmosAsyncClient;
import io.bactrian.catalog.internal.cosmosdb.CosmosSettings;
import io.bactrian.catalog.internal.documents.SharedClient;
import io.bactrian.spi.Target;
import java.util.Objects;
import org.apache.camel.component.azure.cosmosdb.CosmosDbConfiguration;
import org.apache.camel.component.azure.cosmosdb.CosmosDbEndpoint;
import org.apache.camel.component.azure.cosmosdb.CredentialType;
import org.apache.camel.component.azure.cosmosdb.client.CosmosDbClientFactory;

/** Reads a stock {@code azure-cosmosdb:} endpoint. */
final class CosmosEndpoints {
    private CosmosEndpoints() {}

    static Target target(TargetRequest request) {
        CosmosDbConfiguration stock = ((CosmosDbEndpoint) request.endpoint()).getConfiguration();
        if (stock.getCosmosAsyncClient() == null
                && stock.getAccountKey() == null
                && stock.getCredentialType() != CredentialType.AZURE_IDENTITY) {
            throw request.mistake(
                    "it has no credentials. Set accountKey, credentialType=AZURE_IDENTITY, or cosmosAsyncClient.");
        }
        if (stock.getConsistencyLevel() == ConsistencyLevel.EVENTUAL
                || stock.getConsistencyLevel() == ConsistencyLevel.CONSISTENT_PREFIX) {
            throw request.mistake("with that consistencyLevel a look-up can miss an item that was just written, and"
                    + " its delete would be lost. Use SESSION or a stronger level.");
        }
        String path = Objects.requireNonNullElse(stock.getContainerPartitionKeyPath(), "/id");
        CosmosSettings settings = new CosmosSettings(
                request.name(),
                stock.getDatabaseName(),
                request.writesInFlight(),
                stock.isCreateDatabaseIfNotExists(),
                path.startsWith("/") ? path : "/" + path,
                stock.getThroughputProperties(),
                stock.getIndexingPolicy());
        return settings.target(
                stock.getCosmosAsyncClient() != null
                        ? SharedClient.borrowed(stock.getCosmosAsyncClient())
                        : new SharedClient<>(() -> connect(stock, settings), CosmosAsyncClient::close),
                request.state());
    }

    private static CosmosAsyncClient connect(CosmosDbConfiguration stock, CosmosSettings settings) {
        try {
            return CosmosDbClientFactory.createCosmosAsyncClient(stock);
        } catch (RuntimeException e) {
            throw settings.unreachable(e);
        }
    }
}
