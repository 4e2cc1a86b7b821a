package io.bactrian.camel.keyed;

import io.bactrian.testkit.Daemons;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** An emulator of DynamoDB. */
class DynamoTargetTest extends KeyedContract {
    static {
        System.setProperty("aws.disableEc2Metadata", "true");
    }

    private final String url = "http://" + Daemons.HOST + ":" + Daemons.dynamoDb();
    private final DynamoDbClient client = closing(DynamoDbClient.builder()
            .endpointOverride(URI.create(url))
            .region(Region.US_EAST_1)
            .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("dummy", "dummy")))
            .build());

    @Override
    protected String uri() {
        return "bactrian:aws2-ddb:unused?accessKey=dummy&secretKey=dummy&region=us-east-1&overrideEndpoint=true&uriEndpointOverride="
                + url + "&";
    }

    @Override
    protected List<Map<String, String>> read(String table) {
        return client.scan(scan -> scan.tableName(table)).items().stream()
                .map(item -> item.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                attribute -> (table.equals("kinds")
                                                ? attribute.getValue().type() + " "
                                                : "")
                                        + text(attribute.getValue()))))
                .toList();
    }

    private static String text(AttributeValue value) {
        return switch (value.type()) {
            case S -> value.s();
            case N -> value.n();
            case BOOL -> value.bool().toString();
            default -> value.m().keySet().toString();
        };
    }

    @Override
    protected String provokeRefusal() {
        return "repeat('x', 500000)";
    }

    @Override
    protected String refusalWords() {
        return "ValidationException";
    }

    @Override
    protected Map<String, String> kinds() {
        return Map.of(
                "id",
                "N 9007199254740993",
                "price",
                "N 1.25",
                "yes",
                "BOOL true",
                "day",
                "S 2025-03-30",
                "at",
                "S 2025-10-26T00:30:00.000001Z",
                "doc",
                "M [a]");
    }
}
