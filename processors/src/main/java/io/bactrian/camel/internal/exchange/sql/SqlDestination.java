package io.bactrian.camel.internal.exchange.sql;

import io.bactrian.Change;
import io.bactrian.ChangeBatch;
import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.camel.internal.endpoints.StockHeaders;
import io.bactrian.camel.internal.endpoints.TargetRequest;
import io.bactrian.camel.internal.exchange.rows.Bodies;
import io.bactrian.camel.internal.exchange.rows.ChangeMaker;
import io.bactrian.camel.internal.exchange.rows.ExchangeSession;
import io.bactrian.camel.internal.exchange.rows.MapRows;
import io.bactrian.camel.internal.exchange.rows.RowDestination;
import io.bactrian.camel.internal.exchange.rows.TargetTables;
import io.bactrian.catalog.Catalog;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.JdbcTarget;
import io.bactrian.catalog.internal.connection.BorrowedTransaction;
import io.bactrian.catalog.internal.envelope.Event;
import io.bactrian.catalog.internal.session.CatalogTarget;
import io.bactrian.catalog.internal.session.SessionFactory;
import io.bactrian.catalog.internal.session.SqlSession;
import io.bactrian.catalog.internal.split.SplitTarget;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.Target;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultExchange;
import org.jspecify.annotations.Nullable;

/** A SQL database, behind a {@code jdbc:} or a {@code sql:} endpoint. */
public final class SqlDestination implements RowDestination {
    /** What a message's body may be. */
    public enum Input {
        /** The values for the statement of a {@code sql:} endpoint. */
        PARAMETERS,
        /** Rows or change events. Text is JSON, and is never run. */
        ROWS,
        /** As {@link #ROWS}, and text that is not JSON is one insert statement. */
        STATEMENTS_OR_ROWS
    }

    private final Input input;
    private final UserSql endpoint;
    private final boolean wraps;
    private final @Nullable UserSql upsert;
    private final boolean hasUpsertUri;
    private final DataSource dataSource;
    private final SessionFactory connector;
    private final Inserts inserts = new Inserts();
    private final Target target;

    /** {@code upsert} is the endpoint of {@code upsertUri}, if that is a {@code sql:} one. */
    public SqlDestination(
            TargetRequest request,
            String name,
            Input input,
            UserSql endpoint,
            @Nullable UserSql upsert,
            boolean hasUpsertUri) {
        this.endpoint = endpoint;
        this.input = input;
        this.wraps = input == Input.PARAMETERS;
        this.dataSource = RouteTransactions.bare(endpoint.dataSource());
        this.upsert =
                upsert != null && RouteTransactions.bare(upsert.dataSource()).equals(dataSource) ? upsert : null;
        this.hasUpsertUri = hasUpsertUri;
        this.connector = SessionFactory.of(name, dataSource, Catalog.load(), request.product());
        CatalogTarget rows = wraps || this.upsert != null
                ? new Relayed(new DefaultExchange(request.context()))
                : JdbcTarget.of(name, dataSource, request.product());
        this.target = request.state().chosen() ? new SplitTarget(rows, rows::entry, request.state()) : rows;
    }

    /** A pipeline's rows come without their exchanges. */
    private final class Relayed implements CatalogTarget {
        private final Exchange blank;

        Relayed(Exchange blank) {
            this.blank = blank;
        }

        @Override
        public String name() {
            return connector.name();
        }

        @Override
        public Session open() {
            return relay((SqlSession) connector.open(), wraps, blank, wraps ? StatementRows::fields : Change::row);
        }

        @Override
        public CatalogEntry entry() {
            return connector.dialect().entry();
        }
    }

    private StatementSession relay(
            SqlSession session, boolean statements, Exchange exchange, Function<Change, @Nullable Object> bodies) {
        if (!session.transactional()) {
            session.close();
            throw new ConfigurationException("\"" + connector.name()
                    + "\" has no transactions, so a statement of yours could not be taken back."
                    + " Write to a table: bactrian:jdbc: with the option table, and no upsertUri.");
        }
        return new StatementSession(session, statements ? endpoint : null, upsert, inserts, exchange, bodies);
    }

    @Override
    public Target target() {
        return target;
    }

    @Override
    public Map<String, String> fixedOptions() {
        return wraps
                ? Map.of("createTables", "false", "schemaEvolution", "IGNORE", "applyMode", "TRANSACTIONAL")
                : Map.of();
    }

    @Override
    public Map<String, String> defaultOptions() {
        return endpoint.fixedSql()
                .flatMap(sql -> inserts.read(sql).stream().findFirst())
                .map(insert -> Map.of("table", insert.table()))
                .orElse(Map.of());
    }

    @Override
    public boolean wraps() {
        return wraps;
    }

    @Override
    public boolean upserts() {
        return upsert != null;
    }

    @Override
    public boolean hasSchema() {
        return true;
    }

    @Override
    public List<?> items(Exchange exchange, Bodies bodies) {
        Optional<List<?>> changes = bodies.changes(exchange);
        if (changes.isPresent() && !storesEnvelopes(exchange, changes.get())) {
            return changes.get();
        } else if (wraps) {
            return endpoint.items(exchange, endpoint.body(exchange));
        }
        Object body = Bodies.loaded(exchange);
        if (input == Input.STATEMENTS_OR_ROWS && body instanceof byte[] && !Bodies.startsWith(body, "{[")) {
            body = exchange.getContext().getTypeConverter().convertTo(String.class, exchange, body);
        }
        List<?> statements = endpoint.items(exchange, body);
        return areStatements(statements) ? statements : bodies.items(exchange, body);
    }

    /** A change source's own bodies are always changes. Debezium's JSON may be just a value to the statement. */
    private boolean storesEnvelopes(Exchange exchange, List<?> changes) {
        Message message = exchange.getIn();
        if (message.getBody() == null || message.getBody() instanceof ChangeBatch || StockHeaders.describe(message)) {
            return false;
        }
        return changes.isEmpty()
                ? endpoint.storesEnvelope(null)
                : changes.stream().allMatch(change -> change instanceof Event event && endpoint.storesEnvelope(event));
    }

    private boolean areStatements(List<?> items) {
        return input == Input.STATEMENTS_OR_ROWS
                && !items.isEmpty()
                && items.stream().allMatch(item -> item instanceof CharSequence && !Bodies.startsWith(item, "{["));
    }

    @Override
    public ChangeMaker intake(Exchange exchange, List<?> items, TargetTables tables) {
        return wraps || areStatements(items)
                ? new StatementRows(endpoint, exchange, inserts, tables, hasUpsertUri)
                : new MapRows(tables);
    }

    @Override
    public ExchangeSession visit(Exchange exchange, List<?> items, Function<Change, @Nullable Object> bodies) {
        boolean statements = wraps || areStatements(items);
        // The user's statement means what it did without us: now() stays in the connection's own time zone.
        boolean asFound =
                statements && items.stream().noneMatch(item -> item instanceof Change || item instanceof Event);
        RouteTransactions.Joined joined = join(exchange).orElse(null);
        BorrowedTransaction borrowed = joined == null ? null : BorrowedTransaction.of(joined.connection());
        Runnable release = joined == null ? () -> {} : joined::release;
        try {
            SqlSession opened = connector.open(borrowed, asFound);
            StatementSession relay = statements || upsert != null ? relay(opened, statements, exchange, bodies) : null;
            return new ExchangeSession(
                    relay != null ? relay : opened,
                    borrowed != null,
                    () -> borrowed == null || borrowed.canUndo(),
                    () -> {
                        if (relay != null && statements) {
                            exchange.getMessage().setHeader(endpoint.updateCount(), 0);
                            EndpointAnswers.merge(relay.committed(), exchange);
                        }
                    },
                    release);
        } catch (RuntimeException e) {
            release.run();
            throw e;
        }
    }

    @Override
    public Optional<Throwable> duplicateError(String message) {
        return Optional.of(endpoint.duplicateError(new SQLIntegrityConstraintViolationException(message, "23505")));
    }

    @Override
    public List<String> tableNames() {
        List<String> names = new ArrayList<>();
        try (Connection connection = dataSource.getConnection();
                ResultSet tables = connection
                        .getMetaData()
                        .getTables(connection.getCatalog(), connection.getSchema(), "%", null)) {
            while (tables.next()) {
                if (String.valueOf(tables.getString("TABLE_TYPE")).endsWith("TABLE")) {
                    names.add(tables.getString("TABLE_NAME"));
                }
            }
            return names;
        } catch (SQLException e) {
            throw connector.failure(e);
        }
    }

    @Override
    public void checkStatement(TargetTables tables, Shape entity, Table table) {
        endpoint.fixedSql()
                .map(inserts::read)
                .orElse(List.of())
                .forEach(insert -> StatementRows.check(insert, tables, entity, table));
    }

    private Optional<RouteTransactions.Joined> join(Exchange exchange) {
        try {
            return RouteTransactions.find(dataSource, exchange);
        } catch (SQLException e) {
            throw connector.failure(e);
        }
    }
}
