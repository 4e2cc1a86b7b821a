package io.bactrian.catalog.internal.cosmosdb;

import com.azure.cosmos.CosmosAsyncClient;
import com.azure.cosmos.models.IndexingPolicy;
import com.azure.cosmos.models.ThroughputProperties;
import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.documents.DocumentTarget;
import io.bactrian.catalog.internal.documents.SharedClient;
import io.bactrian.catalog.internal.split.StateStores;
import io.bactrian.spi.OutageException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a Cosmos DB target is written. The last four are for the containers that are created.
 *
 * @param name what messages call it
 */
public record CosmosSettings(
        String name,
        String database,
        int inFlight,
        boolean createDatabase,
        String partitionKeyPath,
        @Nullable ThroughputProperties throughput,
        @Nullable IndexingPolicy indexing) {
    public DocumentTarget<CosmosAsyncClient> target(SharedClient<CosmosAsyncClient> client, StateStores stores) {
        return new DocumentTarget<>(
                name, new CosmosDb().entry(), client, opened -> new CosmosStore(opened, this), stores);
    }

    /** What it means that no client could be made, or that the database could not be read. */
    public RuntimeException unreachable(RuntimeException error) {
        String message = "Cannot open the database " + database + " on \"" + name + "\": " + CosmosStore.text(error);
        return error instanceof IllegalArgumentException || Set.of(401, 403).contains(CosmosStore.status(error))
                ? new ConfigurationException(message + ". Check databaseEndpoint and the credentials.", error)
                : new OutageException(message, error);
    }
}
