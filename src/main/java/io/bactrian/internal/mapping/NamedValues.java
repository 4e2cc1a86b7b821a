package io.bactrian.internal.mapping;

import io.bactrian.Row;
import io.bactrian.spi.TableColumn;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The known values of a row by their columns' names, as a read-only view. Most are only written out, once. */
final class NamedValues extends AbstractMap<String, Object> {
    private final List<TableColumn> columns;
    private final @Nullable Object[] values;

    NamedValues(List<TableColumn> columns, @Nullable Object[] values) {
        this.columns = columns;
        this.values = values;
    }

    @Override
    public int size() {
        int size = 0;
        for (Object value : values) {
            size += value == Row.ABSENT ? 0 : 1;
        }
        return size;
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super @Nullable Object> action) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] != Row.ABSENT) {
                action.accept(columns.get(i).name(), values[i]);
            }
        }
    }

    @Override
    public Set<Entry<String, Object>> entrySet() {
        if (values.length == 1 && values[0] != Row.ABSENT) {
            return Collections.singletonMap(columns.get(0).name(), values[0]).entrySet();
        }
        Map<String, Object> known = new LinkedHashMap<>();
        forEach(known::put);
        return Collections.unmodifiableMap(known).entrySet();
    }
}
