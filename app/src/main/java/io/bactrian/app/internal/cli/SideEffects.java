package io.bactrian.app.internal.cli;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.camel.model.DynamicRouterDefinition;
import org.apache.camel.model.EnrichDefinition;
import org.apache.camel.model.LogDefinition;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.PollDefinition;
import org.apache.camel.model.PollEnrichDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.ProcessorDefinitionHelper;
import org.apache.camel.model.RecipientListDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.RoutingSlipDefinition;
import org.apache.camel.model.SendDefinition;
import org.apache.camel.model.ToDynamicDefinition;
import org.jspecify.annotations.Nullable;

/** Finds the steps that would act on the outside world if every row were sent through a pipeline's route once more. */
final class SideEffects {
    /** The last is how Bactrian's Kamelets name the component. */
    private static final Pattern HARMLESS = Pattern.compile(
            "(bactrian|direct|seda|kamelet|log|bean):.*|\\{\\{scheme}}:.*[?&]optionsFrom=.*", Pattern.DOTALL);

    private static final List<Class<?>> DYNAMIC = List.of(
            ToDynamicDefinition.class,
            RecipientListDefinition.class,
            RoutingSlipDefinition.class,
            DynamicRouterDefinition.class,
            EnrichDefinition.class,
            PollEnrichDefinition.class,
            PollDefinition.class);

    private SideEffects() {}

    /** Looks at every route that a pipeline's exchange could enter. What a bean or a processor does cannot be seen. */
    static Optional<String> find(ModelCamelContext context) {
        for (RouteDefinition route : context.getRouteDefinitions()) {
            if (OnlyPipelines.starts(context.getRoute(route.getRouteId()))) {
                for (ProcessorDefinition<?> step :
                        ProcessorDefinitionHelper.filterTypeInOutputs(route.getOutputs(), ProcessorDefinition.class)) {
                    String effect = effect(step);
                    if (effect != null) {
                        return Optional.of("The route " + route.getRouteId() + " has the step " + effect);
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** Whether some step of those routes could give a row other columns than the source did. */
    static boolean mayReshape(ModelCamelContext context) {
        return context.getRouteDefinitions().stream()
                .filter(route -> OnlyPipelines.starts(context.getRoute(route.getRouteId())))
                .flatMap(route -> route.getOutputs().stream())
                .anyMatch(step -> !(step instanceof LogDefinition
                        || (step instanceof SendDefinition<?> send
                                && !send.getEndpointUri().startsWith("bean:"))));
    }

    private static @Nullable String effect(ProcessorDefinition<?> step) {
        if (step instanceof SendDefinition<?> send) {
            String uri = send.getEndpointUri();
            return HARMLESS.matcher(uri).matches() ? null : "\"to " + uri.replaceFirst("(?s):.*", ":") + "\"";
        }
        return DYNAMIC.stream().anyMatch(type -> type.isInstance(step)) ? "\"" + step.getShortName() + "\"" : null;
    }
}
