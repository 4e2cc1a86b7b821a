package io.bactrian.camel.internal.endpoints;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.JsonStoreProvider;
import io.bactrian.catalog.internal.split.StateStores;
import io.bactrian.internal.options.Spelling;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.Target;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the target that a stock endpoint stands for. */
public final class Targets {
    private static final Logger LOG = LoggerFactory.getLogger(Targets.class);
    private static final String STATE_STORE = "stateStore";
    private static final String FILE = "file:";
    private static final List<TargetFactory> FACTORIES =
            ServiceLoader.load(TargetFactory.class, Targets.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private Targets() {}

    /** The names of the options that say how a target is reached, rather than what is written to it. */
    public static Set<String> settings(String scheme) {
        Set<String> names = new HashSet<>(Set.of(STATE_STORE));
        factory(scheme).ifPresent(factory -> names.addAll(factory.settings()));
        return names;
    }

    /**
     * The names of the stock endpoint's options, or of those that stand in for them where a target needs no component.
     *
     * @throws ConfigurationException if the component is needed and absent
     */
    public static Set<String> endpointOptions(CamelContext context, String scheme) {
        return factory(scheme).flatMap(TargetFactory::optionsWithoutComponent).orElseGet(() -> {
            StockEndpoints.component(context, scheme);
            return StockEndpoints.optionsOf(context, scheme);
        });
    }

    /** The table that a stock endpoint names, if it does. */
    public static Optional<String> table(String uri, Map<String, Object> options) {
        return factory(StockEndpoints.scheme(uri)).flatMap(factory -> factory.table(uri, options));
    }

    public static Target open(CamelContext context, String uri, Map<String, Object> options, @Nullable String product) {
        return open(context, uri, options, product, Map.of());
    }

    /**
     * Connects to nothing yet.
     *
     * @param product the catalog's id, where the user names it
     * @param settings see {@link #settings}
     */
    public static Target open(
            CamelContext context,
            String uri,
            Map<String, Object> options,
            @Nullable String product,
            Map<String, String> settings) {
        return open(request(context, uri, options, product, settings));
    }

    /** Takes what {@link #open} does. */
    public static TargetRequest request(
            CamelContext context,
            String uri,
            Map<String, Object> options,
            @Nullable String product,
            Map<String, String> settings) {
        return new TargetRequest(context, uri, options, settings, product, state(context, settings.get(STATE_STORE)));
    }

    public static Target open(TargetRequest request) {
        String scheme = request.scheme();
        TargetFactory factory = factory(scheme)
                .orElseThrow(() -> new ConfigurationException("Bactrian cannot write to " + scheme
                        + ": endpoints. Use bactrian:jdbc:<the name of a DataSource>."));
        endpointOptions(request.context(), scheme);
        return factory.open(request);
    }

    /** Refuses the options that a kind of target cannot honour. */
    public static void check(String scheme, TargetOptions options) {
        factory(scheme).ifPresent(factory -> factory.check(scheme, options));
    }

    /** Lets go of a target's clients. Using it again opens new ones. */
    public static void close(Target target) {
        try {
            if (target instanceof AutoCloseable closeable) {
                closeable.close();
            } else {
                ServiceHelper.stopService(target);
            }
        } catch (Exception e) {
            LOG.warn("Cannot close the client of \"{}\"", target.name(), e);
        }
    }

    private static Optional<TargetFactory> factory(String scheme) {
        return FACTORIES.stream()
                .filter(factory -> factory.schemes().contains(scheme))
                .findFirst()
                .or(() -> JsonStoreProvider.find(scheme).map(JsonStoreTargets::new))
                .or(() -> FACTORIES.stream()
                        .filter(factory -> factory.schemes().isEmpty())
                        .findFirst());
    }

    private static StateStores state(CamelContext context, @Nullable String choice) {
        if (choice == null) {
            return StateStores.byDefault(System.getenv());
        }
        String name = choice.replaceFirst("^#(bean:)?", "");
        if (context.getRegistry().lookupByName(name) instanceof DataSource dataSource) {
            return StateStores.in(name, dataSource);
        } else if (choice.equalsIgnoreCase("embedded")) {
            return StateStores.embedded();
        } else if (choice.regionMatches(true, 0, FILE, 0, FILE.length()) && choice.length() > FILE.length()) {
            return StateStores.in(Path.of(choice.substring(FILE.length())));
        }
        // A URL in its place may hold a password.
        throw noDataSource(
                context, name.replaceFirst(":.*", ":..."), " stateStore also takes embedded, and file:<folder>.");
    }

    public static ConfigurationException noDataSource(CamelContext context, String name, String alternatives) {
        Set<String> known =
                context.getRegistry().findByTypeWithName(DataSource.class).keySet();
        return new ConfigurationException(
                "There is no DataSource named " + name + "." + Spelling.suggestion(name, known)
                        + " Declare one, such as a com.zaxxer.hikari.HikariDataSource, under beans." + alternatives);
    }
}
