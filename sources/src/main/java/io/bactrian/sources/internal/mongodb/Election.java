package io.bactrian.sources.internal.mongodb;

import java.util.Optional;
import org.bson.BsonDocument;

/**
 * Which process is the primary, and in which election it won. Any user may ask for that. Within one replica set each new
 * primary has a later election, also after a restart, while a set that is made from copied files counts from the start.
 *
 * @param id as hex digits, which sort by age
 */
record Election(String id, String process) {
    /** Nothing unless the answer is a primary's. */
    static Optional<Election> of(BsonDocument hello) {
        return hello.containsKey("electionId") && hello.containsKey("topologyVersion")
                ? Optional.of(new Election(
                        hello.getObjectId("electionId").getValue().toHexString(),
                        hello.getDocument("topologyVersion")
                                .getObjectId("processId")
                                .getValue()
                                .toHexString()))
                : Optional.empty();
    }

    static Election parse(String text) {
        String[] parts = text.split(" ", 2);
        return new Election(parts[0], parts[1]);
    }

    /** Whether one replica set can have had an earlier one and then this. */
    boolean mayFollow(Election earlier) {
        return equals(earlier) || id.compareTo(earlier.id) > 0;
    }

    @Override
    public String toString() {
        return id + " " + process;
    }
}
