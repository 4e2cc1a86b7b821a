package io.bactrian.app.internal.api;

import io.bactrian.camel.internal.route.Pipelines;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches a context's pipelines: for the console's plot, for Prometheus, and for the application's own Micrometer registry. */
final class Monitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);

    private final CamelContext context;
    private final Pipelines pipelines;
    private final Rates rates = new Rates();
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(ApiServer::daemon);
    private final ExecutorService askers = Executors.newCachedThreadPool(ApiServer::daemon);
    private final RetainedLog retained;
    private final List<Meters> applications = new CopyOnWriteArrayList<>();
    private @Nullable Prometheus prometheus;

    private record Prometheus(PrometheusMeterRegistry registry, Meters meters) {}

    Monitor(CamelContext context) {
        this.context = context;
        this.pipelines = Pipelines.of(context);
        this.retained = new RetainedLog(pipelines, askers);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a tick logs its own failure
    void start() {
        context.getRegistry()
                .findByType(MeterRegistry.class)
                .forEach(registry -> applications.add(new Meters(registry, retained)));
        clock.scheduleWithFixedDelay(this::tick, 1, 1, TimeUnit.SECONDS);
    }

    private void tick() {
        try {
            rates.sample(pipelines.running());
            applications.forEach(meters -> meters.update(pipelines.running()));
        } catch (RuntimeException e) {
            LOG.debug("Cannot sample the pipelines", e);
        }
    }

    List<Rates.Sample> rates(String pipeline) {
        return rates.of(pipeline);
    }

    /** The registry is made at the first scrape, which keeps it out of the time that a start takes. */
    synchronized Reply scrape() {
        if (prometheus == null) {
            PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
            new JvmMemoryMetrics().bindTo(registry);
            prometheus = new Prometheus(registry, new Meters(registry, retained));
        }
        prometheus.meters.update(pipelines.running());
        return Reply.text(200, "text/plain; version=0.0.4; charset=utf-8", prometheus.registry.scrape());
    }

    @Override
    public void close() {
        clock.shutdownNow();
        askers.shutdownNow();
        applications.forEach(meters -> meters.update(List.of()));
    }
}
