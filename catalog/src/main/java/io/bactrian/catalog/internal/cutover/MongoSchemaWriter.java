package io.bactrian.catalog.internal.cutover;

import io.bactrian.catalog.internal.cutover.CutoverPlan.Stage;
import io.bactrian.catalog.internal.cutover.TableSchema.Check;
import io.bactrian.catalog.internal.cutover.TableSchema.Field;
import io.bactrian.catalog.internal.cutover.TableSchema.Index;
import io.bactrian.catalog.internal.cutover.TableSchema.Part;
import io.bactrian.catalog.internal.cutover.TableSchema.Reference;
import java.util.List;
import java.util.function.Predicate;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;

/** Plans the indexes of a MongoDB target, and lists the rest. */
final class MongoSchemaWriter implements SchemaWriter {
    /** SQL lets NULL repeat in a unique index and MongoDB does not, so the index leaves those documents out. */
    private static final String NOT_NULL =
            "{$type: ['string', 'number', 'date', 'bool', 'binData', 'object', 'array']}";

    private final boolean fromMongoDb;
    private final CutoverPlan plan;

    MongoSchemaWriter(boolean fromMongoDb, CutoverPlan plan) {
        this.fromMongoDb = fromMongoDb;
        this.plan = plan;
    }

    @Override
    public void index(TablePair pair, Index index) {
        if (index.role() == Index.Role.PRIMARY_KEY
                && pair.options().keyColumns().isEmpty()) {
            return; // it is the _id, or has had its index since the collection was created
        }
        BsonDocument wanted =
                fromMongoDb ? BsonDocument.parse(index.definition().sql()) : specification(pair, index);
        wanted.keySet().removeAll(List.of("v", "ns"));
        boolean known = pair.target().indexes().stream()
                .anyMatch(own -> own.name().equals(index.name())
                        || (own.unique() == index.unique()
                                && key(BsonDocument.parse(own.definition().sql()))
                                        .equals(key(wanted))));
        if (!known) {
            // An index with an expiry deletes documents, which must wait until the source no longer does.
            plan.add(
                    wanted.containsKey("expireAfterSeconds") ? Stage.CHECKS : Stage.INDEXES,
                    MongoSchema.statement(new BsonDocument(
                                    "createIndexes",
                                    new BsonString(pair.target().name()))
                            .append("indexes", new BsonArray(List.of(wanted)))));
        }
    }

    /** As text, since the order of its fields counts. */
    private static String key(BsonDocument index) {
        return index.getDocument("key").toJson();
    }

    private static BsonDocument specification(TablePair pair, Index index) {
        if (index.parts().isEmpty()
                || !index.deferral().isEmpty()
                || (index.unique() && index.parts().stream().anyMatch(part -> part.prefix() > 0))) {
            throw new NotCarriedException("it is no ordinary index on columns");
        }
        BsonDocument key = new BsonDocument();
        BsonDocument filter = new BsonDocument();
        for (Part part : index.parts()) {
            String field = pair.name(part.column());
            if (field.contains(".") || field.startsWith("$")) {
                throw new NotCarriedException("MongoDB would read the name " + field + " as a path");
            }
            key.put(field, new BsonInt32(part.descending() ? -1 : 1));
            if (index.unique()
                    && pair.source()
                            .field(part.column())
                            .filter(Field::nullable)
                            .isPresent()) {
                filter.put(field, BsonDocument.parse(NOT_NULL));
            }
        }
        BsonDocument specification = new BsonDocument("key", key).append("name", new BsonString(index.name()));
        if (index.unique()) {
            specification.put("unique", BsonBoolean.TRUE);
        }
        if (!filter.isEmpty()) {
            specification.put("partialFilterExpression", filter);
        }
        return specification;
    }

    @Override
    public void columns(TablePair pair) {
        omit(pair, "NOT NULL", field -> !field.nullable());
        omit(pair, "default", field -> field.defaultValue() != null || field.stamped() || field.generated());
        omit(pair, "counter", field -> field.counter() != null);
    }

    private void omit(TablePair pair, String what, Predicate<Field> has) {
        List<String> columns =
                pair.source().fields().stream().filter(has).map(Field::name).toList();
        if (!columns.isEmpty()) {
            plan.omit(pair.shape().entity(), what + " of " + String.join(", ", columns) + ": MongoDB has none");
        }
    }

    @Override
    public void check(TablePair pair, Check check) {
        throw new NotCarriedException("MongoDB has none");
    }

    @Override
    public void reference(TablePair child, Reference reference, TablePair parent) {
        throw new NotCarriedException("MongoDB has none");
    }
}
