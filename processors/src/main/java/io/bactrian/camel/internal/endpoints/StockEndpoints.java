package io.bactrian.camel.internal.endpoints;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.options.Spelling;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.apache.camel.Component;
import org.apache.camel.Endpoint;
import org.apache.camel.NoSuchEndpointException;
import org.apache.camel.PropertyBindingException;
import org.apache.camel.ResolveEndpointFailedException;
import org.apache.camel.spi.EndpointUriFactory;

/** The stock endpoints that {@code bactrian:} goes in front of. They lend their configuration, and are never started. */
public final class StockEndpoints {
    private StockEndpoints() {}

    public static String scheme(String uri) {
        int colon = uri.indexOf(':');
        if (colon <= 0 || colon == uri.length() - 1) {
            throw new ConfigurationException("Cannot read bactrian:" + uri
                    + ". Put bactrian: in front of a whole endpoint, as in bactrian:jdbc:warehouse.");
        }
        return uri.substring(0, colon);
    }

    /** The names of a component's endpoint options; none if the component is absent. */
    public static Set<String> optionsOf(CamelContext context, String scheme) {
        EndpointUriFactory factory = context.getCamelContextExtension().getEndpointUriFactory(scheme);
        return factory == null ? Set.of() : factory.propertyNames();
    }

    /** Whether an option is one of a component's that share a prefix, such as {@code template.queryTimeout}. */
    public static boolean isInFamily(CamelContext context, String scheme, String option) {
        EndpointUriFactory factory = context.getCamelContextExtension().getEndpointUriFactory(scheme);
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
