package io.bactrian.camel.internal.endpoints;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.options.ColumnExpression;
import java.time.Instant;
import java.util.function.Function;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.support.DefaultExchange;

/** Column expressions in Camel's Simple language. The body is the row, and headers tell the rest of the change. */
public final class SimpleColumns {
    private SimpleColumns() {}

    public static Function<String, ColumnExpression.Evaluator> compiler(CamelContext context) {
        return text -> {
            Expression expression = compile(context, text);
            return change -> {
                Exchange exchange = new DefaultExchange(context);
                exchange.getIn().setBody(change.row());
                exchange.getIn().setHeader("entity", change.entity());
                exchange.getIn().setHeader("operation", change.operation().name());
                exchange.getIn().setHeader("transactionId", change.transaction().id());
                exchange.getIn()
                        .setHeader(
                                "committedAt",
                                Instant.ofEpochMilli(change.transaction().committedAt()));
                return expression.evaluate(exchange, Object.class);
            };
        };
    }

    private static Expression compile(CamelContext context, String text) {
        try {
            Expression expression = context.resolveLanguage("simple").createExpression(text);
            expression.init(context);
            return expression;
        } catch (RuntimeException e) {
            throw new ConfigurationException(
                    "Cannot read the column expression " + text + ": "
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
                    e);
        }
    }
}
