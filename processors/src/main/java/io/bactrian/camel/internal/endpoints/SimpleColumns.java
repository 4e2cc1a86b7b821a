package io.bactrian.camel.internal.endpoints;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.Values;
import io.bactrian.internal.options.ColumnExpression;
import io.bactrian.internal.options.ExpressionCompiler;
import java.time.Instant;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.support.DefaultExchange;

/** Options in Camel's Simple language. The body is the row, and for a column's value, headers tell the rest of the change. */
public final class SimpleColumns implements ExpressionCompiler {
    private final CamelContext context;

    private SimpleColumns(CamelContext context) {
        this.context = context;
    }

    public static ExpressionCompiler compiler(CamelContext context) {
        return new SimpleColumns(context);
    }

    @Override
    public ColumnExpression.Evaluator expression(String text) {
        Expression expression;
        try {
            expression = context.resolveLanguage("simple").createExpression(text);
            expression.init(context);
        } catch (RuntimeException e) {
            throw new ConfigurationException("Cannot read the column expression " + text + ": " + firstLine(e), e);
        }
        return change -> {
            Exchange exchange = exchange(change.row());
            exchange.getIn().setHeader("entity", change.entity());
            exchange.getIn().setHeader("operation", change.operation().name());
            exchange.getIn().setHeader("transactionId", change.transaction().id());
            exchange.getIn()
                    .setHeader(
                            "committedAt",
                            Instant.ofEpochMilli(change.transaction().committedAt()));
            return expression.evaluate(exchange, Object.class);
        };
    }

    @Override
    public Predicate<Map<String, Object>> predicate(String text) {
        // Simple takes a constant or a header for a predicate too, which would keep every row or none.
        if (!text.contains("{body")) {
            throw new ConfigurationException(unreadable(text, "it reads no column"));
        }
        try {
            org.apache.camel.Predicate predicate =
                    context.resolveLanguage("simple").createPredicate(text);
            predicate.init(context);
            return row -> predicate.matches(exchange(row));
        } catch (RuntimeException e) {
            throw new ConfigurationException(unreadable(text, firstLine(e)), e);
        }
    }

    private static String unreadable(String text, String reason) {
        return "Cannot read \"" + Values.oneLine(text) + "\" for where: " + reason
                + ". Write a predicate in Camel's Simple language, such as ${body[region]} == 'EU'.";
    }

    private Exchange exchange(Map<String, Object> row) {
        Exchange exchange = new DefaultExchange(context);
        exchange.getIn().setBody(row);
        return exchange;
    }

    private static String firstLine(RuntimeException failure) {
        return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    }
}
