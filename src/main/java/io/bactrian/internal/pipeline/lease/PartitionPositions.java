package io.bactrian.internal.pipeline.lease;

import java.util.HashMap;
import java.util.Map;

/** The positions of a partitioned source, as a checkpoint holds them. */
public final class PartitionPositions {
    private static final String PREFIX = "partition.";

    private PartitionPositions() {}

    /** By the partitions' names. */
    public static Map<String, String> positions(Map<String, String> checkpoint) {
        Map<String, String> positions = new HashMap<>();
        checkpoint.forEach((name, position) -> {
            if (name.startsWith(PREFIX)) {
                positions.put(name.substring(PREFIX.length()), position);
            }
        });
        return positions;
    }

    /**
     * Moves some positions on.
     *
     * @throws Peers.OvertakenException if another process has moved one of {@code from}
     */
    public static void advance(Map<String, String> checkpoint, Map<String, String> from, Map<String, String> to) {
        from.forEach((name, position) -> {
            if (!checkpoint.getOrDefault(PREFIX + name, "").equals(position)) {
                throw new SharedLeaseState.OvertakenException();
            }
        });
        to.forEach((name, position) -> checkpoint.put(PREFIX + name, position));
        checkpoint.put(LeasedState.POSITION, "by partition");
    }
}
