package io.bactrian.sources.internal.mongodb;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoServerException;
import com.mongodb.MongoTimeoutException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.catalog.internal.cutover.MongoSchema;
import io.bactrian.catalog.internal.cutover.SchemaDatabase;
import io.bactrian.catalog.internal.cutover.SchemaOwner;
import io.bactrian.catalog.internal.documents.SharedClient;
import io.bactrian.internal.Values;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.capture.SourceConnector;
import io.bactrian.sources.internal.capture.SourceDatabase;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.spi.OutageException;
import io.debezium.config.Configuration;
import io.debezium.connector.mongodb.connection.client.DefaultMongoDbClientFactory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * MongoDB as a source. Debezium's connector lends its options, logins and filters, but not its task, which passes over a
 * dropped collection and hands documents on as JSON that cannot always be read back.
 */
public final class MongoConnector implements SourceConnector, SchemaOwner {
    static final int UNAUTHORIZED = 13;

    private static final Map<String, String> REFUSED = Map.of(
            "cursor.pipeline", "The snapshot would not pass through it. Use a step of the route.",
            "cursor.oversize.skip.threshold", "Bactrian never skips a change.",
            "capture.start.op.time", "Bactrian stores the position itself, with the rows.");

    private final DebeziumOptions options;
    private final MongoClientSettings settings;
    private final String place;
    final Selection selection;

    private MongoConnector(DebeziumOptions options) {
        this.options = options;
        REFUSED.forEach((property, reason) -> options.given(property).ifPresent(value -> {
            throw new ConfigurationException(
                    "The option " + property + " cannot be set on a MongoDB source. " + reason);
        }));
        this.place = "MongoDB at " + String.join(",", address(options).getHosts());
        Configuration config =
                options.config().edit().with("snapshot.mode", "initial").build();
        try {
            this.selection = new Selection(config);
            MongoClientSettings given = new DefaultMongoDbClientFactory(config).getMongoClientSettings();
            MongoClientSettings.Builder own = MongoClientSettings.builder(given);
            if (given.getApplicationName() == null) {
                own.applicationName("Bactrian");
            }
            if (given.getSocketSettings().getReadTimeout(TimeUnit.MILLISECONDS) == 0) {
                // Without a limit, a connection that the network has dropped silently would wait for ever.
                own.applyToSocketSettings(socket -> socket.readTimeout(2, TimeUnit.MINUTES));
            }
            this.settings = own.build();
        } catch (ConfigurationException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new ConfigurationException("The source's options are wrong: " + words(e) + ".", e);
        }
    }

    /** Checks the options, and returns what makes the connector of a named pipeline. */
    public static Function<String, SourceConnector> prepare(DebeziumOptions options) {
        MongoConnector connector = new MongoConnector(options);
        return pipeline -> connector;
    }

    /** The driver's own message may quote the string, with its password. */
    private static ConnectionString address(DebeziumOptions options) {
        try {
            return new ConnectionString(
                    options.config().getString("mongodb.connection.string", "").strip());
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException("mongodbConnectionString is missing or cannot be read. Write it as"
                    + " mongodb://host:27017/?replicaSet=name, and give the login as mongodbUser and mongodbPassword.");
        }
    }

    @Override
    public DebeziumOptions options() {
        return options;
    }

    @Override
    public List<Finding> terms() {
        return List.of(
                Finding.info("The snapshot reads MongoDB at one cluster time. It locks nothing, and is consistent:"
                        + " no document comes twice. When the server's history of that time ends (minSnapshotHistoryWindowInSeconds),"
                        + " the copy goes on from a newer one."));
    }

    @Override
    public SourceDatabase connect() {
        MongoClient client = MongoClients.create(settings);
        try {
            return new MongoDeployment(this, client);
        } catch (RuntimeException e) {
            client.close();
            throw e;
        }
    }

    @Override
    public boolean selects(Shape table) {
        return selection.find(new MongoNamespace(table.schema(), table.table())).isPresent();
    }

    @Override
    public SchemaDatabase openSchema() {
        return new MongoSchema(
                new SharedClient<>(() -> MongoClients.create(settings), MongoClient::close), "admin", place);
    }

    /** What messages call this source. */
    String place() {
        return place;
    }

    /** Does some work on the server, and tells its failure in Bactrian's terms. */
    <T> T call(String action, Supplier<T> work) {
        try {
            return work.get();
        } catch (MongoException e) {
            throw failure(action, e);
        }
    }

    RuntimeException failure(String action, MongoException failure) {
        String message = "Cannot " + action + " on " + place + ": ";
        if (failure instanceof MongoSecurityException && failure.getCause() instanceof MongoServerException) {
            return new ConfigurationException(
                    message + "the login was refused. Check mongodbUser, mongodbPassword and mongodbAuthsource.",
                    failure);
        } else if (failure.getCode() == UNAUTHORIZED) {
            return new ConfigurationException(
                    message + "the user is not authorized (code 13). Give mongodbUser " + selection.role() + ".",
                    failure);
        }
        return new OutageException(
                message + (failure instanceof MongoTimeoutException ? "no server answered in time. " : "")
                        + words(failure) + ".",
                failure);
    }

    private static String words(RuntimeException failure) {
        return Values.oneLine(String.valueOf(failure.getMessage())
                .replaceFirst("(?s)\\s*The full response is.*", "")
                .replaceFirst("\\.$", ""));
    }
}
