package io.bactrian.camel.internal.keyed;

import io.bactrian.camel.internal.endpoints.TargetRequest;
import io.bactrian.catalog.internal.connection.ClientErrors;
import io.bactrian.catalog.internal.dynamodb.DynamoStore;
import io.bactrian.catalog.internal.keyed.KeyedSink;
import io.bactrian.spi.ChangeSink;
import java.util.function.Supplier;
import org.apache.camel.component.aws2.ddb.Ddb2Configuration;
import org.apache.camel.component.aws2.ddb.Ddb2Endpoint;
import org.apache.camel.component.aws2.ddb.client.Ddb2ClientFactory;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.ProvisionedThroughput;

/** Makes a client of a stock {@code aws2-ddb:} endpoint. */
final class DynamoEndpoints {
    private DynamoEndpoints() {}

    static Supplier<ChangeSink> opener(TargetRequest request) {
        Ddb2Configuration stock = ((Ddb2Endpoint) request.endpoint()).getConfiguration();
        int inFlight = request.writesInFlight();
        ProvisionedThroughput capacity = stock.getReadCapacity() == null || stock.getWriteCapacity() == null
                ? null
                : ProvisionedThroughput.builder()
                        .readCapacityUnits(stock.getReadCapacity())
                        .writeCapacityUnits(stock.getWriteCapacity())
                        .build();
        return () -> {
            boolean owned = stock.getAmazonDDBClient() == null;
            DynamoDbClient client;
            try {
                client = owned ? Ddb2ClientFactory.getDynamoDBClient(stock) : stock.getAmazonDDBClient();
            } catch (SdkException e) {
                throw request.mistake(ClientErrors.text(e.getMessage()) + " Check the region and the credentials.");
            }
            return new KeyedSink<>(new DynamoStore(request.name(), client, owned, capacity, inFlight));
        };
    }
}
