package io.bactrian.camel.internal.endpoints;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.Catalog;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.internal.split.SplitTarget;
import io.bactrian.catalog.internal.split.StateStores;
import io.bactrian.internal.Values;
import io.bactrian.spi.ChangeSink;
import io.bactrian.spi.Target;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.jspecify.annotations.Nullable;

/**
 * What a route says of its target.
 *
 * @param uri the stock endpoint, without options
 * @param options the stock endpoint's
 * @param settings those of {@link TargetFactory#settings} that are given
 * @param product the catalog's id, where the user names it
 */
public record TargetRequest(
        CamelContext context,
        String uri,
        Map<String, Object> options,
        Map<String, String> settings,
        @Nullable String product,
        StateStores state) {
    public String scheme() {
        return StockEndpoints.scheme(uri);
    }

    /** What messages call the target. */
    public String name() {
        return uri.replaceFirst("^([^:]+:(?://)?).*@", "$1");
    }

    /** A new stock endpoint, which is not started. */
    public Endpoint endpoint() {
        return StockEndpoints.create(context, uri, options);
    }

    /** A target that is only written to. {@code id} is its catalog entry's, unless the user names another. */
    public Target sink(String id, Supplier<ChangeSink> opener) {
        return sink(Catalog.load().entry(product != null ? product : id), opener);
    }

    public Target sink(CatalogEntry entry, Supplier<ChangeSink> opener) {
        return SplitTarget.of(name(), entry, opener, state);
    }

    /** One of a setting's values, read in any letter case; by default the first. */
    public String choice(String setting, String... values) {
        String given = settings.getOrDefault(setting, values[0]);
        return Stream.of(values)
                .filter(given::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> mistake("the option " + setting + " cannot take the value \"" + Values.oneLine(given)
                        + "\". Use one of: " + String.join(", ", values) + "."));
    }

    /** A setting that is a whole number from 1 to {@code most}. */
    public Optional<Integer> number(String setting, int most) {
        return Optional.ofNullable(settings.get(setting)).map(given -> {
            if (!given.matches("[1-9][0-9]{0,8}") || Integer.parseInt(given) > most) {
                throw mistake("the option " + setting + " cannot take the value \"" + Values.oneLine(given)
                        + "\". Use a number from 1 to " + most + ".");
            }
            return Integer.valueOf(given);
        });
    }

    public int writesInFlight() {
        return number("writesInFlight", 1024).orElse(32);
    }

    public ConfigurationException mistake(String causeAndRemedy) {
        return new ConfigurationException("Cannot set up bactrian:" + name() + ": " + causeAndRemedy);
    }

    /** Leaves the options out, which hold passwords. */
    @Override
    public String toString() {
        return name();
    }
}
