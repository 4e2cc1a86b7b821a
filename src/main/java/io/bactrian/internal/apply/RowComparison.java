package io.bactrian.internal.apply;

import io.bactrian.internal.Values;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.options.EntityOptions.OnEqualVersion;
import io.bactrian.spi.Session;
import io.bactrian.spi.TableColumn;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares an incoming row with the target's, in the form in which the target holds values. */
public record RowComparison(Session session) {
    /** Whether the target's row stays, by {@code versionColumn}. An update that leaves the version out leaves it as it is, and ties. */
    public boolean loses(Binding binding, Image incoming, Image existing) {
        int order = order(binding, incoming, existing);
        return order < 0 || (order == 0 && binding.options().onEqualVersion() == OnEqualVersion.EXISTING);
    }

    /** Below 0 if the incoming row is older. NULL is lowest. */
    public int order(Binding binding, Image incoming, Image existing) {
        int column = binding.version();
        if (!incoming.knows(column)) {
            return 0;
        }
        Object mine = held(binding, incoming, column);
        Object theirs = held(binding, existing, column);
        return mine == null || theirs == null ? Boolean.compare(mine != null, theirs != null) : compare(mine, theirs);
    }

    @SuppressWarnings("unchecked")
    private static int compare(Object mine, Object theirs) {
        if (mine instanceof Double || mine instanceof Float) {
            return theirs instanceof Number other
                    ? Double.compare(((Number) mine).doubleValue(), other.doubleValue())
                    : 1;
        } else if (mine instanceof Number && (theirs instanceof Long || theirs instanceof BigDecimal)) {
            return new BigDecimal(mine.toString()).compareTo(new BigDecimal(theirs.toString()));
        } else if (mine instanceof byte[] bytes && theirs instanceof byte[] other) {
            return Arrays.compareUnsigned(bytes, other);
        } else if (mine.getClass() == theirs.getClass() && !(mine instanceof java.util.UUID)) {
            return ((Comparable<Object>) mine).compareTo(theirs);
        }
        // Such as 'infinity' and a zero date, which come as text, and which sort as their ISO neighbours do.
        return Values.text(mine).compareTo(Values.text(theirs));
    }

    /** Whether a row of the target has other values than the source sent for it. */
    boolean differs(Binding binding, Image existing, Image incoming) {
        return binding.carried().bits().stream()
                .filter(column -> incoming.knows(column)
                        && !binding.computed().get(column)
                        && !binding.generated().get(column))
                .anyMatch(column -> !Objects.equals(
                        Values.identity(held(binding, incoming, column)),
                        Values.identity(held(binding, existing, column))));
    }

    private @Nullable Object held(Binding binding, Image row, int column) {
        Object value = row.get(column);
        TableColumn its = binding.table().columns().get(column);
        return value == null ? null : session.comparable(its, value);
    }
}
