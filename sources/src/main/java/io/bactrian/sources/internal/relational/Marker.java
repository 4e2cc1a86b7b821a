package io.bactrian.sources.internal.relational;

import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.SnapshotProgress;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * A value from the source's catalog that changes when a table's rows may have changed outside the log. It is stored with
 * the entity, so that a change is also noticed after a restart.
 *
 * @param name of the stored fact
 * @param reason what the user is told when the value changes
 */
public record Marker(String name, String value, Response response, String reason) {
    /** What follows when the value is not the stored one. */
    public enum Response {
        RELOAD,
        WARN,
        /** Also when there is no stored value. */
        WARN_FROM_THE_START
    }

    /** For a table whose unlogged changes leave no trace: a warning that comes back every day (UTC). */
    public static Marker daily(String reason) {
        return new Marker(
                "source.unlogged",
                LocalDate.now(ZoneOffset.UTC).toString(),
                Response.WARN_FROM_THE_START,
                reason + " Only a verify shows that the table is equal, so this warning comes back every day. Set"
                        + " verifyEvery to clear it automatically.");
    }

    /** Responds to the markers that have changed, and then stores them, so that a crash between the two loses nothing. */
    static void follow(Collection<TableDefinition> tables, Feed feed) {
        Map<String, Map<String, String>> changed = new HashMap<>();
        for (TableDefinition table : tables) {
            SnapshotProgress copy = feed.copy(table.entity());
            for (Marker marker : table.markers()) {
                String stored = feed.fact(table.entity(), marker.name);
                if (copy == null || marker.value.equals(stored)) {
                    continue;
                }
                boolean copied = copy.done() || !copy.cursor().isEmpty();
                if (table.isUsable()
                        && (marker.response == Response.WARN_FROM_THE_START || (stored != null && copied))) {
                    if (marker.response == Response.RELOAD) {
                        feed.reload(table.entity(), marker.reason);
                    } else {
                        feed.doubt(table.entity(), marker.reason);
                    }
                }
                changed.computeIfAbsent(marker.name, unused -> new HashMap<>()).put(table.entity(), marker.value);
            }
        }
        changed.forEach(feed::storeFacts);
    }
}
