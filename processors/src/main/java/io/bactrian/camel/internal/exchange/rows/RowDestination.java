package io.bactrian.camel.internal.exchange.rows;

import io.bactrian.Change;
import io.bactrian.Shape;
import io.bactrian.camel.internal.endpoints.Targets;
import io.bactrian.spi.Table;
import io.bactrian.spi.Target;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Where a route's rows go. Unless it says otherwise, they go into tables, by Bactrian's own statements. */
public interface RowDestination {
    /** The target of a pipeline, with its state. */
    Target target();

    /** The options that this destination settles, and that the user may only repeat. */
    default Map<String, String> fixedOptions() {
        return Map.of();
    }

    /** The options that apply unless the user gives them. */
    default Map<String, String> defaultOptions() {
        return Map.of();
    }

    /** Whether every row goes through an endpoint of the user's, and so through {@link ChangeMaker#adapt}. */
    default boolean wraps() {
        return false;
    }

    /** Whether its own sessions send overwrites to {@code upsertUri}, within their transactions. */
    default boolean upserts() {
        return false;
    }

    /** Whether a table's description holds for other sessions too. */
    default boolean hasSchema() {
        return false;
    }

    default List<?> items(Exchange exchange, Bodies bodies) {
        return bodies.changes(exchange).orElseGet(() -> bodies.items(exchange, Bodies.loaded(exchange)));
    }

    /** {@code items} are those that it will be given. */
    default ChangeMaker intake(Exchange exchange, List<?> items, TargetTables tables) {
        return hasSchema() ? new MapRows(tables) : new LooseRows(tables);
    }

    /** Opens the session of one exchange. {@code bodies} gives the item that a change was made of. */
    default ExchangeSession visit(Exchange exchange, List<?> items, Function<Change, @Nullable Object> bodies) {
        return ExchangeSession.of(target().open(), () -> {});
    }

    /** What the stock endpoint throws for a duplicate, where one was found by a look-up and the target said nothing. */
    default Optional<Throwable> duplicateError(String message) {
        return Optional.empty();
    }

    /** The target's tables, to offer for a misspelt name. It may connect. */
    default List<String> tableNames() {
        return List.of();
    }

    /** Throws a {@code ConfigurationException} if the route's own statement cannot work on its table. */
    default void checkStatement(TargetTables tables, Shape entity, Table table) {}

    default void close() {
        Targets.close(target());
    }
}
