package io.bactrian.camel.internal.exchange.sql;

import io.bactrian.catalog.internal.envelope.Event;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** A stock endpoint that runs the user's SQL. It finds the parameters' values, and runs statements, in its own way. */
public interface UserSql {
    /** A statement with {@code ?} for each parameter, and their values. */
    record Call(String sql, List<@Nullable Object> values) {}

    DataSource dataSource();

    /** The statement, if it does not depend on the exchange. */
    Optional<String> fixedSql();

    /** Whether the statement is the message's body, and so not to be trusted as the route's own text is. */
    boolean takesStatements();

    /** The part of an exchange that the parameters are taken from. */
    @Nullable
    Object body(Exchange exchange);

    /** Whether the statement stores this message of Debezium's as a value. {@code event} is null if it changes no row. */
    default boolean storesEnvelope(@Nullable Event event) {
        return false;
    }

    /** What the stock endpoint makes of the driver's error for a duplicate. */
    default Exception duplicateError(SQLException error) {
        return error;
    }

    /** Splits a body into the items that each make one call. */
    List<?> items(Exchange exchange, @Nullable Object body);

    /** Makes the call for each item of an exchange. An item may hold {@link UnsentValue} values. */
    Function<@Nullable Object, Call> binder(Exchange exchange);

    /** Whether several rows go into one {@link #send}. */
    boolean batches();

    /** Runs a statement for these rows, and leaves the endpoint's answer in the exchange. */
    void send(Connection connection, Exchange exchange, String sql, List<List<@Nullable Object>> rows) throws Exception;

    /** The header that says how many rows were changed. */
    String updateCount();
}
