package io.bactrian.catalog.internal.documents;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bactrian.internal.Values;
import io.bactrian.spi.TableColumn;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A row as a JSON document, whose id is its key behind a prefix. */
public record JsonLayout(KeyText ids, String prefix, List<TableColumn> addressColumns)
        implements DocumentLayout<JsonDocument> {
    @Override
    public String address(@Nullable Object[] values) {
        return ids.of(prefix, Arrays.asList(values));
    }

    @Override
    public String addressOf(JsonDocument document) {
        return document.address();
    }

    @Override
    public JsonDocument with(
            @Nullable JsonDocument base, List<TableColumn> set, @Nullable Object[] values, List<TableColumn> reset) {
        ObjectNode body = JsonDocument.edit(base, JsonValues.EXACT, UnaryOperator.identity(), set, values, reset);
        if (base != null && Collections.disjoint(set, addressColumns)) {
            return new JsonDocument(base.address(), body, base.version());
        }
        Object[] key = addressColumns.stream()
                .map(column -> set.contains(column) ? values[set.indexOf(column)] : read(body, column))
                .toArray();
        return new JsonDocument(address(key), body, base == null ? "" : base.version());
    }

    @Override
    public @Nullable Object read(JsonDocument document, TableColumn column) {
        if (!document.body().has(column.name()) && addressColumns.equals(List.of(column))) {
            return Values.parse(
                    document.address().substring(prefix.length()), column.type().kind());
        }
        return read(document.body(), column);
    }

    private static @Nullable Object read(ObjectNode body, TableColumn column) {
        return JsonValues.EXACT.decode(column.type().kind(), body.get(column.name()));
    }

    @Override
    public boolean ordered() {
        return false;
    }
}
