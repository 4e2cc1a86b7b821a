package io.bactrian.camel.internal.exchange.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/** Gives an exchange what the wrapped endpoint would have left in it, had it been called once with the inserted rows. */
final class EndpointAnswers {
    private EndpointAnswers() {}

    /** Counts are added up, and lists are joined. */
    static void merge(List<StatementSession.Answer> answers, Exchange exchange) {
        Message message = exchange.getMessage();
        Map<String, Object> headers = new HashMap<>();
        Object body = null;
        for (StatementSession.Answer answer : answers) {
            answer.headers().forEach((name, value) -> headers.merge(name, value, EndpointAnswers::join));
            if (answer.body() != null) {
                body = join(body, answer.body());
            }
        }
        headers.forEach(message::setHeader);
        if (body != null) {
            message.setBody(body);
        }
    }

    private static Object join(@Nullable Object first, Object second) {
        if (first instanceof Integer count && second instanceof Integer more) {
            return count + more;
        } else if (first instanceof List<?> rows && second instanceof List<?> more) {
            Joined all = rows instanceof Joined own ? own : new Joined(rows);
            all.addAll(more);
            return all;
        }
        return second;
    }

    /** A list of ours, which may grow. */
    private static final class Joined extends ArrayList<Object> {
        private static final long serialVersionUID = 1L;

        Joined(List<?> rows) {
            super(rows);
        }
    }
}
