package io.bactrian.camel.internal.endpoints;

import io.bactrian.ConfigurationException;
import java.io.Closeable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.RouteTemplateParameterDefinition;
import org.apache.camel.spi.LocalBeanRepositoryAware;
import org.apache.camel.support.LifecycleStrategySupport;
import org.apache.camel.util.IOHelper;

/**
 * Gives an endpoint inside a Kamelet all the properties that the Kamelet was called with. Placeholders would not do:
 * they drop a misspelt property, which turns FAIL into UPSERT, they cannot carry names such as
 * {@code entity.public.orders.table}, and an unset optional one makes Camel URL-encode all the other values.
 */
public final class KameletOptions {
    /** The id of the Kamelet's route. */
    private static final String FROM = "optionsFrom";

    /** The properties that the Kamelet uses itself, separated by commas. */
    private static final String EXCEPT = "optionsExcept";

    private static final Set<String> CAMELS =
            Set.of("templateId", "routeId", "uuid", "noErrorHandler", "bridgeErrorHandler");

    private KameletOptions() {}

    /** Adds the Kamelet's properties to the options of an endpoint, if they ask for that. */
    public static void addTo(Map<String, Object> options, CamelContext context) {
        Object routeId = options.remove(FROM);
        if (routeId == null) {
            return;
        }
        RouteDefinition route = ((ModelCamelContext) context).getRouteDefinition(routeId.toString());
        if (route == null || route.getRouteTemplateContext() == null) {
            throw new ConfigurationException("The option " + FROM + " works only inside a Kamelet. Leave it out.");
        }
        Map<String, Object> properties = properties((ModelCamelContext) context, route);
        properties
                .keySet()
                .removeAll(List.of(Objects.toString(options.remove(EXCEPT), "").split(",")));
        properties.forEach((name, value) -> {
            if (options.put(name, value instanceof String text ? context.resolvePropertyPlaceholders(text) : value)
                    != null) {
                throw new ConfigurationException(
                        "The Kamelet sets the option " + name + " itself. Leave that property out.");
            }
        });
    }

    /** Those that the Kamelet declares may be given in any of Camel's spellings, and the others only in their own. */
    private static Map<String, Object> properties(ModelCamelContext context, RouteDefinition route) {
        Map<String, Object> given = route.getRouteTemplateContext().getParameters();
        String kamelet = String.valueOf(given.get("templateId"));
        Map<String, Object> properties = new LinkedHashMap<>();
        Set<String> taken = CAMELS.stream().map(KameletOptions::plain).collect(Collectors.toCollection(HashSet::new));
        for (RouteTemplateParameterDefinition declared :
                context.getRouteTemplateDefinition(kamelet).getTemplateParameters()) {
            taken.add(plain(declared.getName()));
            Optional.ofNullable(route.getTemplateParameters().get(declared.getName()))
                    .ifPresent(value -> properties.put(declared.getName(), value));
        }
        given.forEach((name, value) -> {
            if (taken.contains(plain(name)) || isForOneRoute(context, kamelet, name)) {
                return;
            } else if ("".equals(value) || !name.matches("[\\p{L}\\w$. -]+")) {
                // It may be the tail of a password, so it is not shown.
                throw new ConfigurationException("A property of the Kamelet " + kamelet
                        + " holds &, which ends it early. Write that value as RAW(...).");
            }
            properties.put(name, value);
        });
        return properties;
    }

    /**
     * Camel passes {@code camel.kamelet.<kamelet>.<route>.<name>}, which is how Camel K sets a Pipe's properties, to
     * every route of that Kamelet once more as {@code <route>.<name>}.
     */
    private static boolean isForOneRoute(ModelCamelContext context, String kamelet, String name) {
        return context.getRouteDefinitions().stream()
                .filter(route -> route.getRouteTemplateContext() != null
                        && kamelet.equals(
                                route.getRouteTemplateContext().getParameters().get("templateId")))
                .map(RouteDefinition::getId)
                .anyMatch(id ->
                        name.startsWith(id + ".") || name.startsWith(IOHelper.normalizeEnvironmentVariable(id) + "_"));
    }

    private static String plain(String name) {
        return name.replaceAll("[-_]", "").toLowerCase(Locale.ROOT);
    }

    /**
     * Camel shows a Kamelet's own beans, such as its connection pool, only while the route is built, and never closes
     * them. Their names are unique.
     */
    public static void keepBeans(CamelContext context) {
        if (context.getRegistry() instanceof LocalBeanRepositoryAware registry
                && registry.getLocalBeanRepository() != null) {
            Map<String, Object> beans = registry.getLocalBeanRepository().findByTypeWithName(Object.class);
            beans.forEach(context.getRegistry()::bind);
            context.addLifecycleStrategy(new LifecycleStrategySupport() {
                @Override
                public void onContextStopped(CamelContext stopped) {
                    beans.values().stream()
                            .filter(Closeable.class::isInstance)
                            .forEach(bean -> IOHelper.close((Closeable) bean));
                }
            });
        }
    }
}
