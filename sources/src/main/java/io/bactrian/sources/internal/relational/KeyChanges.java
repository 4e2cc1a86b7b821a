package io.bactrian.sources.internal.relational;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.internal.Values;
import io.bactrian.internal.log.Piece;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Joins the delete and the insert that stand for a change of key into one update.
 *
 * <p>{@code SET id = id + 1} may move 1 to 2 before it moves 2 to 3, since the source checks its key only after the
 * statement. So of moves that follow each other, each row's net move is passed on, in an order in which its new key is free, and rows that swap
 * their keys are updated in place.
 */
final class KeyChanges {
    /** Beyond this, what is held is passed on as it is: it may be no more than a large delete. */
    private static final long MOST_BYTES = 32 << 20;

    /**
     * What the two halves of a change of key share.
     *
     * @param deletesFirst whether the source logs all of a statement's deletes before its inserts
     */
    record Pair(String id, boolean deletesFirst) {}

    /** A row from the first key that it had to the last. */
    private record Move(Row before, Change insert) {
        Row after() {
            return requireNonNull(insert.after());
        }
    }

    private final Consumer<Change> next;

    /** Each is of a row as it was before any move that is held. */
    private final Map<Pair, Change> deletes = new LinkedHashMap<>();

    private final Map<List<?>, Move> byOldKey = new LinkedHashMap<>();

    /** In the middle of a statement, two rows may be at one key. */
    private final Map<List<?>, List<Move>> byNewKey = new HashMap<>();

    private String entity = "";
    private long bytes;

    KeyChanges(Consumer<Change> next) {
        this.next = next;
    }

    /** {@code pair} is null for a change that cannot be half of a change of key. */
    void add(Change change, @Nullable Pair pair) {
        if (!change.entity().equals(entity)) {
            flush();
            entity = change.entity();
        }
        Change delete = pair != null && change.operation() == Operation.INSERT ? deletes.remove(pair) : null;
        if (delete != null) {
            Move move = new Move(requireNonNull(delete.before()), change);
            byOldKey.put(key(move.before), move);
            byNewKey.computeIfAbsent(key(move.after()), unused -> new ArrayList<>(1))
                    .add(move);
        } else if (pair != null
                && change.operation() == Operation.DELETE
                && !change.shape().key().isEmpty()) {
            if (deletes.containsKey(pair) || bytes > MOST_BYTES) {
                flush();
            }
            deletes.put(pair, Change.delete(origin(requireNonNull(change.before()), pair), change.transaction()));
        } else {
            flush();
            next.accept(change);
            return;
        }
        bytes += Piece.weight(change);
    }

    /**
     * What a row that leaves its key was before the moves that are held. Of 1 to 2 and then 2 to 3, with equal rows at 2,
     * nothing tells whether one row moved twice or two moved at once. In both cases 2 ends as it began, so 1 to 3 is right.
     */
    private Row origin(Row leaving, Pair pair) {
        List<Move> arrivals = byNewKey.getOrDefault(key(leaving), List.of());
        boolean noOther = pair.deletesFirst || byOldKey.containsKey(key(leaving));
        Move earlier = arrivals.stream()
                .filter(move -> alike(move.after(), leaving))
                .findFirst()
                .orElse(noOther && !arrivals.isEmpty() ? arrivals.get(0) : null);
        if (earlier == null) {
            return leaving;
        }
        arrivals.remove(earlier);
        byOldKey.remove(key(earlier.before));
        return earlier.before;
    }

    private static boolean alike(Row one, Row other) {
        return one.keySet().stream()
                .filter(other::containsKey)
                .allMatch(
                        column -> Objects.equals(Values.identity(one.get(column)), Values.identity(other.get(column))));
    }

    /** Passes on all that is held. Deletes come first: they can only free keys. */
    void flush() {
        if (deletes.isEmpty() && byOldKey.isEmpty()) {
            return;
        }
        deletes.values().forEach(next);
        deletes.clear();
        while (!byOldKey.isEmpty()) {
            List<Move> chain = new ArrayList<>();
            List<?> start = byOldKey.keySet().iterator().next();
            for (Move move = byOldKey.remove(start); move != null; move = byOldKey.remove(key(move.after()))) {
                chain.add(move);
            }
            boolean cycle = key(chain.get(chain.size() - 1).after()).equals(start);
            for (int i = chain.size() - 1; i >= 0; i--) {
                Move move = chain.get(i);
                next.accept(Change.update(
                        cycle ? chain.get((i + 1) % chain.size()).before : move.before,
                        move.after(),
                        move.insert.transaction()));
            }
        }
        byNewKey.clear();
        bytes = 0;
    }

    private static List<?> key(Row row) {
        return row.shape().key().stream()
                .map(column -> Values.identity(row.get(column)))
                .toList();
    }
}
