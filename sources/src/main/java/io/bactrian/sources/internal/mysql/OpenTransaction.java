package io.bactrian.sources.internal.mysql;

import io.bactrian.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The changes of the transaction that is being read, held until it commits. Where a transaction has touched a temporary
 * table or one without transactions, the server logs its rows and then ROLLBACK or ROLLBACK TO.
 */
final class OpenTransaction {
    /** Of the binlog. A transaction that grows past this is handed on in parts, which cannot be taken back. */
    private static final long HELD_BYTES = 1 << 20;

    private final List<Change> held = new ArrayList<>();
    private final Map<String, Long> savepoints = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** For each entity, the number of its last change that was handed on. */
    private final Map<String, Long> handedOn = new HashMap<>();

    private long released;
    private long bytes;

    void add(Change change) {
        held.add(change);
    }

    /** Counts an event whose changes were added. */
    void grow(long eventBytes, Consumer<Change> out) {
        bytes += eventBytes;
        if (bytes > HELD_BYTES) {
            for (Change change : held) {
                handedOn.put(change.entity(), ++released);
                out.accept(change);
            }
            held.clear();
            bytes = 0;
        }
    }

    void savepoint(String name) {
        savepoints.put(name, released + held.size());
    }

    /** Takes back the changes since a savepoint, and returns the entities for which it is too late. */
    Set<String> rollBackTo(String name) {
        Long mark = savepoints.get(name);
        if (mark == null) {
            // The server compares names without their accents too. Which changes are meant is not known.
            Set<String> all = entitiesAfter(0);
            held.forEach(change -> all.add(change.entity()));
            return all;
        }
        return rollBack(mark);
    }

    /** Takes back all changes, and returns the entities for which it is too late. */
    Set<String> rollBack() {
        return rollBack(0);
    }

    private Set<String> rollBack(long mark) {
        held.subList((int) Math.min(held.size(), Math.max(0, mark - released)), held.size())
                .clear();
        return entitiesAfter(mark);
    }

    private Set<String> entitiesAfter(long mark) {
        return handedOn.entrySet().stream()
                .filter(last -> last.getValue() > mark)
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** Hands on what is held, and is ready for the next transaction. */
    void commit(Consumer<Change> out) {
        held.forEach(out);
        held.clear();
        savepoints.clear();
        handedOn.clear();
        released = 0;
        bytes = 0;
    }
}
