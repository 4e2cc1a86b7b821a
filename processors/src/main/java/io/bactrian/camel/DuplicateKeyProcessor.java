package io.bactrian.camel;

import io.bactrian.ConfigurationException;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.camel.internal.route.PipelineProducer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.CamelContextAware;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.RouteIdAware;
import org.apache.camel.support.service.ServiceHelper;
import org.apache.camel.support.service.ServiceSupport;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows, and decides what a duplicate key means: UPSERT, SKIP or FAIL. It is the {@code bactrian:} target as a plain
 * processor, and takes the same options.
 *
 * <pre>{@code
 * from("file:in").unmarshal(csvAsMaps)
 *     .process(DuplicateKeyProcessor.around("sql:insert into customers values (:#id, :#name)?batch=true")
 *         .strategy(SKIP).build());
 * }</pre>
 *
 * <p>The body is a {@code Map}, a record, a bean, JSON, a list of them, Debezium's JSON envelope or a stock {@code debezium-*} consumer's event.
 * With no change source it keeps no state and creates nothing: one exchange is one transaction, or joins the route's, and
 * FAIL throws {@link DuplicateKeyException}. Behind a change source it is a pipeline's target, and keeps a backlog.
 *
 * <p>Several threads may use it. Build one for each route.
 */
public final class DuplicateKeyProcessor extends ServiceSupport implements Processor, CamelContextAware, RouteIdAware {
    /** The header with the number of new rows, an {@code Integer} as the other counts are. */
    @Metadata(label = "producer", description = "The number of new rows.", javaType = "Integer")
    public static final String INSERTED = "CamelBactrianInserted";

    /** The header with the number of duplicates that UPSERT overwrote, or sent to {@code upsertUri}. */
    @Metadata(
            label = "producer",
            description = "The number of duplicates that UPSERT overwrote, or sent to upsertUri.",
            javaType = "Integer")
    public static final String OVERWRITTEN = "CamelBactrianOverwritten";

    /** The header with the number of duplicates that SKIP left out. */
    @Metadata(label = "producer", description = "The number of duplicates that SKIP left out.", javaType = "Integer")
    public static final String SKIPPED = "CamelBactrianSkipped";

    /** The header with the key of each skipped row, in order: a {@code List} of maps from column to value. */
    @Metadata(
            label = "producer",
            description = "The key of each skipped row, as a map from column to value.",
            javaType = "java.util.List<java.util.Map<String, Object>>")
    public static final String SKIPPED_KEYS = "CamelBactrianSkippedKeys";

    /** The header with the number of Debezium's updates that were applied. */
    @Metadata(
            label = "producer",
            description = "The number of Debezium's updates that were applied.",
            javaType = "Integer")
    public static final String UPDATED = "CamelBactrianUpdated";

    /** The header with the number of Debezium's deletes that were applied. */
    @Metadata(
            label = "producer",
            description = "The number of Debezium's deletes that were applied.",
            javaType = "Integer")
    public static final String DELETED = "CamelBactrianDeleted";

    /** The header with the number of a stock consumer's events that went to the backlog. */
    @Metadata(
            label = "producer",
            description = "The number of a stock consumer's events that went to the backlog.",
            javaType = "Integer")
    public static final String BACKLOGGED = "CamelBactrianBacklogged";

    private static final String INTO = "jdbc:dataSource";

    private @Nullable String uri;
    private @Nullable DataSource dataSource;
    private final Map<String, String> options;
    private @Nullable CamelContext context;
    private String routeId = "";
    private volatile @Nullable PipelineProducer producer;

    /** A bean, as in YAML or XML. It needs {@link #setAround} or {@link #setInto} before its route starts. */
    public DuplicateKeyProcessor() {
        this.options = new LinkedHashMap<>();
    }

    private DuplicateKeyProcessor(Builder builder) {
        this.uri = builder.uri;
        this.dataSource = builder.dataSource;
        this.options = new LinkedHashMap<>(builder.options);
    }

    /**
     * Goes in front of a stock endpoint, as {@code bactrian:} does.
     *
     * @param endpointUri a {@code sql:} insert, a {@code mongodb:} insert, or {@code jdbc:}, which takes both insert
     *     statements and rows for a table
     */
    public static Builder around(String endpointUri) {
        return new Builder(endpointUri.strip().replaceFirst("^bactrian:", ""), null);
    }

    /** Writes to the tables of a data source that need not be in Camel's registry. */
    public static Builder into(DataSource dataSource) {
        return new Builder(INTO, Objects.requireNonNull(dataSource, "dataSource"));
    }

    /** As {@link #around}. */
    public void setAround(String endpointUri) {
        choose(around(endpointUri));
    }

    /** As {@link #into}. */
    public void setInto(DataSource dataSource) {
        choose(into(dataSource));
    }

    private void choose(Builder destination) {
        if (uri != null) {
            throw new ConfigurationException("A DuplicateKeyProcessor has both around and into. Keep one.");
        }
        uri = destination.uri;
        dataSource = destination.dataSource;
    }

    /** As {@link Builder#table}. */
    public void setTable(String table) {
        options.put("table", table);
    }

    /** UPSERT, SKIP or FAIL, in any letter case. */
    public void setStrategy(String strategy) {
        options.put("insertConflictStrategy", strategy);
    }

    /** Any other options, as {@link Builder#option} takes them. A change counts from the next start. */
    public Map<String, String> getOptions() {
        return options;
    }

    @Override
    public void process(Exchange exchange) throws Exception {
        if (producer == null) {
            // It is called by other code, which Camel starts in its place.
            setCamelContext(exchange.getContext());
            start();
        }
        Objects.requireNonNull(producer).write(exchange);
    }

    @Override
    protected void doStart() throws Exception {
        CamelContext camel = Objects.requireNonNull(context, "A DuplicateKeyProcessor starts with its route");
        if (uri == null) {
            throw new ConfigurationException(
                    "A DuplicateKeyProcessor has nowhere to write. Set its property around to an"
                            + " endpoint, or into to a DataSource.");
        }
        Map<String, Object> resolved = new LinkedHashMap<>();
        options.forEach((name, value) -> resolved.put(name, camel.resolvePropertyPlaceholders(value)));
        // Camel cannot add options to a URI that has none, and ignores this one.
        String query = uri.contains("?") ? "" : "?hash=0";
        BactrianEndpoint endpoint = (BactrianEndpoint) camel.getComponent("bactrian")
                .createEndpoint("bactrian:" + camel.resolvePropertyPlaceholders(uri + query), resolved);
        PipelineProducer created = endpoint.createProducer(dataSource);
        created.setRouteId(routeId);
        ServiceHelper.startService(created);
        producer = created;
    }

    @Override
    protected void doStop() {
        ServiceHelper.stopService(producer);
    }

    @Override
    public @Nullable CamelContext getCamelContext() {
        return context;
    }

    @Override
    public void setCamelContext(CamelContext context) {
        this.context = context;
    }

    @Override
    public String getRouteId() {
        return routeId;
    }

    @Override
    public void setRouteId(@Nullable String routeId) {
        this.routeId = Objects.toString(routeId, "");
    }

    /** Leaves the endpoint's options out, which may hold passwords. */
    @Override
    public String toString() {
        return "DuplicateKeyProcessor[" + Objects.toString(uri, "").replaceFirst("(?s)\\?.*", "") + "]";
    }

    /** Sets a processor up. Options are checked when its route starts, and may hold property placeholders. */
    public static final class Builder {
        private final String uri;
        private final @Nullable DataSource dataSource;
        private final Map<String, String> options = new LinkedHashMap<>();

        private Builder(String uri, @Nullable DataSource dataSource) {
            this.uri = uri;
            this.dataSource = dataSource;
        }

        /** By default the table of the wrapped statement, or the one named as the source's. */
        public Builder table(String table) {
            return option("table", table);
        }

        /** By default the source's key, or the table's first unique index that the rows fill. */
        public Builder keyColumns(String... columns) {
            if (columns.length == 0) {
                throw new ConfigurationException("keyColumns needs at least one column. Name one, or leave it out.");
            }
            return option("keyColumns", String.join(",", columns));
        }

        /** UPSERT by default. */
        public Builder strategy(InsertConflictStrategy strategy) {
            return option("insertConflictStrategy", strategy.name());
        }

        /** The strategy of one entity, such as {@code public.orders}. */
        public Builder strategy(String entity, InsertConflictStrategy strategy) {
            return option("entity." + entity + ".insertConflictStrategy", strategy.name());
        }

        /** The endpoint that gets each duplicate under UPSERT, in place of the update by key. */
        public Builder upsertUri(String endpointUri) {
            return option("upsertUri", endpointUri);
        }

        /** The pipeline that it is the target of, where that is not named as its route is. */
        public Builder pipeline(String name) {
            return option("pipeline", name);
        }

        /** Any option of the {@code bactrian:} target, or of the stock endpoint. */
        public Builder option(String name, Object value) {
            options.put(name, value.toString());
            return this;
        }

        public DuplicateKeyProcessor build() {
            return new DuplicateKeyProcessor(this);
        }
    }
}
