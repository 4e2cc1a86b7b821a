package io.bactrian.testkit;

import com.couchbase.mock.BucketAlreadyExistsException;
import com.couchbase.mock.BucketConfiguration;
import com.couchbase.mock.CouchbaseMock;
import com.couchbase.mock.httpio.HttpServer;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;

/** The maker's mock of Couchbase, which has no collections and no scans. A bucket's name is also its user's. */
public record CouchbaseServer(int managerPort, int kvPort, String bucket) {
    public static final String HOST = "127.0.0.1";
    public static final String PASSWORD = "mock-password";

    /** Starts a cluster of one node, which ends with the JVM. */
    public static CouchbaseServer start() {
        try {
            int port = LocalMySql.freePort();
            field("cccpBootstrap").setBoolean(null, true);
            CouchbaseMock mock = new CouchbaseMock(port, List.of());
            BucketConfiguration bucket = new BucketConfiguration();
            bucket.name = "shop";
            bucket.password = PASSWORD;
            bucket.hostname = HOST;
            bucket.numNodes = 1;
            bucket.numReplicas = 0;
            bucket.numVBuckets = 16;
            // The mock's own start would listen on every interface.
            HttpServer http = (HttpServer) field("httpServer").get(mock);
            http.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port));
            mock.createBucket(bucket);
            http.setDaemon(true);
            http.start();
            return new CouchbaseServer(port, mock.getCarrierPort(bucket.name), bucket.name);
        } catch (IOException | ReflectiveOperationException | BucketAlreadyExistsException e) {
            throw new IllegalStateException("Cannot start the mock of Couchbase", e);
        }
    }

    private static Field field(String name) throws NoSuchFieldException {
        Field field = CouchbaseMock.class.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
