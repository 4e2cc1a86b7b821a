package io.bactrian.internal.source;

/**
 * What a pipeline says of itself in its target's state, for the pipeline that reads that target.
 *
 * @param database the id of its source
 */
public record Feeder(String database, Ties ties) {
    /** The name under which it is stored with an entity. */
    public static final String FACT = "feeder";

    /** Stands before a {@link #code} in the state, where a source finds it by {@link #PATTERN}. */
    public static final String PREFIX = "bactrian-feeder-";

    public static final String PATTERN = PREFIX + "[0-9a-f]+-[A-Z]+";

    /** Who wins when both sides have changed a row to the same version. */
    public enum Ties {
        INCOMING,
        EXISTING,
        /** Its settings cannot converge at all. */
        UNDECIDED
    }

    public String code() {
        return database + "-" + ties;
    }

    /** Reads a {@link #code}, with or without the {@link #PREFIX}. */
    public static Feeder of(String text) {
        String code = text.replace(PREFIX, "");
        int dash = code.indexOf('-');
        return new Feeder(code.substring(0, dash), Ties.valueOf(code.substring(dash + 1)));
    }
}
