package io.bactrian.sources.internal.capture;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.internal.source.Feed;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Sends changes through the route's steps, and notices when the steps make a table hold rows that its source table lacks,
 * as in an archive that drops deletes. An automatic reload must not take those rows for stale.
 */
final class RoutedChanges {
    private RoutedChanges() {}

    static List<Change> pass(Feed feed, RouteSteps steps, List<Change> changes) {
        if (changes.isEmpty()) {
            return changes;
        }
        Map<String, long[]> sent = deletes(changes);
        List<Change> arrived = steps.pass(changes);
        Map<String, long[]> kept = deletes(arrived);
        sent.forEach((entity, deletes) -> {
            if (deletes[0] > kept.getOrDefault(entity, new long[1])[0]) {
                feed.reloads().holdsOtherRows(entity);
            }
        });
        kept.keySet().stream()
                .filter(entity -> !sent.containsKey(entity))
                .forEach(entity -> feed.reloads().holdsOtherRows(entity));
        return arrived;
    }

    /** How many deletes and truncates each entity has among some changes. */
    private static Map<String, long[]> deletes(List<Change> changes) {
        Map<String, long[]> counts = new HashMap<>();
        for (Change change : changes) {
            counts.computeIfAbsent(change.entity(), unused -> new long[1])[0] +=
                    change.operation() == Operation.DELETE || change.operation() == Operation.TRUNCATE ? 1 : 0;
        }
        return counts;
    }
}
