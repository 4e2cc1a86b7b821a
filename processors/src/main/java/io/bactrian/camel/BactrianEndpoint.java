package io.bactrian.camel;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.endpoints.Sources;
import io.bactrian.camel.internal.endpoints.StockEndpoints;
import io.bactrian.camel.internal.endpoints.TargetRequest;
import io.bactrian.camel.internal.endpoints.Targets;
import io.bactrian.camel.internal.kafka.KafkaEndpoints;
import io.bactrian.camel.internal.route.PipelineConsumer;
import io.bactrian.camel.internal.route.PipelineProducer;
import io.bactrian.camel.internal.route.TargetStep;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.sources.internal.capture.Capture;
import io.bactrian.sources.internal.capture.SourceConnector;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.apache.camel.Category;
import org.apache.camel.Consumer;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.apache.camel.support.DefaultEndpoint;
import org.jspecify.annotations.Nullable;

/** Replicate database changes exactly once, and decide per table what a duplicate key means. */
@UriEndpoint(
        firstVersion = "4.17.0",
        scheme = "bactrian",
        title = "Bactrian",
        syntax = "bactrian:delegateUri",
        lenientProperties = true,
        headersClass = DuplicateKeyProcessor.class,
        category = {Category.DATABASE})
public final class BactrianEndpoint extends DefaultEndpoint {
    @UriPath(
            description =
                    "The stock endpoint that Bactrian goes in front of, such as debezium-postgres:shop or jdbc:warehouse. Its options still work.")
    @Metadata(required = true)
    private String delegateUri;

    @UriParam(
            description =
                    "The pipeline that this end belongs to. By default the route's id; set it on both ends when they are in different routes.")
    private @Nullable String pipeline;

    @UriParam(label = "consumer,security", secret = true, description = "The password of the source database's user.")
    private @Nullable String databasePassword;

    @UriParam(
            label = "consumer,security",
            secret = true,
            description = "The password of the client's private key for the source database.")
    private @Nullable String databaseSslpassword;

    @UriParam(label = "consumer,security", secret = true, description = "The password of a MongoDB source's user.")
    private @Nullable String mongodbPassword;

    @UriParam(
            label = "consumer,security",
            secret = true,
            description = "Where a MongoDB source is. It may hold a login.")
    private @Nullable String mongodbConnectionString;

    @UriParam(
            label = "producer,advanced",
            description = "The catalog's id of the target, where the connection does not tell which product it is.")
    private @Nullable String product;

    @UriParam(
            label = "producer",
            secret = true,
            description = "A Camel endpoint that gets every notification of the pipeline, as text.")
    private @Nullable String notifyUri;

    @UriParam(
            label = "producer",
            secret = true,
            description =
                    "A Camel endpoint that gets each duplicate under UPSERT, in place of the update by key. A sql: endpoint on the target's own DataSource runs in the same transaction.")
    private @Nullable String upsertUri;

    @UriParam
    private TargetConfiguration configuration = new TargetConfiguration();

    private final Map<String, Object> delegateOptions = new LinkedHashMap<>();

    BactrianEndpoint(String uri, BactrianComponent component, String delegateUri) {
        super(uri, component);
        this.delegateUri = delegateUri;
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        if (delegateScheme().equals("kafka")) {
            return createKafkaConsumer(processor);
        } else if (!isSource()) {
            throw new ConfigurationException("A route cannot start from bactrian:" + delegateUri
                    + ". Use a change source, such as bactrian:debezium-postgres:shop.");
        }
        Map<String, Object> options = new LinkedHashMap<>(delegateOptions);
        Optional.ofNullable(databasePassword).ifPresent(secret -> options.put("databasePassword", secret));
        Optional.ofNullable(databaseSslpassword).ifPresent(secret -> options.put("databaseSslpassword", secret));
        Optional.ofNullable(mongodbPassword).ifPresent(secret -> options.put("mongodbPassword", secret));
        Optional.ofNullable(mongodbConnectionString)
                .ifPresent(secret -> options.put("mongodbConnectionString", secret));
        Function<String, SourceConnector> connector = Sources.prepare(getCamelContext(), delegateUri, options);
        PipelineConsumer consumer = new PipelineConsumer(
                this, processor, pipeline, (name, steps) -> new Capture(connector.apply(name), steps));
        configureConsumer(consumer);
        return consumer;
    }

    /** Only its place in a route shows that a Kafka endpoint is a source, so a target's options were let through. */
    private Consumer createKafkaConsumer(Processor processor) throws Exception {
        Map<String, String> misplaced = new LinkedHashMap<>(configuration.toMap());
        misplaced.putAll(configuration.settings());
        Optional.ofNullable(notifyUri).ifPresent(uri -> misplaced.put("notifyUri", uri));
        Optional.ofNullable(upsertUri).ifPresent(uri -> misplaced.put("upsertUri", uri));
        Optional.ofNullable(product).ifPresent(id -> misplaced.put("product", id));
        if (!misplaced.isEmpty()) {
            throw new ConfigurationException(
                    "The option " + misplaced.keySet().iterator().next() + " is a target's, and bactrian:" + delegateUri
                            + " is the source here. Move it to the route's target.");
        }
        StockEndpoints.component(getCamelContext(), "kafka");
        PipelineConsumer consumer = new PipelineConsumer(
                this, processor, pipeline, KafkaEndpoints.source(getCamelContext(), delegateUri, delegateOptions));
        configureConsumer(consumer);
        return consumer;
    }

    @Override
    public Producer createProducer() {
        return createProducer(null);
    }

    /** {@code dataSource} takes the place of the one that a {@code jdbc:} endpoint names. */
    PipelineProducer createProducer(@Nullable DataSource dataSource) {
        if (isSource()) {
            throw new ConfigurationException("A route cannot send to bactrian:" + delegateUri
                    + ", which is a source. Use a target, such as bactrian:jdbc:warehouse.");
        }
        Map<String, String> options = configuration.toMap();
        Targets.table(delegateUri, delegateOptions)
                .ifPresent(table -> options.put(EntityOptions.ENDPOINT_TABLE, table));
        TargetRequest request =
                Targets.request(getCamelContext(), delegateUri, delegateOptions, product, configuration.settings());
        return new PipelineProducer(
                this,
                new TargetStep(new TargetStep.Settings(request, options, dataSource, pipeline, upsertUri, notifyUri)));
    }

    /** A pipeline needs its target before it takes the first change. */
    @Override
    public boolean isLazyStartProducer() {
        return false;
    }

    boolean isSource() {
        return delegateScheme().startsWith("debezium");
    }

    String delegateScheme() {
        return StockEndpoints.scheme(delegateUri);
    }

    /** The options that are the stock endpoint's. */
    Map<String, Object> delegateOptions() {
        return delegateOptions;
    }

    public String getDelegateUri() {
        return delegateUri;
    }

    public void setDelegateUri(String delegateUri) {
        this.delegateUri = delegateUri;
    }

    public @Nullable String getPipeline() {
        return pipeline;
    }

    public void setPipeline(String pipeline) {
        this.pipeline = pipeline;
    }

    public @Nullable String getDatabasePassword() {
        return databasePassword;
    }

    public void setDatabasePassword(String databasePassword) {
        this.databasePassword = databasePassword;
    }

    public @Nullable String getDatabaseSslpassword() {
        return databaseSslpassword;
    }

    public void setDatabaseSslpassword(String databaseSslpassword) {
        this.databaseSslpassword = databaseSslpassword;
    }

    public @Nullable String getMongodbPassword() {
        return mongodbPassword;
    }

    public void setMongodbPassword(String mongodbPassword) {
        this.mongodbPassword = mongodbPassword;
    }

    public @Nullable String getMongodbConnectionString() {
        return mongodbConnectionString;
    }

    public void setMongodbConnectionString(String mongodbConnectionString) {
        this.mongodbConnectionString = mongodbConnectionString;
    }

    public @Nullable String getProduct() {
        return product;
    }

    public void setProduct(String product) {
        this.product = product;
    }

    public @Nullable String getNotifyUri() {
        return notifyUri;
    }

    public void setNotifyUri(String notifyUri) {
        this.notifyUri = notifyUri;
    }

    public @Nullable String getUpsertUri() {
        return upsertUri;
    }

    public void setUpsertUri(String upsertUri) {
        this.upsertUri = upsertUri;
    }

    public TargetConfiguration getConfiguration() {
        return configuration;
    }

    public void setConfiguration(TargetConfiguration configuration) {
        this.configuration = configuration;
    }
}
