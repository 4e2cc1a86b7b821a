package io.bactrian.sources.internal.oracle;

import io.bactrian.ConfigurationException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of Debezium's offset from which LogMiner goes on between two transactions, stored as {@code name=value;...}. */
record RedoPosition(Map<String, String> offset) {
    private static final String RESTART = "scn";
    private static final String COMMITS = "commit_scn";
    private static final String SNAPSHOT = "snapshot_scn";
    private static final String PENDING = "snapshot_pending_tx";

    static RedoPosition at(String scn) {
        return new RedoPosition(Map.of(RESTART, scn));
    }

    static RedoPosition parse(String text) {
        if (!text.matches("(.*;)?scn=\\d+(;.*)?")) {
            throw new ConfigurationException("The pipeline's position " + text
                    + " is not an Oracle position, so its state belongs to another source. Give the route another id.");
        }
        return new RedoPosition(Arrays.stream(text.split(";", -1))
                .map(part -> part.split("=", 2))
                .collect(Collectors.toMap(part -> part[0], part -> part[1])));
    }

    /**
     * The position of a later offset. Debezium names the transactions that were open at the snapshot only while that runs,
     * and after a restart would take their first changes for part of it. So they are kept until none of them can be open.
     */
    static RedoPosition of(@Nullable RedoPosition earlier, Map<String, ?> offset) {
        Map<String, String> kept = new TreeMap<>();
        if (earlier != null && earlier.offset.containsKey(PENDING)) {
            kept.put(PENDING, earlier.offset.get(PENDING));
        }
        for (String name : List.of(RESTART, COMMITS, SNAPSHOT, PENDING)) {
            if (offset.get(name) != null) {
                kept.put(name, offset.get(name).toString());
            }
        }
        RedoPosition position = new RedoPosition(kept);
        if (position.restart().compareTo(position.number(SNAPSHOT)) > 0) {
            kept.remove(PENDING);
        }
        return position;
    }

    private BigInteger number(String name) {
        return new BigInteger(offset.getOrDefault(name, "0"));
    }

    /** Where mining starts again: before the oldest transaction that is still open. */
    BigInteger restart() {
        return number(RESTART);
    }

    /** The oldest redo that is still needed. Open transactions are listed as {@code id:scn}. */
    BigInteger oldest() {
        return Stream.concat(
                        Stream.of(restart()), restart().equals(number(SNAPSHOT)) ? numbers(PENDING, 1) : Stream.of())
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** The newest commit that it covers. Each redo thread's is listed as {@code scn:thread:ids}. */
    BigInteger reached() {
        return numbers(COMMITS, 0).reduce(restart().max(number(SNAPSHOT)), BigInteger::max);
    }

    private Stream<BigInteger> numbers(String name, int field) {
        return Arrays.stream(Objects.toString(offset.get(name), "").split(",", -1))
                .map(entry -> entry.split(":", -1))
                .filter(fields -> fields.length > field && fields[field].matches("\\d+"))
                .map(fields -> new BigInteger(fields[field]));
    }

    @Override
    public String toString() {
        return new TreeMap<>(offset)
                .entrySet().stream()
                        .map(entry -> entry.getKey() + "=" + entry.getValue())
                        .collect(Collectors.joining(";"));
    }
}
