package io.bactrian.internal.options;

import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How an entity's names, rows and values are mapped to the target's.
 *
 * @param renames the target's names, by the source's
 * @param where null to keep every row
 * @param dateFormat null for ISO 8601
 */
public record MappingOptions(
        Names names,
        Map<String, String> renames,
        @Nullable ColumnExpression where,
        InvalidDates invalidDates,
        @Nullable String dateFormat) {

    /** The target's spelling of table and column names. */
    public enum Names {
        KEEP,
        LOWER,
        UPPER,
        SNAKE
    }

    /** A date that the target has no value for. */
    public enum InvalidDates {
        FAIL,
        NULL
    }

    static MappingOptions read(OptionReader options, Function<String, ColumnExpression.Evaluator> compiler) {
        return new MappingOptions(
                options.choice("names", Names.KEEP),
                options.family("rename"),
                options.text("where")
                        .map(text -> new ColumnExpression(text, compiler.apply(text)))
                        .orElse(null),
                options.choice("invalidDates", InvalidDates.FAIL),
                options.text("dateFormat")
                        .filter(format -> !format.equalsIgnoreCase("ISO"))
                        .orElse(null));
    }
}
