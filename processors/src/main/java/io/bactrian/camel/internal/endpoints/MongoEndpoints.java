package io.bactrian.camel.internal.endpoints;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoCredential;
import com.mongodb.MongoException;
import com.mongodb.WriteConcern;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.bactrian.catalog.internal.cutover.MongoSchema;
import io.bactrian.catalog.internal.cutover.SchemaDatabase;
import io.bactrian.catalog.internal.documents.SharedClient;
import io.bactrian.catalog.internal.mongodb.MongoSettings;
import io.bactrian.spi.Target;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.camel.component.mongodb.MongoDbEndpoint;
import org.bson.codecs.configuration.CodecRegistries;
import org.bson.codecs.configuration.CodecRegistry;

/** Reads a stock {@code mongodb:} endpoint. */
public final class MongoEndpoints {
    /** With none, a server that has gone silent would hold a write for ever. */
    private static final int READ_TIMEOUT_MILLIS = 120_000;

    private MongoEndpoints() {}

    static Target target(TargetRequest request) {
        MongoDbEndpoint endpoint = (MongoDbEndpoint) request.endpoint();
        if (endpoint.getDatabase() == null) {
            throw request.mistake("it names no database. Set the option database.");
        }
        WriteConcern chosen = WriteConcern.valueOf(endpoint.getWriteConcern());
        if (chosen == null || !chosen.isAcknowledged()) {
            throw request.mistake("the writeConcern " + endpoint.getWriteConcern()
                    + " would not tell whether a document was written. Remove it, or use MAJORITY.");
        }
        return new MongoSettings(
                        request.name(),
                        endpoint.getDatabase(),
                        chosen.isServerDefault() ? WriteConcern.MAJORITY : chosen,
                        request.choice("documentKey", "ID", "FIELDS").equals("FIELDS"),
                        request.choice("timestamps", "EXACT", "MILLIS").equals("MILLIS"),
                        !request.state().chosen())
                .target(client(request, endpoint), request.state());
    }

    static SchemaDatabase schema(TargetRequest request) {
        MongoDbEndpoint endpoint = (MongoDbEndpoint) request.endpoint();
        return new MongoSchema(client(request, endpoint), endpoint.getDatabase(), '"' + request.name() + '"');
    }

    /** How the endpoint's client turns Java values into BSON. It connects to nothing. */
    public static CodecRegistry codecs(TargetRequest request, MongoDbEndpoint endpoint) {
        if (makesClient(endpoint)) {
            MongoClientSettings settings = settings(request, endpoint);
            return CodecRegistries.withUuidRepresentation(
                    settings.getCodecRegistry(), settings.getUuidRepresentation());
        }
        return client(request, endpoint)
                .get()
                .getDatabase(endpoint.getDatabase())
                .getCodecRegistry();
    }

    private static boolean makesClient(MongoDbEndpoint endpoint) {
        return endpoint.getMongoConnection() == null
                && (endpoint.getHosts() != null || endpoint.getConnectionUriString() != null);
    }

    private static SharedClient<MongoClient> client(TargetRequest request, MongoDbEndpoint endpoint) {
        if (endpoint.getMongoConnection() != null) {
            return SharedClient.borrowed(endpoint.getMongoConnection());
        } else if (makesClient(endpoint)) {
            MongoClientSettings settings = settings(request, endpoint);
            return new SharedClient<>(() -> MongoClients.create(settings), MongoClient::close);
        }
        MongoClient named =
                request.context().getRegistry().lookupByNameAndType(endpoint.getConnectionBean(), MongoClient.class);
        MongoClient client = endpoint.getComponent().getMongoConnection() != null
                ? endpoint.getComponent().getMongoConnection()
                : named;
        if (client == null) {
            throw request.mistake("there is no MongoClient named " + endpoint.getConnectionBean()
                    + ". Declare one, or set hosts or connectionUriString.");
        }
        return SharedClient.borrowed(client);
    }

    /** The endpoint's options, and over them what a connection string says. */
    private static MongoClientSettings settings(TargetRequest request, MongoDbEndpoint endpoint) {
        MongoClientSettings.Builder settings = MongoClientSettings.builder()
                .applicationName(Objects.requireNonNullElse(endpoint.getAppName(), "bactrian"))
                .retryWrites(endpoint.isRetryWrites())
                .retryReads(endpoint.isRetryReads())
                .applyToSslSettings(tls ->
                        tls.enabled(endpoint.isTls()).invalidHostNameAllowed(endpoint.isTlsAllowInvalidHostnames()))
                .applyToClusterSettings(cluster ->
                        cluster.serverSelectionTimeout(endpoint.getServerSelectionTimeoutMS(), TimeUnit.MILLISECONDS))
                .applyToConnectionPoolSettings(pool -> pool.maxSize(endpoint.getMaxPoolSize()))
                .applyToSocketSettings(socket -> socket.connectTimeout(
                                endpoint.getConnectTimeoutMS().longValue(), TimeUnit.MILLISECONDS)
                        .readTimeout(
                                endpoint.getSocketTimeoutMS() > 0
                                        ? endpoint.getSocketTimeoutMS().longValue()
                                        : READ_TIMEOUT_MILLIS,
                                TimeUnit.MILLISECONDS));
        if (endpoint.getUsername() != null) {
            settings.credential(MongoCredential.createCredential(
                    endpoint.getUsername(),
                    Objects.requireNonNullElse(endpoint.getAuthSource(), "admin"),
                    Objects.requireNonNullElse(endpoint.getPassword(), "").toCharArray()));
        }
        String uri = endpoint.getConnectionUriString() != null
                ? endpoint.getConnectionUriString()
                : "mongodb://" + endpoint.getHosts() + "/?loadBalanced=" + endpoint.isLoadBalanced()
                        + (endpoint.isDirectConnection() ? "&directConnection=true" : "")
                        + (endpoint.getReplicaSet() != null ? "&replicaSet=" + endpoint.getReplicaSet() : "");
        try {
            return settings.applyConnectionString(new ConnectionString(uri)).build();
        } catch (IllegalArgumentException | MongoException e) {
            // The driver's words may quote the password.
            throw request.mistake("its " + (endpoint.getConnectionUriString() != null ? "connectionUriString" : "hosts")
                    + " cannot be read. Write hosts as host:port, and a connection string as RAW(mongodb://user:password@host:port/?option=value),"
                    + " with the password percent-encoded.");
        }
    }
}
