package io.bactrian.catalog.internal.mongodb;

import static java.util.Objects.requireNonNull;

import com.mongodb.client.model.Filters;
import io.bactrian.catalog.internal.bson.BsonText;
import io.bactrian.catalog.internal.documents.DocumentLayout;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonObjectId;
import org.bson.BsonValue;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * A row as a document with a field for each column. Its {@code _id} is the key's value, a document of the key's values,
 * or a new ObjectId. A row that holds a whole document of another MongoDB becomes that document.
 */
final class MongoLayout implements DocumentLayout<MongoDocument> {
    static final String ID = "_id";
    static final String ID_INDEX = "_id_";

    private final Table table;
    private final BsonValues values;
    private final List<TableColumn> id;
    private final List<String> beside;

    MongoLayout(Table table, BsonValues values) {
        this.table = table;
        this.values = values;
        this.id = table.uniqueIndexes().stream()
                .filter(index -> index.name().equals(ID_INDEX))
                .flatMap(index -> index.columns().stream())
                .map(name -> table.columns().get(table.indexOf(name)))
                .toList();
        this.beside = table.columns().stream()
                .filter(column ->
                        !BsonText.isDocument(column.type()) && !column.name().equals(ID))
                .map(TableColumn::name)
                .toList();
    }

    @Override
    public List<TableColumn> addressColumns() {
        return id;
    }

    @Override
    public String address(@Nullable Object[] key) {
        return address(id(i -> values.encode(id.get(i), key[i])));
    }

    @Override
    public String addressOf(MongoDocument document) {
        return address(requireNonNull(document.fields().get(ID)));
    }

    static String address(BsonValue id) {
        return BsonText.id(id.isInt32() || id.isInt64() ? id : BsonValues.canonical(id));
    }

    private BsonValue id(IntFunction<BsonValue> part) {
        if (id.size() == 1) {
            return part.apply(0);
        }
        BsonDocument composite = new BsonDocument();
        IntStream.range(0, id.size()).forEach(i -> composite.put(id.get(i).name(), part.apply(i)));
        return composite;
    }

    @Override
    public MongoDocument with(
            @Nullable MongoDocument base, List<TableColumn> set, @Nullable Object[] row, List<TableColumn> reset) {
        BsonDocument old = base == null ? new BsonDocument() : base.fields();
        BsonDocument fields = new BsonDocument(ID, BsonNull.VALUE);
        fields.putAll(old);
        BsonValue own = old.get(ID);
        for (int i = 0; i < set.size(); i++) {
            if (BsonText.isDocument(set.get(i).type())
                    && values.encode(set.get(i), row[i]) instanceof BsonDocument whole) {
                fields.keySet().retainAll(Set.of(ID));
                fields.putAll(whole);
                beside.stream().filter(old::containsKey).forEach(name -> fields.put(name, old.get(name)));
                own = own != null ? own : whole.get(ID);
            }
        }
        Map<String, BsonValue> key = new HashMap<>();
        for (int i = 0; i < set.size(); i++) {
            TableColumn column = set.get(i);
            if (!BsonText.isDocument(column.type())) {
                BsonValue value = values.encode(column, row[i]);
                fields.put(column.name(), value);
                if (id.contains(column)) {
                    key.put(column.name(), value);
                }
            }
        }
        reset.forEach(column -> fields.remove(column.name()));
        BsonValue made = key.isEmpty()
                ? null
                : id(i -> key.computeIfAbsent(
                        id.get(i).name(), unused -> Objects.requireNonNullElse(field(old, id.get(i)), BsonNull.VALUE)));
        // An _id never changes, not even to an equal one of another type.
        boolean keeps = own != null && (made == null || address(own).equals(address(made)));
        fields.put(ID, keeps ? own : made != null ? made : new BsonObjectId());
        return new MongoDocument(fields);
    }

    @Override
    public @Nullable Object read(MongoDocument document, TableColumn column) {
        if (!BsonText.isDocument(column.type())) {
            return BsonValues.decode(column, field(document.fields(), column));
        }
        BsonDocument whole = new BsonDocument();
        whole.putAll(document.fields());
        beside.forEach(whole::remove);
        if (id.size() > 1 && whole.get(ID) instanceof BsonDocument composite && composite.containsKey(ID)) {
            whole.put(ID, composite.get(ID));
        }
        return BsonText.json(whole);
    }

    /** A document that somebody else wrote may have its key in the {@code _id} alone. */
    private @Nullable BsonValue field(BsonDocument document, TableColumn column) {
        if (!id.contains(column)) {
            return document.get(column.name());
        }
        BsonValue whole = document.get(ID);
        return id.size() > 1 && whole instanceof BsonDocument composite ? composite.get(column.name()) : whole;
    }

    /** Selects at least the documents that hold one of these lists of values. */
    Bson filter(List<TableColumn> by, List<@Nullable Object[]> keys) {
        int[] named = IntStream.range(0, by.size())
                .filter(i -> isPlain(by.get(i).name())
                        && !BsonText.isDocument(by.get(i).type()))
                .toArray();
        if (named.length == 0) {
            return Filters.empty();
        }
        IntFunction<String> path = i -> by.get(i).name().equals(ID) && id.size() > 1
                ? ID + "." + ID
                : by.get(i).name();
        if (named.length == 1) {
            int only = named[0];
            return Filters.in(
                    path.apply(only),
                    keys.stream()
                            .map(key -> values.encode(by.get(only), key[only]))
                            .toList());
        }
        return Filters.or(keys.stream()
                .<Bson>map(key -> {
                    BsonDocument match = new BsonDocument();
                    IntStream.of(named)
                            .forEach(i -> match.put(
                                    path.apply(i), new BsonDocument("$eq", values.encode(by.get(i), key[i]))));
                    return match;
                })
                .toList());
    }

    /** Whether a name is no path and no operator. */
    static boolean isPlain(String name) {
        return !name.isEmpty() && name.indexOf('.') < 0 && name.charAt(0) != '$';
    }

    @Override
    public boolean ordered() {
        return table.uniqueIndexes().stream().anyMatch(index -> !index.name().equals(ID_INDEX));
    }
}
