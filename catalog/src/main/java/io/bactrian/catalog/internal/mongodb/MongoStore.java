package io.bactrian.catalog.internal.mongodb;

import static io.bactrian.catalog.internal.mongodb.MongoLayout.ID;
import static io.bactrian.catalog.internal.mongodb.MongoLayout.ID_INDEX;
import static java.util.Objects.requireNonNull;

import com.mongodb.bulk.BulkWriteResult;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.BulkWriteOptions;
import com.mongodb.client.model.DeleteOneModel;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.IndexOptions;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.InsertOneModel;
import com.mongodb.client.model.ReplaceOneModel;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.WriteModel;
import io.bactrian.catalog.internal.bson.BsonText;
import io.bactrian.catalog.internal.documents.DocumentStore;
import io.bactrian.catalog.internal.documents.DocumentStore.Edit;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.StateStore;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableEditor;
import io.bactrian.spi.UniqueIndex;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.ByteBuf;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** MongoDB's collections. Each batch is one bulk write. */
final class MongoStore implements DocumentStore<MongoDocument> {
    private static final int KEYS_PER_QUERY = 5000;
    private static final int ALTERNATIVES_PER_QUERY = 200;

    private final MongoLink link;
    private final MongoSettings settings;
    private final BsonValues values;

    MongoStore(MongoLink link, MongoSettings settings) {
        this.link = link;
        this.settings = settings;
        this.values = new BsonValues(settings.millis());
    }

    @Override
    public Optional<Table> describe(String name, List<TableColumn> columns, List<String> key) {
        return link.call(
                name,
                () -> link.definition(name).map(definition -> {
                    String type = definition
                            .getString("type", new BsonString("collection"))
                            .getValue();
                    if (!type.equals("collection")) {
                        throw RefusalException.other(
                                name + " is of the type " + type
                                        + ", whose documents cannot be kept by key. Set table to an ordinary collection, and resume",
                                null,
                                null);
                    }
                    List<String> names = columns.stream().map(TableColumn::name).toList();
                    List<String> id = idColumns(names, key);
                    List<UniqueIndex> indexes = new ArrayList<>();
                    if (!id.isEmpty() && names.containsAll(id)) {
                        indexes.add(new UniqueIndex(ID_INDEX, id, true, false));
                    }
                    link.collection(name)
                            .listIndexes(BsonDocument.class)
                            .forEach(index -> addUnique(indexes, index, names, key));
                    return new Table(
                            settings.database(),
                            name,
                            columns,
                            indexes,
                            List.of(),
                            false,
                            false,
                            "MongoDB enforces only _id and unique indexes. Create a unique index on those fields, or set documentKey=ID.");
                }));
    }

    /** A column named {@code _id} that is no part of the key still is the {@code _id}. */
    private List<String> idColumns(List<String> columns, List<String> key) {
        if (key.contains(ID)) {
            return key;
        }
        return columns.contains(ID) ? List.of(ID) : settings.keyAsFields() ? List.of() : key;
    }

    private static void addUnique(
            List<UniqueIndex> indexes, BsonDocument index, List<String> columns, List<String> key) {
        BsonValue unique = index.get("unique", BsonBoolean.FALSE);
        if (unique.isBoolean()
                ? !unique.asBoolean().getValue()
                : unique.asNumber().intValue() == 0) {
            return;
        }
        String name = index.getString("name").getValue();
        List<String> fields = List.copyOf(index.getDocument("key").keySet());
        boolean plain = columns.containsAll(fields)
                && fields.stream().allMatch(MongoLayout::isPlain)
                && !index.containsKey("partialFilterExpression")
                && !index.containsKey("collation");
        if (plain) {
            indexes.add(new UniqueIndex(name, fields, true, false));
        }
        if (!plain || !key.containsAll(fields)) {
            // Nulls collide too, which only the server's refusal shows.
            indexes.add(new UniqueIndex(name, List.of(), false, false));
        }
    }

    @Override
    public void create(String name, List<String> key) {
        link.run(name, () -> {
            link.create(name);
            if (settings.keyAsFields() && !key.isEmpty() && !key.contains(ID)) {
                link.collection(name).createIndex(Indexes.ascending(key), new IndexOptions().unique(true));
            }
        });
    }

    @Override
    public Optional<TableEditor> editor() {
        return Optional.of(new MongoTableEditor(link, settings));
    }

    @Override
    public MongoLayout layout(Table table) {
        return new MongoLayout(table, values);
    }

    @Override
    public @Nullable Object readBack(TableColumn column, Object value) {
        return BsonValues.decode(column, values.encode(column, value));
    }

    @Override
    public Map<String, MongoDocument> get(String collection, Collection<String> addresses) {
        Map<String, MongoDocument> found = new HashMap<>();
        for (Bson filter : filters(addresses)) {
            read(
                    collection,
                    filter,
                    document -> found.put(
                            MongoLayout.address(requireNonNull(document.fields().get(ID))), document));
        }
        return found;
    }

    @Override
    public long size(String collection, Collection<String> addresses) {
        Bson sum = BsonDocument.parse("{$group: {_id: null, bytes: {$sum: {$bsonSize: '$$ROOT'}}}}");
        long bytes = 0;
        for (Bson filter : filters(addresses)) {
            bytes += link.call(collection, () -> {
                BsonDocument found = link.collection(collection)
                        .aggregate(link.reading(), List.of(Aggregates.match(filter), sum))
                        .first();
                return found == null ? 0L : found.getNumber("bytes").longValue();
            });
        }
        return bytes;
    }

    private static List<Bson> filters(Collection<String> addresses) {
        List<BsonValue> ids = addresses.stream().map(BsonText::parseId).toList();
        List<Bson> filters = new ArrayList<>();
        for (int from = 0; from < ids.size(); from += KEYS_PER_QUERY) {
            filters.add(Filters.in(ID, ids.subList(from, Math.min(ids.size(), from + KEYS_PER_QUERY))));
        }
        return filters;
    }

    @Override
    public void select(
            Table table, List<TableColumn> by, List<@Nullable Object[]> keys, Consumer<MongoDocument> found) {
        int step = by.size() == 1 ? KEYS_PER_QUERY : ALTERNATIVES_PER_QUERY;
        for (int from = 0; from == 0 || from < keys.size(); from += step) {
            read(table.name(), layout(table).filter(by, keys.subList(from, Math.min(keys.size(), from + step))), found);
        }
    }

    private void read(String collection, Bson filter, Consumer<MongoDocument> found) {
        link.run(
                collection,
                () -> link.collection(collection)
                        .find(link.reading(), filter)
                        .batchSize(KEYS_PER_QUERY + 1)
                        .forEach(document -> found.accept(new MongoDocument(document))));
    }

    @Override
    public List<@Nullable MongoDocument> write(String collection, List<Edit<MongoDocument>> edits, boolean ordered) {
        List<WriteModel<BsonDocument>> models =
                edits.stream().map(MongoStore::model).toList();
        BulkWriteResult result = link.call(
                collection,
                () -> link.collection(collection)
                        .bulkWrite(link.writing(), models, new BulkWriteOptions().ordered(ordered)));
        if (result.getInsertedCount() + result.getMatchedCount() + result.getDeletedCount() < edits.size()) {
            throw new OutageException(
                    "Another writer removed a document of " + collection + " while it was being written.", null);
        }
        return edits.stream().<@Nullable MongoDocument>map(Edit::after).toList();
    }

    /** Sets only the fields that differ where it can, which spares those that another writer is changing. */
    private static WriteModel<BsonDocument> model(Edit<MongoDocument> edit) {
        MongoDocument before = edit.before();
        MongoDocument after = edit.after();
        if (before == null) {
            return new InsertOneModel<>(requireNonNull(after).fields());
        }
        Bson filter =
                new BsonDocument(ID, new BsonDocument("$eq", before.fields().get(ID)));
        if (after == null) {
            return new DeleteOneModel<>(filter);
        }
        BsonDocument changed = new BsonDocument();
        after.fields().forEach((name, value) -> {
            if (!name.equals(ID) && !MongoDocument.same(value, before.fields().get(name))) {
                changed.put(name, value);
            }
        });
        if (!changed.isEmpty()
                && MongoDocument.sameNames(before.fields(), after.fields())
                && changed.keySet().stream().allMatch(MongoLayout::isPlain)) {
            return new UpdateOneModel<>(filter, new BsonDocument("$set", changed));
        }
        BsonDocument whole = new BsonDocument();
        whole.putAll(after.fields());
        whole.put(ID, before.fields().get(ID));
        if (whole.keySet().stream().noneMatch(name -> name.startsWith("$"))) {
            return new ReplaceOneModel<>(filter, whole);
        }
        return new UpdateOneModel<>(
                filter, List.of(new BsonDocument("$replaceWith", new BsonDocument("$literal", whole))));
    }

    @Override
    public byte[] bytes(MongoDocument document) {
        ByteBuf buffer =
                link.call(null, () -> new RawBsonDocument(document.fields(), new BsonDocumentCodec()).getByteBuffer());
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }

    @Override
    public MongoDocument parse(String address, byte[] bytes) {
        return new MongoDocument(new RawBsonDocument(bytes).decode(new BsonDocumentCodec()));
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "E11000 duplicate key error collection: " + table.id() + " index: " + index.name() + " (code 11000)";
    }

    @Override
    public boolean transactional() {
        return link.transactional();
    }

    @Override
    public void commit() {
        link.commit();
    }

    @Override
    public void rollback() {
        link.rollback();
    }

    @Override
    public StateStore state(String pipeline) {
        return new MongoState(link, pipeline);
    }

    @Override
    public void close() {
        link.close();
    }
}
