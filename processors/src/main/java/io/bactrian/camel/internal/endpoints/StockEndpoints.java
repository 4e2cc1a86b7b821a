package io.bactrian.camel.internal.endpoints;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.options.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.CatalogCamelContext;
import org.apache.camel.Component;
import org.apache.camel.Endpoint;
import org.apache.camel.NoSuchEndpointException;
import org.apache.camel.PropertyBindingException;
import org.apache.camel.ResolveEndpointFailedException;
import org.apache.camel.spi.EndpointUriFactory;

/** The stock endpoints that {@code bactrian:} goes in front of. They lend their configuration, and their producers are not used. */
public final class StockEndpoints {
    /** What follows the scheme in a component's description, such as {@code query} of {@code sql:query}. */
    private static final Pattern SYNTAX = Pattern.compile("\"syntax\": *\"[^:\"]*:([^\"]*)\"");

    private StockEndpoints() {}

    public static String scheme(String uri) {
        int colon = uri.indexOf(':');
        if (colon <= 0 || colon == uri.length() - 1) {
            throw new ConfigurationException("Cannot read bactrian:" + uri
                    + ". Put bactrian: in front of a whole endpoint, as in bactrian:jdbc:warehouse.");
        }
        return uri.substring(0, colon);
    }

    /** Camel's own name of a component, which may be registered under another: {@code sql} for {@code sqlOrders}. */
    public static String kind(CamelContext context, String scheme) {
        Component component = context.getRegistry().lookupByName(scheme) instanceof Component bean
                ? bean
                : context.hasComponent(scheme);
        return component == null ? scheme : Objects.requireNonNullElse(component.getDefaultName(), scheme);
    }

    /**
     * Completes an endpoint that is only a component's name, as editors write it, from the options that are its path:
     * {@code sql} and {@code query}, or {@code jdbc} and {@code dataSourceName}. It takes those out of {@code options}.
     */
    public static String withPath(CamelContext context, String uri, Map<String, Object> options) throws Exception {
        String scheme = uri.replaceFirst(":$", "");
        if (scheme.contains(":") || context.getComponent(scheme) == null) {
            return uri;
        }
        String kind = kind(context, scheme);
        Matcher syntax =
                SYNTAX.matcher(String.valueOf(((CatalogCamelContext) context).getComponentParameterJsonSchema(kind)));
        if (!syntax.find()) {
            return uri;
        }
        Map<String, Object> path = new LinkedHashMap<>(options);
        path.keySet().retainAll(List.of(syntax.group(1).split("\\W+")));
        if (path.isEmpty()) {
            return uri;
        }
        options.keySet().removeAll(path.keySet());
        return scheme
                + (path.containsKey(syntax.group(1))
                        ? ":" + path.get(syntax.group(1))
                        : context.getCamelContextExtension()
                                .getEndpointUriFactory(kind)
                                .buildUri(kind, path, false)
                                .substring(kind.length()));
    }

    /** The names of a component's endpoint options; none if the component is absent. */
    public static Set<String> optionsOf(CamelContext context, String scheme) {
        EndpointUriFactory factory = context.getCamelContextExtension().getEndpointUriFactory(kind(context, scheme));
        return factory == null ? Set.of() : factory.propertyNames();
    }

    /** Whether an option is one of a component's that share a prefix, such as {@code template.queryTimeout}. */
    public static boolean isInFamily(CamelContext context, String scheme, String option) {
        EndpointUriFactory factory = context.getCamelContextExtension().getEndpointUriFactory(kind(context, scheme));
        return factory != null && factory.multiValuePrefixes().values().stream().anyMatch(option::startsWith);
    }

    public static Component component(CamelContext context, String scheme) {
        Component component = context.getComponent(scheme);
        if (component == null) {
            throw new ConfigurationException("The component " + scheme
                    + " is not on the class path. Check its spelling, or add org.apache.camel:camel-" + scheme + ".");
        }
        return component;
    }

    /** The endpoint that an option names. Camel's own message would show the URI, which may be a secret as a whole. */
    public static Endpoint resolve(CamelContext context, String option, String uri) {
        String scheme = uri.replaceFirst("(?s)[:?].*", "");
        // A runtime that knows the jar of a missing component says so here.
        context.getComponent(scheme);
        try {
            return context.getEndpoint(uri);
        } catch (NoSuchEndpointException | ResolveEndpointFailedException e) {
            throw new ConfigurationException("Cannot use " + option + ", which begins with " + scheme
                    + ". Check its spelling and its options, and that its Camel component is on the class path.");
        }
    }

    /** Creates an endpoint from options as a map, which no URI encoding can spoil. */
    public static Endpoint create(CamelContext context, String uri, Map<String, Object> options) {
        Component component = component(context, scheme(uri));
        Set<String> known = optionsOf(context, scheme(uri));
        for (String name : options.keySet()) {
            if (!known.contains(name.split("\\.", 2)[0]) && !isInFamily(context, scheme(uri), name)) {
                if (String.valueOf(options.get(name)).isEmpty() || !name.matches("[\\w. ]+")) {
                    // It may be the tail of a password, so it is not shown.
                    throw new ConfigurationException("A value of bactrian:" + uri
                            + " holds &, which ends it early. Write that value as RAW(...).");
                }
                throw new ConfigurationException(
                        "Unknown option " + name + " for bactrian:" + uri + "." + Spelling.suggestion(name, known));
            }
        }
        try {
            return component.createEndpoint(uri, new LinkedHashMap<>(options));
        } catch (Exception e) {
            throw new ConfigurationException("Cannot set up bactrian:" + uri + ": " + reason(e), e);
        }
    }

    private static String reason(Exception failure) {
        return failure instanceof PropertyBindingException binding
                ? "the option " + binding.getPropertyName() + " cannot take the value \"" + binding.getValue() + "\"."
                : String.valueOf(failure.getMessage());
    }
}
