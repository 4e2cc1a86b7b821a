package io.bactrian.sources.internal.mongodb;

import static java.util.Objects.requireNonNull;

import com.mongodb.MongoNamespace;
import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.catalog.internal.bson.BsonText;
import io.debezium.config.Configuration;
import io.debezium.connector.mongodb.CollectionId;
import io.debezium.connector.mongodb.FieldSelector.FieldFilter;
import io.debezium.connector.mongodb.Filters;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.json.JsonParseException;
import org.jspecify.annotations.Nullable;

/** The collections and fields that the options select. The snapshot and the stream both make their rows here. */
final class Selection {
    private static final String OVERRIDES = "snapshot.collection.filter.overrides.";

    /** MongoDB's own, Bactrian's own, and those that an aggregation fills and then renames. */
    private static final Pattern INTERNAL =
            Pattern.compile("system\\.|bactrian_|tmp\\.agg_out\\.|tmp\\w{5}\\.(renameCollection|convertToCapped)");

    /** A collection that is captured. */
    record Captured(Shape shape, FieldFilter fields) {
        /** It changes the document. */
        Row row(BsonDocument document) {
            String id = BsonText.id(requireNonNull(document.get("_id")));
            return Row.of(shape, id, BsonText.json(fields.apply(document)));
        }

        Row key(BsonValue id) {
            return Row.of(shape, BsonText.id(id), Row.ABSENT);
        }
    }

    private final Filters filters;
    private final @Nullable String database;
    private final @Nullable String namespace;
    private final Map<String, BsonDocument> overrides = new HashMap<>();
    private final Map<MongoNamespace, Optional<Captured>> known = new ConcurrentHashMap<>();

    Selection(Configuration config) {
        this.filters = new Filters(config);
        for (String kind : new String[] {"database", "collection"}) {
            if (config.hasKey(kind + ".include.list") && config.hasKey(kind + ".exclude.list")) {
                throw new ConfigurationException(
                        "The source has both " + kind + "IncludeList and " + kind + "ExcludeList. Keep one.");
            }
        }
        String target = config.getString("capture.scope", "deployment").equalsIgnoreCase("deployment")
                ? null
                : config.getString("capture.target", "");
        if (target != null && target.isBlank()) {
            throw new ConfigurationException(
                    "capture.scope needs capture.target, which names the database or the collection.");
        }
        this.namespace = target != null && target.contains(".") ? target : null;
        this.database = target != null
                ? target.split("\\.", 2)[0]
                : filters.getConfig()
                        .getDbIncludeList()
                        .filter(list -> list.matches("[\\w-]+"))
                        .orElse(null);
        config.subset(OVERRIDES, true).forEach((entity, filter) -> {
            try {
                overrides.put(entity, BsonDocument.parse(filter));
            } catch (JsonParseException | org.bson.BsonInvalidOperationException e) {
                throw new ConfigurationException(
                        OVERRIDES + entity + " is not a JSON document. Write it as the filter of a find.", e);
            }
        });
    }

    /** The only database that the options can select, if they name one. The user then needs no right on any other. */
    Optional<String> database() {
        return Optional.ofNullable(database);
    }

    /** What the user needs. */
    String role() {
        return database != null
                ? "the role read on " + database
                : "the role readAnyDatabase, or name one database in databaseIncludeList and give it the role read there";
    }

    boolean selects(String name) {
        return (database == null || database.equalsIgnoreCase(name))
                && filters.databaseFilter().test(name)
                && !filters.getConfig().getBuiltInDbNames().contains(name);
    }

    /** Nothing if the collection is not captured. */
    Optional<Captured> find(MongoNamespace name) {
        return INTERNAL.matcher(name.getCollectionName()).lookingAt()
                ? Optional.empty()
                : known.computeIfAbsent(name, this::select);
    }

    private Optional<Captured> select(MongoNamespace name) {
        CollectionId id = new CollectionId(name.getDatabaseName(), name.getCollectionName());
        return selects(id.dbName())
                        && filters.collectionFilter().test(id)
                        && (namespace == null || namespace.equals(name.getFullName()))
                ? Optional.of(new Captured(BsonText.shape(id.dbName(), id.name()), filters.fieldFilterFor(id)))
                : Optional.empty();
    }

    /** The filter that the route sets for a collection's snapshot. */
    Optional<BsonDocument> snapshotFilter(String entity) {
        return Optional.ofNullable(overrides.get(entity));
    }
}
