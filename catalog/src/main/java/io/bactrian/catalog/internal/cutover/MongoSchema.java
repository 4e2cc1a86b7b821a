package io.bactrian.catalog.internal.cutover;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.Verdict;
import io.bactrian.catalog.internal.cutover.TableSchema.Expression;
import io.bactrian.catalog.internal.cutover.TableSchema.Index;
import io.bactrian.catalog.internal.documents.SharedClient;
import io.bactrian.catalog.internal.mongodb.MongoDb;
import io.bactrian.internal.Values;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.conversions.Bson;

/** MongoDB as an end of a cutover. All that it has of a schema is indexes, which it builds while writes go on. */
public final class MongoSchema extends SchemaDatabase {
    private static final ErrorClassifier ERRORS = new MongoDb().errors();
    private static final String COMMAND = "db.runCommand(";

    private final SharedClient<MongoClient> client;
    private final String database;
    private final String place;

    /**
     * Takes a client over.
     *
     * @param database where statements run
     * @param place what messages call it
     */
    public MongoSchema(SharedClient<MongoClient> client, String database, String place) {
        this.client = client;
        this.database = database;
        this.place = place;
    }

    @Override
    Server server() {
        return Server.MONGODB;
    }

    /** An index has no parts, and its definition is its whole specification. */
    @Override
    TableSchema table(String schema, String name) {
        MongoDatabase own = client.get().getDatabase(schema);
        List<Index> indexes =
                call(() -> own.getCollection(name)
                                .listIndexes(BsonDocument.class)
                                .into(new ArrayList<>()))
                        .stream()
                        .filter(index -> !index.getString("name").getValue().equals("_id_"))
                        .map(index -> new Index(
                                index.getString("name").getValue(),
                                isUnique(index) ? Index.Role.UNIQUE_INDEX : Index.Role.LOOKUP,
                                List.of(),
                                new Expression(index.toJson()),
                                "",
                                true))
                        .toList();
        List<String> options = collections(schema, Filters.eq("name", name)).stream()
                .flatMap(collection -> collection.getDocument("options").keySet().stream())
                .map(option -> "collection option " + option)
                .toList();
        return new TableSchema(schema, name, false, List.of(), indexes, List.of(), List.of(), options);
    }

    private static boolean isUnique(BsonDocument index) {
        BsonValue unique = index.get("unique", BsonBoolean.FALSE);
        return unique.isBoolean()
                ? unique.asBoolean().getValue()
                : unique.asNumber().intValue() != 0;
    }

    private List<BsonDocument> collections(String schema, Bson filter) {
        return call(() -> client.get()
                .getDatabase(schema)
                .listCollections(BsonDocument.class)
                .filter(filter)
                .into(new ArrayList<>()));
    }

    @Override
    List<String> otherObjects(Collection<String> schemas) {
        return schemas.stream()
                .flatMap(schema -> collections(schema, Filters.eq("type", "view")).stream())
                .map(view -> "view " + view.getString("name").getValue())
                .toList();
    }

    @Override
    SchemaWriter writer(SchemaDatabase source, CutoverPlan plan) {
        return new MongoSchemaWriter(source.server() == Server.MONGODB, plan);
    }

    /** A command as mongosh takes it. */
    static String statement(BsonDocument command) {
        return COMMAND + command.toJson() + ")";
    }

    @Override
    public void execute(String statement) {
        BsonDocument command = BsonDocument.parse(statement.substring(COMMAND.length(), statement.length() - 1));
        // A build may outlast the client's read timeout, which a timeout of zero replaces with none.
        call(() -> client.get()
                .getDatabase(database)
                .withTimeout(0, TimeUnit.SECONDS)
                .runCommand(command));
    }

    private <T> T call(Supplier<T> work) {
        try {
            return work.get();
        } catch (MongoException e) {
            String message = place + " answered: "
                    + Values.oneLine(
                            e instanceof MongoCommandException refusal
                                    ? refusal.getErrorMessage()
                                    : String.valueOf(e.getMessage()));
            throw ERRORS.classify(e) == Verdict.OUTAGE
                    ? new OutageException(message, e)
                    : RefusalException.other(message, e, null);
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
