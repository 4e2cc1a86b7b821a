package io.bactrian.camel.internal.endpoints;

import java.util.regex.Pattern;
import org.apache.camel.CamelContext;

/** Tells the options that only a {@code bactrian:} target has, to say where a misplaced one belongs. */
public final class TargetOptionNames {
    /** A source has these too, or every endpoint of Camel's does. */
    private static final Pattern SHARED = Pattern.compile(
            "(database|mongodb).*|startPosition|pipeline|bridgeErrorHandler|exceptionHandler|exchangePattern|lazyStartProducer");

    private TargetOptionNames() {}

    public static boolean contains(CamelContext context, String option) {
        return !SHARED.matcher(option).matches()
                && (StockEndpoints.optionsOf(context, "bactrian").contains(option)
                        || StockEndpoints.isInFamily(context, "bactrian", option));
    }
}
