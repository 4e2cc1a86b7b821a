package io.bactrian.camel.internal.route;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.pipeline.Pipeline;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.camel.CamelContext;

/** The pipelines of one Camel context. Their two ends may be in different routes, and find each other here by name. */
public final class Pipelines {
    private final Map<String, PipelineConsumer> sources = new ConcurrentSkipListMap<>();
    private final Set<PipelineProducer> targets = ConcurrentHashMap.newKeySet();
    private final Map<String, Pipeline> running = new ConcurrentSkipListMap<>();
    private volatile boolean dormant;

    private Pipelines() {}

    public static synchronized Pipelines of(CamelContext context) {
        Pipelines pipelines = context.getCamelContextExtension().getContextPlugin(Pipelines.class);
        if (pipelines == null) {
            pipelines = new Pipelines();
            context.getCamelContextExtension().addContextPlugin(Pipelines.class, pipelines);
        }
        return pipelines;
    }

    /** From now on, routes are wired when they start, but their pipelines neither run nor touch a server. */
    public void keepDormant() {
        dormant = true;
    }

    /** The pipelines whose routes are started, by name. One that has failed is among them. */
    public List<Pipeline> running() {
        return List.copyOf(running.values());
    }

    /** By name. */
    public List<PipelineEnds> wirings() {
        return sources.values().stream()
                .flatMap(source -> source.wiring().stream())
                .toList();
    }

    /** The started targets that no change source feeds, by route. */
    public List<TargetStep> stepsWithoutSource() {
        return targets.stream()
                .filter(target -> !sources.containsKey(target.pipelineName()))
                .map(PipelineProducer::step)
                .filter(step -> !step.belongsToPipeline())
                .sorted(Comparator.comparing(TargetStep::routeId).thenComparing(TargetStep::identity))
                .toList();
    }

    public boolean isDormant() {
        return dormant;
    }

    void add(Pipeline pipeline) {
        if (running.putIfAbsent(pipeline.name(), pipeline) != null) {
            throw new ConfigurationException(
                    "Two routes are the source of the pipeline " + pipeline.name() + ". Give each its own pipeline.");
        }
    }

    void remove(Pipeline pipeline) {
        running.remove(pipeline.name(), pipeline);
    }

    void add(String name, PipelineConsumer source) {
        PipelineConsumer other = sources.putIfAbsent(name, source);
        if (other != null && !other.equals(source)) {
            throw new ConfigurationException("The routes " + other.getRouteId() + " and " + source.getRouteId()
                    + " are both the source of the pipeline " + name + ". Give each its own pipeline.");
        }
    }

    void remove(PipelineConsumer source) {
        sources.values().remove(source);
    }

    Optional<PipelineConsumer> source(String name) {
        return Optional.ofNullable(sources.get(name));
    }

    void add(PipelineProducer target) {
        targets.add(target);
    }

    void remove(PipelineProducer target) {
        targets.remove(target);
    }

    /** The one target of a pipeline. Several steps may send to it, if they name the same endpoint. */
    PipelineProducer target(String name) {
        List<PipelineProducer> own = targets.stream()
                .filter(target -> target.pipelineName().equals(name))
                .toList();
        if (own.isEmpty()) {
            throw new ConfigurationException("The pipeline " + name
                    + " has no target. End its route with a step such as to: bactrian:jdbc:warehouse, with bactrian: in front of the stock endpoint."
                    + " If that step is in another route, give it the option pipeline=" + name + ".");
        } else if (own.stream()
                        .map(target -> target.step().identity())
                        .distinct()
                        .count()
                > 1) {
            throw new ConfigurationException("The pipeline " + name
                    + " has more than one target, and its position can only be committed with the rows of one."
                    + " Use two pipelines.");
        }
        return own.get(0);
    }
}
