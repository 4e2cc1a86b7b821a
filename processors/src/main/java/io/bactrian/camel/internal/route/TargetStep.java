package io.bactrian.camel.internal.route;

import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.endpoints.SimpleColumns;
import io.bactrian.camel.internal.endpoints.StockEndpoints;
import io.bactrian.camel.internal.endpoints.StockHeaders;
import io.bactrian.camel.internal.endpoints.TargetRequest;
import io.bactrian.camel.internal.endpoints.TargetSchemas;
import io.bactrian.camel.internal.exchange.DestinationCheck;
import io.bactrian.camel.internal.exchange.ExchangeWriter;
import io.bactrian.camel.internal.exchange.RowDestinations;
import io.bactrian.camel.internal.exchange.TableCache;
import io.bactrian.camel.internal.exchange.rows.RowDestination;
import io.bactrian.camel.internal.exchange.rows.TargetTables;
import io.bactrian.camel.internal.stock.StockConsumerStopper;
import io.bactrian.catalog.internal.cutover.SchemaDatabase;
import io.bactrian.catalog.internal.cutover.SchemaOwner;
import io.bactrian.internal.Ids;
import io.bactrian.internal.Values;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.spi.Notification;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.Target;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.Route;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.spi.LifecycleStrategy;
import org.apache.camel.support.LifecycleStrategySupport;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A target as one step of a route has set it up, and what it does with exchanges that no {@code bactrian:} source sent. */
public final class TargetStep implements SchemaOwner {
    private static final Logger LOG = LoggerFactory.getLogger("io.bactrian.pipeline");

    /** What these promise is kept in a pipeline's state, or changes the target's schema. */
    private static final Set<String> OF_PIPELINES = Set.of(
            "recordoverwrites=true",
            "protectskipped=true",
            "createtables=true",
            "schemaevolution=add_columns",
            "schemaevolution=follow");

    private final CamelContext context;
    private final Settings settings;
    private final RowDestination destination;
    private final Map<String, String> options;
    private final TargetOptions parsed;
    private final @Nullable Endpoint upsert;
    private final TableCache descriptions = new TableCache();
    private final LifecycleStrategy watcher = new Watcher();
    private String routeId = "";
    private volatile @Nullable Processor sending;
    private @Nullable Producer interceptor;
    private volatile boolean stopped;
    private @Nullable NotificationSender sender;
    private @Nullable ProducerTemplate template;

    /**
     * What the route says.
     *
     * @param options the core's, as text
     * @param dataSource in place of the name of a {@code jdbc:} endpoint
     */
    public record Settings(
            TargetRequest request,
            Map<String, String> options,
            @Nullable DataSource dataSource,
            @Nullable String pipeline,
            @Nullable String upsertUri,
            @Nullable String notifyUri) {}

    /** Refuses what is wrong with the settings, and connects to nothing. */
    public TargetStep(Settings settings) {
        this.context = settings.request.context();
        this.settings = settings;
        this.upsert =
                settings.upsertUri == null ? null : StockEndpoints.resolve(context, "upsertUri", settings.upsertUri);
        this.destination = RowDestinations.open(
                settings.request, settings.dataSource, settings.options.containsKey("table"), upsert);
        this.options = new LinkedHashMap<>(destination.defaultOptions());
        options.putAll(settings.options);
        if (destination.wraps()) {
            settings.options.forEach(this::refuseBesideStatement);
        }
        options.putAll(destination.fixedOptions());
        this.parsed = TargetOptions.parse(options, SimpleColumns.compiler(context));
    }

    private void refuseBesideStatement(String name, String value) {
        String fixed = destination.fixedOptions().get(name.substring(name.lastIndexOf('.') + 1));
        if ((fixed != null && !fixed.equalsIgnoreCase(value.strip()))
                || name.matches(
                        "(entity\\..*\\.)?((constant|onInsert|onUpdate|onDelete|rename)\\..*|names|where|invalidDates|versionColumn)")) {
            throw new ConfigurationException("The option " + name + " cannot be used around a "
                    + settings.request.scheme() + ": endpoint, which says itself what is written."
                    + " Leave it out, or write to a table with bactrian:jdbc:.");
        }
    }

    public Target target() {
        return destination.target();
    }

    @Override
    public SchemaDatabase openSchema() {
        return TargetSchemas.open(settings.request, settings.dataSource);
    }

    /** The options for a pipeline, whose rows reach the target without their exchanges. */
    public TargetOptions pipelineOptions() {
        if (upsert != null && !destination.upserts()) {
            throw new ConfigurationException("Behind a change source, upsertUri must be a sql: endpoint on the target's"
                    + " own DataSource, so that its rows are committed with the position.");
        }
        return parsed;
    }

    /** The name that the route gives its pipeline. */
    public @Nullable String pipeline() {
        return settings.pipeline;
    }

    public @Nullable String notifyUri() {
        return settings.notifyUri;
    }

    /** Equal for steps that write alike. It may hold passwords. */
    public String identity() {
        TargetRequest request = settings.request;
        return List.of(
                        request.uri(),
                        new TreeMap<>(request.options()),
                        new TreeMap<>(request.settings()),
                        new TreeMap<>(options),
                        Objects.toString(settings.upsertUri),
                        System.identityHashCode(settings.dataSource))
                .toString();
    }

    RowDestination destination() {
        return destination;
    }

    /** Makes the changes of a pipeline's exchange into those that this target writes. */
    public UnaryOperator<Change> adapter(Exchange exchange) {
        if (!destination.wraps()) {
            return UnaryOperator.identity();
        }
        TargetTables tables =
                new TargetTables(target().name(), parsed, (name, shape) -> descriptions.get(name, target()));
        return destination.intake(exchange, List.of(), tables)::adapt;
    }

    public void start(String route) {
        routeId = route;
        stopped = false;
        context.addLifecycleStrategy(watcher);
        context.getRoutes().stream()
                .filter(other -> other.getId().equals(settings.pipeline)
                        && !other.getId().equals(route))
                .forEach(this::meet);
    }

    /** A backlog is written, and can be resumed, from the start of its route on, and not only from the first event. */
    private final class Watcher extends LifecycleStrategySupport {
        @Override
        public void onRoutesAdd(Collection<Route> routes) {
            routes.stream()
                    .filter(route ->
                            route.getId().equals(routeId) || route.getId().equals(settings.pipeline))
                    .forEach(TargetStep.this::meet);
        }

        @Override
        public void onRoutesRemove(Collection<Route> routes) {
            routes.forEach(route -> StockPipelines.of(context).release(TargetStep.this, route.getId()::equals));
        }
    }

    private void meet(Route route) {
        if (StockHeaders.isStock(route.getEndpoint()) && !Pipelines.of(context).isDormant()) {
            StockConsumerStopper.fit(route);
            StockPipelines.of(context).use(this, route);
        }
    }

    public synchronized void stop() {
        stopped = true;
        context.getLifecycleStrategies().remove(watcher);
        StockPipelines.of(context).release(this, any -> true);
        Optional.ofNullable(sender).ifPresent(NotificationSender::close);
        Optional.ofNullable(template).ifPresent(ProducerTemplate::stop);
        ServiceHelper.stopService(interceptor);
        interceptor = null;
        sending = null;
        sender = null;
        template = null;
        destination.close();
    }

    /** Whether an exchange is on the thread of a stock {@code debezium-*} consumer. */
    public static boolean isFromStockConsumer(Exchange exchange) {
        return StockHeaders.isStock(exchange.getFromEndpoint());
    }

    /** Returns once the exchange's rows are committed, or are in the route's transaction or in the backlog. */
    public void write(Exchange exchange) {
        if (!isFromStockConsumer(exchange)) {
            writeAtOnce(exchange);
            return;
        }
        Route route = context.getRoute(exchange.getFromRouteId());
        StockConsumerStopper.fit(route);
        try {
            if (stopped) {
                throw new OutageException("The route is stopping, and this event comes again.", null);
            }
            StockPipelines.of(context).use(this, route).write(exchange);
        } catch (RuntimeException e) {
            throw StockConsumerStopper.pull(exchange, e);
        }
    }

    private void writeAtOnce(Exchange exchange) {
        try {
            Objects.requireNonNullElseGet(sending, this::sending).process(exchange);
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeException(e);
        }
    }

    /** Made for the first exchange, since a pipeline's target needs none. A step that has a DataSource wraps nothing. */
    private synchronized Processor sending() {
        Processor known = sending;
        if (known == null) {
            ExchangeWriter writer = new ExchangeWriter(
                    destination,
                    optionsWithoutSource(),
                    upsert == null || destination.upserts() ? null : this::upsert,
                    this::warn);
            known = writer::write;
            if (settings.dataSource == null) {
                interceptor = InterceptedWrite.of(settings.request, known).orElse(null);
            }
            known = interceptor == null ? known : interceptor;
            sending = known;
        }
        return known;
    }

    private TargetOptions optionsWithoutSource() {
        Map<String, String> own = new LinkedHashMap<>(options);
        own.forEach((name, value) -> {
            if (OF_PIPELINES.contains(
                    (name.substring(name.lastIndexOf('.') + 1) + "=" + value.strip()).toLowerCase(Locale.ROOT))) {
                throw needsPipeline(name + "=" + value);
            }
        });
        if (settings.request.state().chosen()) {
            throw needsPipeline("stateStore");
        }
        own.putIfAbsent("schemaEvolution", "FAIL");
        return TargetOptions.parse(own, SimpleColumns.compiler(context));
    }

    /** The route that it is a step of. */
    public String routeId() {
        return routeId;
    }

    /** Whether it is a pipeline's target by its options, or stands behind a stock {@code debezium-*} consumer. */
    boolean belongsToPipeline() {
        Route route = context.getRoute(routeId);
        return settings.pipeline != null || (route != null && StockHeaders.isStock(route.getEndpoint()));
    }

    /** What would keep it from writing, where no change source feeds it. It writes nothing. */
    public List<Finding> check() {
        try {
            return DestinationCheck.of(destination, optionsWithoutSource());
        } catch (ConfigurationException e) {
            return List.of(Finding.error(String.valueOf(e.getMessage())));
        }
    }

    private static ConfigurationException needsPipeline(String option) {
        return new ConfigurationException("The option " + option + " needs a change source: without one, Bactrian keeps"
                + " no state and creates nothing. Leave it out.");
    }

    private void upsert(Exchange exchange, @Nullable Object item) {
        Exchange sent = exchange.copy();
        sent.getIn().setBody(item);
        sent.getIn().removeHeader("CamelSqlQuery");
        Exception failure = template().send(upsert, sent).getException();
        if (failure != null) {
            throw RuntimeCamelException.wrapRuntimeException(failure);
        }
    }

    private synchronized ProducerTemplate template() {
        if (template == null) {
            template = context.createProducerTemplate();
        }
        return template;
    }

    private void warn(String entity, String title, String message) {
        LOG.warn("[{}] {}", routeId, Values.oneLine(title + ": " + message));
        sender().accept(new Notification(
                Ids.next(), Instant.now(), Notification.Level.WARNING, routeId, entity, title, message));
    }

    private synchronized NotificationSender sender() {
        if (sender == null) {
            sender = new NotificationSender(context, settings.notifyUri);
        }
        return sender;
    }
}
