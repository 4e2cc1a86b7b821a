package io.bactrian.catalog.internal.mongodb;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;

import com.mongodb.MongoClientSettings;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.model.IndexOptions;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.ReplaceOneModel;
import com.mongodb.client.model.ReplaceOptions;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.Updates;
import io.bactrian.catalog.internal.state.StoredText;
import io.bactrian.catalog.jdbc.Tuning;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** One pipeline's documents in one of the {@code bactrian_*} collections. */
final class StateCollection {
    static final StoredText TEXT = new StoredText(Tuning.UNICODE.holding(true, Tuning.forTextOf(500_000)));
    private static final String PIPELINE = "pipeline";

    private final MongoLink link;
    private final String name;
    private final String pipeline;
    private final List<String> key;

    StateCollection(MongoLink link, String name, String pipeline, String... key) {
        this.link = link;
        this.name = "bactrian_" + name;
        this.pipeline = TEXT.escape(pipeline);
        this.key = List.of(key);
    }

    private MongoCollection<Document> collection() {
        return link.database().getCollection(name).withCodecRegistry(MongoClientSettings.getDefaultCodecRegistry());
    }

    void install(String... searched) {
        link.run(null, () -> {
            link.create(name);
            collection()
                    .createIndex(
                            Indexes.ascending(Stream.concat(Stream.of(PIPELINE), key.stream())
                                    .toList()),
                            new IndexOptions().unique(true));
            Stream.of(searched).forEach(field -> collection().createIndex(Indexes.ascending(field)));
        });
    }

    void drop() {
        link.run(null, () -> collection().drop());
    }

    /** Whether no pipeline has a document here. */
    boolean unused() {
        return link.call(null, () -> collection().find(link.reading()).first() == null);
    }

    private Bson own(Bson filter) {
        return and(eq(PIPELINE, pipeline), filter);
    }

    /** The documents that match, in the order of the key or against it; with a limit of 0, all. */
    List<Document> find(Bson filter, boolean descending, int limit) {
        return link.call(
                null,
                () -> collection()
                        .find(link.reading(), own(filter))
                        .sort(descending ? Sorts.descending(key) : Sorts.ascending(key))
                        .limit(limit)
                        .into(new ArrayList<>()));
    }

    List<Document> find(Bson filter) {
        return find(filter, false, 0);
    }

    /**
     * The documents that match, against the order of the key, up to the one with which their sizes fill a page.
     *
     * @param fields null for all
     * @param limit 0 for any number
     */
    List<Document> newest(Bson filter, @Nullable Bson fields, int limit, ToLongFunction<Document> size) {
        return link.call(null, () -> {
            List<Document> page = new ArrayList<>();
            try (MongoCursor<Document> cursor = collection()
                    .find(link.reading(), own(filter))
                    .projection(fields)
                    .sort(Sorts.descending(key))
                    .limit(limit)
                    .cursor()) {
                for (long filled = 0; filled < StoredText.PAGE && cursor.hasNext(); ) {
                    Document document = cursor.next();
                    page.add(document);
                    filled += size.applyAsLong(document);
                }
            }
            return page;
        });
    }

    long count(Bson filter) {
        return link.call(null, () -> collection().countDocuments(link.reading(), own(filter)));
    }

    List<Long> ids(Bson filter, int limit) {
        return link.call(
                null,
                () -> collection()
                        .find(link.reading(), own(filter))
                        .projection(Projections.include("id"))
                        .limit(limit)
                        .map(document -> document.getLong("id"))
                        .into(new ArrayList<>()));
    }

    <T> Set<T> distinct(String field, Class<T> type, Bson filter) {
        return link.call(
                null,
                () -> collection()
                        .distinct(link.reading(), field, own(filter), type)
                        .into(new HashSet<>()));
    }

    void insert(List<Document> documents) {
        if (!documents.isEmpty()) {
            documents.forEach(document -> document.append(PIPELINE, pipeline));
            link.run(null, () -> collection().insertMany(link.writing(), documents));
        }
    }

    /** Inserts documents, or replaces those of the same key. */
    void save(List<Document> documents) {
        List<ReplaceOneModel<Document>> models = documents.stream()
                .map(document -> new ReplaceOneModel<>(
                        own(and(key.stream()
                                .map(field -> eq(field, document.get(field)))
                                .toList())),
                        document.append(PIPELINE, pipeline),
                        new ReplaceOptions().upsert(true)))
                .toList();
        if (!models.isEmpty()) {
            link.run(null, () -> collection().bulkWrite(link.writing(), models));
        }
    }

    /** Whether any document matched. */
    boolean update(Bson filter, Bson... updates) {
        return updateAll(filter, Updates.combine(updates)) > 0;
    }

    /** How many documents matched. */
    long updateAll(Bson filter, Bson update) {
        return link.call(
                null,
                () -> collection()
                        .updateMany(link.writing(), own(filter), update)
                        .getMatchedCount());
    }

    void delete(Bson filter) {
        link.run(null, () -> collection().deleteMany(link.writing(), own(filter)));
    }

    /** A time as a date for people to query, and the rest of it. */
    @SuppressWarnings("JavaInstantGetSecondsGetNano") // the date holds the seconds
    static Document at(Instant time) {
        return new Document("occurred_at", Date.from(time)).append("nanos", time.getNano() % 1_000_000);
    }

    static Instant time(Document document) {
        return document.getDate("occurred_at").toInstant().plusNanos(document.getInteger("nanos"));
    }
}
