package io.bactrian.camel.internal.exchange.sql;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.camel.internal.exchange.rows.Batches;
import io.bactrian.camel.internal.exchange.rows.PassingSession;
import io.bactrian.camel.internal.exchange.sql.UserSql.Call;
import io.bactrian.catalog.internal.session.SqlSession;
import io.bactrian.internal.Values;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Writes rows through the user's own statements, on its own connection. Its notes are the endpoint's answers to inserts. */
final class StatementSession extends PassingSession<StatementSession.Answer> {
    /** The headers that the endpoint set, and the body if it set one. */
    record Answer(Map<String, Object> headers, @Nullable Object body) {}

    /** A row's call, and the endpoint that makes it. */
    private record Order(UserSql endpoint, Call call) {
        boolean joins(Order other) {
            return endpoint.batches()
                    && !call.values().isEmpty()
                    && endpoint.equals(other.endpoint)
                    && call.sql().equals(other.call.sql());
        }
    }

    private final SqlSession session;
    private final @Nullable UserSql insert;
    private final @Nullable UserSql upsert;
    private final Inserts inserts;
    private final Exchange exchange;
    private final Function<Change, @Nullable Object> bodies;
    private @Nullable Exception failure;

    /**
     * The exchange lends its headers.
     *
     * @param insert null unless {@link StatementRows} made the rows: in any other row, a column named as a call's is data
     * @param bodies gives what {@code upsert} gets for a change
     */
    StatementSession(
            SqlSession session,
            @Nullable UserSql insert,
            @Nullable UserSql upsert,
            Inserts inserts,
            Exchange exchange,
            Function<Change, @Nullable Object> bodies) {
        super(session);
        this.session = session;
        this.insert = insert;
        this.upsert = upsert;
        this.inserts = inserts;
        this.exchange = exchange;
        this.bodies = bodies;
    }

    @Override
    public boolean load(RowBatch batch) {
        boolean own =
                upsert == null && (insert == null || batch.origins().stream().noneMatch(StatementSession::carriesCall));
        return own ? session.load(batch) : write(batch);
    }

    private static boolean carriesCall(@Nullable Change change) {
        return change != null && StatementRows.carriesCall(change.after());
    }

    @Override
    public boolean write(RowBatch batch) {
        List<@Nullable Order> orders = new ArrayList<>();
        for (Change origin : batch.origins()) {
            orders.add(origin == null ? null : order(batch, origin).orElse(null));
        }
        if (orders.stream().allMatch(Objects::isNull)) {
            return session.write(batch);
        }
        boolean found = true;
        int from = 0;
        while (from < orders.size()) {
            Order first = orders.get(from);
            int to = from + 1;
            while (to < orders.size() && joins(first, orders.get(to))) {
                to++;
            }
            RowBatch part = Batches.part(batch, from, to);
            found &= first == null ? session.write(part) : send(part, first, orders.subList(from, to));
            from = to;
        }
        return found;
    }

    private static boolean joins(@Nullable Order first, @Nullable Order next) {
        return first == null ? next == null : next != null && first.joins(next);
    }

    /** Nothing for a row that Bactrian's own statement writes. */
    private Optional<Order> order(RowBatch batch, Change origin) {
        if (upsert != null && batch.operation() == Operation.UPDATE && origin.operation() == Operation.INSERT) {
            try {
                return Optional.of(new Order(upsert, upsert.binder(copy()).apply(bodies.apply(origin))));
            } catch (RuntimeException e) {
                throw RefusalException.other("upsertUri failed: " + text(e), e, null);
            }
        }
        UserSql endpoint = insert;
        if (endpoint == null || !carriesCall(origin)) {
            return Optional.empty();
        }
        Call call = StatementRows.call(Objects.requireNonNull(origin.after()));
        if (batch.operation() == Operation.UPDATE) {
            if (inserts.read(call.sql()).isEmpty() && !Inserts.passesParameters(call.sql())) {
                throw RefusalException.other(
                        "the statement computes values in a form that cannot be turned into an update, which would"
                                + " store the body's own. Write it as INSERT ... VALUES, or set upsertUri",
                        null,
                        null);
            }
            return inserts.read(call.sql()).stream()
                    .findFirst()
                    .flatMap(statement -> Updates.of(statement, origin, batch, session::quote))
                    .map(update -> new Order(endpoint, update));
        } else if (call.values().contains(Row.ABSENT)) {
            throw RefusalException.other("the source did not send a value that the statement needs", null, null);
        }
        return Optional.of(new Order(endpoint, call));
    }

    private Exchange copy() {
        Exchange copy = exchange.copy();
        copy.getIn().removeHeader("CamelSqlQuery");
        return copy;
    }

    private boolean send(RowBatch part, Order first, List<@Nullable Order> orders) {
        List<List<@Nullable Object>> values = new ArrayList<>();
        orders.forEach(order -> values.add(Objects.requireNonNull(order).call.values()));
        Exchange sent = copy();
        sent.getIn().removeHeaders("Camel(Sql|Jdbc)?(Update|Row|GeneratedKeys?Row)(Count|s)");
        Map<String, Object> given = new HashMap<>(sent.getIn().getHeaders());
        if (part.operation() == Operation.UPDATE) {
            sent.getIn().removeHeaders("Camel(Sql)?RetrieveGeneratedKeys");
        }
        run(part.table(), connection -> {
            try {
                first.endpoint.send(connection, sent, first.call.sql(), values);
                return true;
            } catch (Exception e) {
                failure = e;
                throw sqlCause(e).orElseThrow(() -> RefusalException.other(text(e), e, null));
            }
        });
        if (part.operation() == Operation.INSERT) {
            Map<String, Object> headers = new HashMap<>(sent.getMessage().getHeaders());
            headers.entrySet()
                    .removeIf(header ->
                            header.getValue() == null || header.getValue().equals(given.get(header.getKey())));
            Object body = sent.getMessage().getBody();
            note(new Answer(headers, first.call.sql().equals(body) ? null : body));
            return true;
        }
        Integer count = sent.getMessage().getHeader(first.endpoint.updateCount(), Integer.class);
        return (count != null && count == values.size()) || exist(part);
    }

    /** The refusal's cause is the endpoint's own exception, which the route's error handlers may know. */
    private void run(Table table, SqlSession.Work<Boolean> work) {
        try {
            session.run(table, work);
        } catch (RefusalException e) {
            String named = e.table().orElse(null);
            throw e.isDuplicate()
                    ? RefusalException.duplicate(
                            e.getMessage(), failure, named, e.index().orElse(null))
                    : RefusalException.other(e.getMessage(), failure, named);
        }
    }

    /** A driver may not count the rows of a batch, or those that it left as they were. */
    private boolean exist(RowBatch part) {
        List<Object[]> keys = new ArrayList<>();
        for (@Nullable Object[] row : part.rows()) {
            Object[] key = Arrays.copyOfRange(row, part.set().size(), row.length);
            Arrays.setAll(key, i -> {
                int set = part.set().indexOf(part.where().get(i));
                return set < 0 ? key[i] : row[set];
            });
            keys.add(key);
        }
        return session.find(part.table(), part.where(), keys, List.of()).stream()
                .allMatch(Objects::nonNull);
    }

    private static Optional<SQLException> sqlCause(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException sql) {
                return Optional.of(sql);
            }
        }
        return Optional.empty();
    }

    private static String text(Exception error) {
        return Values.oneLine(Objects.toString(error.getMessage(), error.toString()));
    }
}
