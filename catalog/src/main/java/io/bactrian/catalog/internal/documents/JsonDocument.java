package io.bactrian.catalog.internal.documents;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bactrian.internal.Values;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A document of a JSON store.
 *
 * @param version what the server needs to refuse a write over another writer's; empty for a new document
 */
public record JsonDocument(String address, ObjectNode body, String version) {
    /** A document that was stored as these bytes. */
    public static JsonDocument parse(String address, byte[] bytes, String version) {
        try {
            if (JsonValues.MAPPER.readTree(bytes) instanceof ObjectNode body) {
                return new JsonDocument(address, body, version);
            }
            throw notAnObject(address, null);
        } catch (IOException e) {
            throw notAnObject(address, e);
        }
    }

    private static RefusalException notAnObject(String address, @Nullable Throwable cause) {
        return RefusalException.other(
                "the document " + Values.oneLine(address) + " is not a JSON object, so it cannot hold the row",
                cause,
                null);
    }

    /** A copy of a body, or an empty one, with some fields set and others removed. */
    public static ObjectNode edit(
            @Nullable JsonDocument base,
            JsonValues values,
            UnaryOperator<String> field,
            List<TableColumn> set,
            @Nullable Object[] row,
            List<TableColumn> reset) {
        ObjectNode body = JsonNodeFactory.instance.objectNode();
        if (base != null) {
            body.setAll(base.body);
        }
        for (int i = 0; i < set.size(); i++) {
            TableColumn column = set.get(i);
            body.set(
                    field.apply(column.name()),
                    values.encode(column.name(), column.type().kind(), row[i]));
        }
        reset.forEach(column -> body.remove(field.apply(column.name())));
        return body;
    }

    /** The columns of a table's first unique index, which is that of its ids. */
    public static List<TableColumn> keyOf(Table table) {
        return table.uniqueIndexes().get(0).columns().stream()
                .map(name -> table.columns().get(table.indexOf(name)))
                .toList();
    }

    /** Refuses a table whose rows could not be given ids. */
    public static void requireKey(List<TableColumn> columns, List<String> key) {
        if (!columns.isEmpty()
                && (key.isEmpty()
                        || !columns.stream().map(TableColumn::name).toList().containsAll(key))) {
            throw RefusalException.other(
                    "its documents need ids, and "
                            + (key.isEmpty() ? "it has no key" : "it lacks one of the key's columns " + key)
                            + ". Set keyColumns to columns that identify a row",
                    null,
                    null);
        }
    }
}
