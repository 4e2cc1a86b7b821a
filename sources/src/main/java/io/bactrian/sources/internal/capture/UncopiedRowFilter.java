package io.bactrian.sources.internal.capture;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.SnapshotProgress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Leaves out the changes to rows that a snapshot is yet to copy, and will show as they have become. */
final class UncopiedRowFilter {
    private UncopiedRowFilter() {}

    /** {@code snapshot} tells which keys of a half-copied table are copied. Without one, there is no such table. */
    static List<Change> leaveOut(List<Change> changes, Feed feed, @Nullable Snapshot snapshot) {
        Map<String, List<Row>> halfCopied = new HashMap<>();
        List<Change> due = new ArrayList<>(changes.size());
        for (Change change : changes) {
            SnapshotProgress copy = feed.copy(change.entity());
            if (copy != null && (copy.done() || copy.reload())) {
                due.add(change);
            } else if (copy != null && !copy.cursor().isEmpty() && snapshot != null) {
                due.add(change);
                List<Row> keys = halfCopied.computeIfAbsent(change.entity(), unused -> new ArrayList<>());
                if (change.operation() != Operation.TRUNCATE) {
                    keys.addAll(List.of(oldKey(change), newKey(change)));
                }
            }
        }
        if (snapshot == null || halfCopied.isEmpty()) {
            return due;
        }
        Map<String, Iterator<Boolean>> copied = new HashMap<>();
        halfCopied.forEach((entity, keys) -> copied.put(
                entity,
                snapshot.precede(entity, keys, requireNonNull(feed.copy(entity)).cursor())
                        .iterator()));
        List<Change> kept = new ArrayList<>();
        for (Change change : due) {
            Iterator<Boolean> answers = copied.get(change.entity());
            if (answers == null || change.operation() == Operation.TRUNCATE) {
                kept.add(change);
            } else {
                within(change, answers.next(), answers.next())
                        .map(part -> change.foreignKeysOff() ? part.withForeignKeysOff() : part)
                        .ifPresent(kept::add);
            }
        }
        return kept;
    }

    /** A key change may carry a row into the copied part, or out of it. */
    private static Optional<Change> within(Change change, boolean was, boolean is) {
        if (was == is) {
            return was ? Optional.of(change) : Optional.empty();
        } else if (was) {
            return Optional.of(Change.delete(oldKey(change), change.transaction()));
        }
        Row row = newKey(change);
        // An insert would store NULL for what the source did not send. As an update, it stops the entity and says so.
        return Optional.of(
                row.size() == row.shape().columns().size() ? Change.insert(row, change.transaction()) : change);
    }

    private static Row oldKey(Change change) {
        return requireNonNull(change.before() != null ? change.before() : change.after());
    }

    private static Row newKey(Change change) {
        return requireNonNull(change.after() != null ? change.after() : change.before());
    }
}
