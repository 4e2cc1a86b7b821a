package io.bactrian.catalog.internal.cosmosdb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bactrian.catalog.internal.documents.DocumentLayout;
import io.bactrian.catalog.internal.documents.JsonDocument;
import io.bactrian.catalog.internal.documents.JsonValues;
import io.bactrian.catalog.internal.documents.KeyText;
import io.bactrian.internal.Values;
import io.bactrian.spi.TableColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A row as an item whose id is its key. Its address is a JSON array of that id and the values of its partition key.
 *
 * @param partition the fields of the container's partition key
 */
record CosmosLayout(List<TableColumn> addressColumns, List<String> partition, boolean ordered)
        implements DocumentLayout<JsonDocument> {
    static final String ID = "id";
    static final Set<String> SYSTEM = Set.of("_rid", "_self", "_etag", "_ts", "_attachments", "_lsn");

    /** Cosmos DB forbids the first four, and its gateway misreads the others. */
    private static final KeyText IDS = new KeyText("/\\?#%;+ ", 255);

    /** The field of a column. The names that Cosmos DB keeps for itself get an underscore. */
    static String field(String column) {
        return column.equals(ID) || column.equals("ttl") || SYSTEM.contains(column) ? column + "_" : column;
    }

    static String address(ObjectNode body, List<String> partition) {
        ArrayNode address = JsonNodeFactory.instance.arrayNode().add(body.get(ID));
        partition.forEach(field -> address.add(body.get(field)));
        return JsonValues.canonical(address).toString();
    }

    @Override
    public String address(@Nullable Object[] values) {
        return with(null, addressColumns, values, List.of()).address();
    }

    @Override
    public String addressOf(JsonDocument document) {
        return document.address();
    }

    @Override
    public JsonDocument with(
            @Nullable JsonDocument base, List<TableColumn> set, @Nullable Object[] values, List<TableColumn> reset) {
        ObjectNode body = JsonDocument.edit(base, JsonValues.DOUBLES, CosmosLayout::field, set, values, reset);
        if (base == null || !Collections.disjoint(set, addressColumns)) {
            List<@Nullable Object> key = new ArrayList<>();
            addressColumns.forEach(
                    column -> key.add(set.contains(column) ? values[set.indexOf(column)] : read(body, column)));
            String id = IDS.of("", key);
            body.put(ID, id);
            if (isId(addressColumns.get(0))
                    && Objects.deepEquals(
                            key.get(0),
                            Values.parse(id, addressColumns.get(0).type().kind()))) {
                body.remove(field(ID)); // the id says it all
            }
        }
        return new JsonDocument(address(body, partition), body, base == null ? "" : base.version());
    }

    private boolean isId(TableColumn column) {
        return column.name().equals(ID) && addressColumns.equals(List.of(column));
    }

    @Override
    public @Nullable Object read(JsonDocument document, TableColumn column) {
        return read(document.body(), column);
    }

    private @Nullable Object read(ObjectNode body, TableColumn column) {
        JsonNode value = body.get(field(column.name()));
        return value == null && addressColumns.equals(List.of(column))
                ? Values.parse(body.path(ID).asText(), column.type().kind())
                : JsonValues.DOUBLES.decode(column.type().kind(), value);
    }
}
