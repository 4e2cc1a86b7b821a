package io.bactrian.catalog.internal.mongodb;

import com.mongodb.WriteConcern;
import com.mongodb.client.MongoClient;
import io.bactrian.catalog.internal.documents.DocumentTarget;
import io.bactrian.catalog.internal.documents.SharedClient;
import io.bactrian.catalog.internal.split.StateStores;

/**
 * How a MongoDB target is written.
 *
 * @param name what messages call it
 * @param keyAsFields whether a row is found by its key's fields, rather than by an {@code _id} that is made of them
 * @param millis whether every timestamp becomes a BSON date, even if that cuts it
 * @param mayHoldState whether transactions are used, and hold the state, where the server has them
 */
public record MongoSettings(
        String name,
        String database,
        WriteConcern writeConcern,
        boolean keyAsFields,
        boolean millis,
        boolean mayHoldState) {
    public DocumentTarget<MongoClient> target(SharedClient<MongoClient> client, StateStores stores) {
        return new DocumentTarget<>(
                name,
                new MongoDb().entry(),
                client,
                opened -> new MongoStore(new MongoLink(opened, this), this),
                stores);
    }
}
