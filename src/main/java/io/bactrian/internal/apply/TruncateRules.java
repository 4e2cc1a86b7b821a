package io.bactrian.internal.apply;

import io.bactrian.Shape;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.EntityOptions.OnTruncate;
import java.util.Optional;

/** When a truncate may be applied, on any kind of target. */
final class TruncateRules {
    private TruncateRules() {}

    /** Why {@code onTruncate} keeps it from being applied, if it does. */
    static Optional<String> declined(EntityOptions options) {
        return options.onTruncate() == OnTruncate.APPLY
                ? Optional.empty()
                : Optional.of("the source table was truncated, and onTruncate is " + options.onTruncate());
    }

    /** Why it would remove another entity's rows, if it would. */
    static Optional<String> endangers(Shape shape, Bindings bindings) {
        EntityOptions options = bindings.options(shape);
        return bindings.sharing(shape).stream()
                .filter(other -> options.constants().isEmpty()
                        || bindings.options(other).constants().equals(options.constants()))
                .findFirst()
                .map(other -> "it shares " + options.tableFor(shape) + " with " + other.entity()
                        + ", and no constant tells their rows apart");
    }
}
