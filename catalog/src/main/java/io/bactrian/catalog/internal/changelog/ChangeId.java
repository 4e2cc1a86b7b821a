package io.bactrian.catalog.internal.changelog;

import io.bactrian.spi.Delivery;
import java.util.regex.Pattern;

/**
 * Identifies a message among those of its entity: {@code <stream>-<transaction>-<index>-<part>}. A replay has the same
 * id, and within one stream the ids of an entity sort as text in the order of its changes.
 */
public final class ChangeId {
    /** The header that holds it. */
    public static final String HEADER = "bactrianId";

    /** The header that holds the entity's name. */
    public static final String ENTITY = "bactrianEntity";

    private static final Pattern FORM = Pattern.compile("\\w+-\\d{12}-\\d{10}-\\d");

    private ChangeId() {}

    /** {@code part} numbers the messages that one change becomes. */
    public static String of(Delivery delivery, int part) {
        return of(delivery) + "-" + part;
    }

    static String of(Delivery delivery) {
        return delivery.stream() + "-" + padded(delivery.sequence(), 12) + "-" + padded(delivery.index(), 10);
    }

    public static boolean isOne(String text) {
        return FORM.matcher(text).matches();
    }

    private static String padded(long number, int digits) {
        String text = Long.toString(number);
        return "0".repeat(digits - text.length()) + text;
    }
}
