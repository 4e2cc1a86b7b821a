package io.bactrian.catalog.internal.mongodb;

import com.mongodb.client.model.Filters;
import io.bactrian.ColumnType;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableEditor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.conversions.Bson;

/**
 * Renames collections and fields. A field has neither a type nor a NOT NULL to follow. The commands run outside any
 * transaction, which a large collection would outgrow, and one that was interrupted does the rest when it runs again.
 */
final class MongoTableEditor implements TableEditor {
    private final MongoLink link;
    private final MongoSettings settings;

    MongoTableEditor(MongoLink link, MongoSettings settings) {
        this.link = link;
        this.settings = settings;
    }

    @Override
    public List<Command> renameTable(Table table, String name) {
        BsonDocument command = command("renameCollection", table.id())
                .append("to", new BsonString(Table.id(settings.database(), name)));
        return List.of(new Command(
                "db.adminCommand(" + command.toJson() + ")",
                () -> link.run(table.name(), () -> link.admin().runCommand(command))));
    }

    /** A name with a dot is a path to {@code $rename}, so the document is rebuilt by a pipeline. */
    @Override
    public List<Command> renameColumn(Table table, String from, String to) {
        if (!any(table, has(from))) {
            return List.of();
        }
        BsonDocument without = new BsonDocument("$unsetField", field(from, new BsonString("$$ROOT")));
        BsonDocument renamed = new BsonDocument("$setField", field(to, without).append("value", value(from)));
        List<BsonDocument> pipeline = List.of(new BsonDocument("$replaceWith", renamed));
        if (MongoLayout.isPlain(from) && MongoLayout.isPlain(to)) {
            BsonDocument rename = new BsonDocument("$rename", new BsonDocument(from, new BsonString(to)));
            return run(
                    table,
                    "updateMany({}, " + rename.toJson() + ")",
                    () -> link.collection(table.name()).updateMany(has(from), rename));
        }
        return run(
                table,
                "updateMany(" + has(from).toJson() + ", [" + pipeline.get(0).toJson() + "])",
                () -> link.collection(table.name()).updateMany(has(from), pipeline));
    }

    @Override
    public boolean hasBoth(Table table, String from, String to) {
        return any(table, Filters.and(has(from), has(to)));
    }

    private static BsonDocument has(String name) {
        return MongoLayout.isPlain(name)
                ? new BsonDocument(name, new BsonDocument("$exists", BsonBoolean.TRUE))
                : new BsonDocument(
                        "$expr",
                        new BsonDocument(
                                "$ne",
                                new BsonArray(
                                        List.of(new BsonDocument("$type", value(name)), new BsonString("missing")))));
    }

    private static BsonDocument value(String name) {
        return new BsonDocument("$getField", field(name, new BsonString("$$ROOT")));
    }

    private static BsonDocument field(String name, BsonValue input) {
        return new BsonDocument("field", new BsonDocument("$literal", new BsonString(name))).append("input", input);
    }

    @Override
    public List<Command> changeType(Table table, TableColumn column, ColumnType type) {
        return List.of();
    }

    @Override
    public List<Command> allowNull(Table table, TableColumn column) {
        return List.of();
    }

    @Override
    public List<Command> clear(Table table, TableColumn column) {
        return List.of();
    }

    @Override
    public List<Command> empty(Table table) {
        return any(table, Filters.empty())
                ? run(
                        table,
                        "deleteMany({})",
                        () -> link.collection(table.name()).deleteMany(Filters.empty()))
                : List.of();
    }

    /** Only a key that is kept as fields has an index of its own. */
    @Override
    public List<Command> changeKey(Table table, List<String> from, List<String> to) {
        List<Command> commands = new ArrayList<>();
        if (!settings.keyAsFields()) {
            return commands;
        }
        Map<List<String>, String> indexes = new HashMap<>();
        link.run(
                table.name(),
                () -> link.collection(table.name())
                        .listIndexes(BsonDocument.class)
                        .forEach(index -> {
                            if (index.containsKey("unique")) {
                                indexes.put(
                                        List.copyOf(index.getDocument("key").keySet()),
                                        index.getString("name").getValue());
                            }
                        }));
        if (indexes.containsKey(from)) {
            commands.add(database(
                    table, command("dropIndexes", table.name()).append("index", new BsonString(indexes.get(from)))));
        }
        if (!to.isEmpty() && !indexes.containsKey(to)) {
            BsonDocument fields = new BsonDocument();
            to.forEach(name -> fields.put(name, new BsonInt32(1)));
            BsonDocument index = new BsonDocument("key", fields)
                    .append("name", new BsonString(String.join("_1_", to) + "_1"))
                    .append("unique", BsonBoolean.TRUE);
            commands.add(database(
                    table, command("createIndexes", table.name()).append("indexes", new BsonArray(List.of(index)))));
        }
        return commands;
    }

    /** An {@code _id} never changes. That of a key of several columns holds their names, as an index on fields does. */
    @Override
    public boolean losesRows(List<String> key, boolean renamed) {
        return !renamed || key.size() > 1 || settings.keyAsFields();
    }

    private static BsonDocument command(String name, String subject) {
        return new BsonDocument(name, new BsonString(subject));
    }

    private Command database(Table table, BsonDocument command) {
        return new Command(
                "db.runCommand(" + command.toJson() + ")",
                () -> link.run(table.name(), () -> link.database().runCommand(command)));
    }

    private List<Command> run(Table table, String call, Runnable action) {
        String name = table.name().replace("\\", "\\\\").replace("\"", "\\\"");
        return List.of(new Command("db.getCollection(\"" + name + "\")." + call, () -> link.run(table.name(), action)));
    }

    private boolean any(Table table, Bson filter) {
        return link.call(
                table.name(), () -> link.collection(table.name()).find(filter).first() != null);
    }
}
