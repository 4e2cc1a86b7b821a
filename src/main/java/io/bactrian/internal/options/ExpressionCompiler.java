package io.bactrian.internal.options;

import io.bactrian.ConfigurationException;
import java.util.Map;
import java.util.function.Predicate;

/** Compiles the options that are written in the host's expression language. Several threads may use the results. */
@FunctionalInterface
public interface ExpressionCompiler {
    /**
     * Compiles the value of an {@code onInsert.}, {@code onUpdate.} or {@code onDelete.} column.
     *
     * @throws ConfigurationException if it does not parse
     */
    ColumnExpression.Evaluator expression(String text);

    /**
     * Compiles {@code where}, a test of a row.
     *
     * @throws ConfigurationException if it does not parse
     */
    default Predicate<Map<String, Object>> predicate(String text) {
        return row -> {
            throw new ConfigurationException("The option where needs Camel's Simple language, which is not loaded.");
        };
    }
}
