package io.bactrian.sources.internal.debezium;

import io.bactrian.ConfigurationException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The options of a {@code debezium-*} endpoint that a route may not set, each with the reason. */
final class OwnedOptions {
    /** By the start of their names, in lower case and without dots, so that {@code additionalProperties} match too. */
    private static final Map<String, String> REASONS = Map.of(
            "offset|internal(key|value)converter|schemahistoryinternal($|file|kafka)|slotdroponstop|lsnflushmode|flushlsnsource|slotseektoknown",
            "Bactrian stores the position and the schema history itself, with the rows.",
            "providetransactionmetadata|transactionmetadatafactory|sourceinfostructmaker|fieldnameadjustmentmode|connectorclass",
            "Bactrian reads Debezium's events itself, and needs them in one form.",
            "(decimal|binary|interval|hstore|bigintunsigned)handlingmode|timeprecisionmode|includeunknowndatatypes|converters|unavailablevalueplaceholder|enabletimeadjuster",
            "Bactrian chooses the value modes that lose nothing.",
            "event(processing|converting|deserialization)failurehandlingmode|inconsistentschemahandlingmode",
            "Bactrian never skips a change that it cannot read.",
            "transforms|predicates|postprocessors",
            "The snapshot would not pass through it. Use a step of the route.",
            "messagekeycolumns",
            "Use the target's option keyColumns.",
            "signaldatacollection",
            "To take a new snapshot of a table, reload its entity.",
            "replicaidentityautosetvalues",
            "Bactrian alters no table of the source. Run ALTER TABLE ... REPLICA IDENTITY yourself.");

    private OwnedOptions() {}

    static void refuse(String uri, String option) {
        String plain = plain(option);
        REASONS.forEach((names, reason) -> {
            if (Pattern.compile(names).matcher(plain).lookingAt()) {
                throw new ConfigurationException(
                        "The option " + option + " cannot be set on bactrian:" + uri + ". " + reason);
            }
        });
    }

    /** One spelling for Camel's {@code slotName} and Debezium's {@code slot.name}. */
    static String plain(String option) {
        return option.replaceFirst("^additionalProperties\\.", "")
                .replace(".", "")
                .toLowerCase(Locale.ROOT);
    }
}
