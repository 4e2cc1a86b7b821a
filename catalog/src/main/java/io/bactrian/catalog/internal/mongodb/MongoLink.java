package io.bactrian.catalog.internal.mongodb;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.MongoInterruptedException;
import com.mongodb.MongoSecurityException;
import com.mongodb.ReadPreference;
import com.mongodb.TransactionOptions;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import io.bactrian.ConfigurationException;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.Verdict;
import io.bactrian.catalog.internal.connection.ClientErrors;
import io.bactrian.spi.CommitUnknownException;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import java.util.Optional;
import java.util.function.Supplier;
import org.bson.BSONException;
import org.bson.BsonDocument;
import org.bson.Document;
import org.jspecify.annotations.Nullable;

/** A session on the server, and its transaction, which begins with the first write. Its calls translate their errors. */
final class MongoLink implements AutoCloseable {
    private static final ErrorClassifier ERRORS = new MongoDb().errors();
    private static final int UNAUTHORIZED = 13;
    private static final int TOO_LARGE_FOR_CACHE = 388;
    private static final int EXPIRED = 290;
    private static final int NAMESPACE_EXISTS = 48;

    private final MongoSettings settings;
    private final MongoClient client;
    private final MongoDatabase database;
    private final boolean transactional;
    private final ClientSession session;
    private @Nullable MongoLink aside;

    MongoLink(MongoClient client, MongoSettings settings) {
        this.settings = settings;
        this.client = client;
        try {
            database = client.getDatabase(settings.database())
                    .withReadPreference(ReadPreference.primary())
                    .withWriteConcern(settings.writeConcern());
            Document hello = database.runCommand(new Document("hello", 1));
            transactional =
                    settings.mayHoldState() && (hello.containsKey("setName") || "isdbgrid".equals(hello.get("msg")));
            session = client.startSession();
        } catch (MongoException | IllegalArgumentException e) {
            String message = "Cannot connect to \"" + settings.name() + "\": " + text(e);
            throw isOutage(e)
                    ? new OutageException(message, e)
                    : new ConfigurationException(
                            message + ". Check the database's name, the user, the password and authSource.", e);
        }
    }

    private MongoLink(MongoLink other) {
        settings = other.settings;
        client = other.client;
        database = other.database;
        transactional = false;
        session = client.startSession();
    }

    /** A session without transactions, which ends with this one. */
    MongoLink aside() {
        if (aside == null) {
            aside = new MongoLink(this);
        }
        return aside;
    }

    String name() {
        return settings.name();
    }

    boolean transactional() {
        return transactional;
    }

    MongoDatabase database() {
        return database;
    }

    MongoDatabase admin() {
        return client.getDatabase("admin");
    }

    MongoCollection<BsonDocument> collection(String name) {
        return database.getCollection(name, BsonDocument.class);
    }

    /** The session, for a read. */
    ClientSession reading() {
        return session;
    }

    /** The session, in a transaction if there are any. */
    ClientSession writing() {
        if (transactional && !session.hasActiveTransaction()) {
            session.startTransaction(TransactionOptions.builder()
                    .writeConcern(settings.writeConcern())
                    .readPreference(ReadPreference.primary())
                    .build());
        }
        return session;
    }

    /** Creates a collection unless it exists. */
    void create(String name) {
        try {
            database.createCollection(name);
        } catch (MongoCommandException e) {
            if (e.getCode() != NAMESPACE_EXISTS) {
                throw e;
            }
        }
    }

    Optional<BsonDocument> definition(String name) {
        return Optional.ofNullable(database.listCollections(BsonDocument.class)
                .filter(Filters.eq("name", name))
                .first());
    }

    /** {@code collection} is the one that is worked on, or null for the state. */
    <T> T call(@Nullable String collection, Supplier<T> work) {
        try {
            return work.get();
        } catch (MongoException | BSONException | IllegalArgumentException e) {
            throw translate(e, collection);
        }
    }

    void run(@Nullable String collection, Runnable work) {
        call(collection, () -> {
            work.run();
            return true;
        });
    }

    void commit() {
        try {
            if (session.hasActiveTransaction()) {
                run(null, session::commitTransaction);
            }
        } catch (OutageException e) {
            throw new CommitUnknownException("The outcome of a commit is unknown: " + e.getMessage(), e.getCause());
        }
    }

    void rollback() {
        if (session.hasActiveTransaction()) {
            session.abortTransaction();
        }
    }

    private RuntimeException translate(RuntimeException error, @Nullable String collection) {
        int code = error instanceof MongoException own ? own.getCode() : 0;
        if (code == TOO_LARGE_FOR_CACHE || code == EXPIRED) {
            return new OutageException(
                    "\"" + name() + "\" gave up a transaction: " + text(error)
                            + ". If a source transaction is too large for one of MongoDB's, raise transactionLifetimeLimitSeconds or the cache's size.",
                    error);
        } else if (isOutage(error)) {
            return new OutageException("\"" + name() + "\" is not available: " + text(error), error);
        } else if (error instanceof MongoSecurityException) {
            return new ConfigurationException(
                    "Cannot log in to \"" + name() + "\": " + text(error)
                            + ". Check the user, the password and authSource.",
                    error);
        } else if (code == UNAUTHORIZED && collection == null) {
            return new ConfigurationException(
                    "Cannot keep the pipeline's state on \"" + name() + "\": " + text(error)
                            + ". Grant the user readWrite on " + settings.database() + ", or set stateStore.",
                    error);
        }
        String table = collection == null ? null : Table.id(settings.database(), collection);
        return ERRORS.classify(error) == Verdict.DUPLICATE_KEY
                ? RefusalException.duplicate(
                        text(error), error, table, ERRORS.index(error).orElse(null))
                : RefusalException.other(text(error), error, table);
    }

    private static boolean isOutage(RuntimeException error) {
        return error instanceof MongoException own
                && (own.hasErrorLabel(MongoException.TRANSIENT_TRANSACTION_ERROR_LABEL)
                        || own.hasErrorLabel(MongoException.UNKNOWN_TRANSACTION_COMMIT_RESULT_LABEL)
                        || own instanceof MongoInterruptedException
                        || ERRORS.classify(own) == Verdict.OUTAGE);
    }

    /** A command's error also holds the server's whole answer, which may repeat the document. */
    private static String text(RuntimeException error) {
        if (error instanceof MongoCommandException command) {
            return ClientErrors.text(command.getErrorMessage().replaceFirst("(?s)(to execute command) .*", "$1"))
                    + " (code " + command.getCode() + ")";
        }
        return ERRORS.signal(error)
                .filter(signal -> signal.code() > 0)
                .map(signal -> ClientErrors.text(signal.text()) + " (code " + signal.code() + ")")
                .orElseGet(() -> ClientErrors.text(error.getMessage()));
    }

    @Override
    public void close() {
        session.close();
        if (aside != null) {
            aside.close();
        }
    }
}
