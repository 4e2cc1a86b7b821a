package io.bactrian.camel.changelog;

import io.bactrian.testkit.S3Server;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** S3's API, on SeaweedFS. */
class S3TargetTest extends ChangeLogContract {
    private S3Client s3;

    @BeforeEach
    void connect() {
        s3 = closing(S3Client.builder()
                .endpointOverride(URI.create(S3Server.url()))
                .region(Region.US_EAST_1)
                .forcePathStyle(true)
                .credentialsProvider(StaticCredentialsProvider.create(
                        AwsBasicCredentials.create(S3Server.ACCESS_KEY, S3Server.SECRET_KEY)))
                .build());
    }

    @Override
    String endpoint() {
        return "bactrian:aws2-s3:" + id + "?region=us-east-1&accessKey=" + S3Server.ACCESS_KEY + "&secretKey="
                + S3Server.SECRET_KEY + "&overrideEndpoint=true&uriEndpointOverride=" + S3Server.url()
                + "&forcePathStyle=true&autoCreateBucket=true";
    }

    @Override
    List<String> log(String entity) {
        return s3.listObjectsV2(list -> list.bucket(id).prefix(entity + "/")).contents().stream()
                .map(S3Object::key)
                .flatMap(key -> s3.getObjectAsBytes(get -> get.bucket(id).key(key))
                        .asUtf8String()
                        .lines())
                .toList();
    }

    @Override
    boolean replaces() {
        return true;
    }
}
