package io.bactrian.camel.internal.exchange.rows;

import io.bactrian.Change;
import io.bactrian.camel.internal.endpoints.Targets;
import io.bactrian.spi.Target;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Where a route's rows go. Unless it says otherwise, they go into tables, by Bactrian's own statements. */
public interface RowDestination {
    /** The target of a pipeline, with its state. */
    Target target();

    /** The options that this outlet settles, and that the user may only repeat. */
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

    default void close() {
        Targets.close(target());
    }
}
