package io.bactrian.camel.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.testkit.Daemons;
import io.bactrian.testkit.Server;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableRequest;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;

/** An emulator of DynamoDB. */
class DynamoTargetTest extends KeyedContract {
    static {
        System.setProperty("aws.disableEc2Metadata", "true");
    }

    private final String url = "http://" + Daemons.HOST + ":" + Daemons.dynamoDb();
    private final DynamoDbClient client = closing(DynamoDbClient.builder()
            .endpointOverride(URI.create(url))
            .region(Region.US_EAST_1)
            .overrideConfiguration(settings -> settings.addExecutionInterceptor(new SlowToKnowNewTables()))
            .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("dummy", "dummy")))
            .build());

    /** The real service may deny a table just after it has created it. */
    private static final class SlowToKnowNewTables implements ExecutionInterceptor {
        private final Set<String> fresh = ConcurrentHashMap.newKeySet();

        @Override
        public void beforeExecution(Context.BeforeExecution call, ExecutionAttributes attributes) {
            if (call.request() instanceof CreateTableRequest create) {
                fresh.add(create.tableName());
            } else if (call.request() instanceof DescribeTableRequest describe && fresh.remove(describe.tableName())) {
                throw ResourceNotFoundException.builder()
                        .awsErrorDetails(AwsErrorDetails.builder()
                                .errorCode("ResourceNotFoundException")
                                .build())
                        .build();
            }
        }
    }

    @Test
    void aTableThatIsDeniedJustAfterItsCreationIsWaitedFor() {
        context.getRegistry().bind("dynamo", client);
        source = closing(Server.postgres().newDatabase());
        source.execute("create table slow (id int primary key)", "insert into slow values (1)");
        route(
                sourceUri(""),
                route -> route.to("bactrian:aws2-ddb:slow?amazonDDBClient=#dynamo&stateStore=file:" + folder));
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(read("slow")).containsExactly(Map.of("id", "1")));
    }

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
