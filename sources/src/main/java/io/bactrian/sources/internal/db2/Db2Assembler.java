package io.bactrian.sources.internal.db2;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.internal.Values;
import io.bactrian.sources.internal.relational.ChangeAssembler;
import io.bactrian.sources.internal.relational.ChangeTables;
import io.bactrian.sources.internal.relational.KeyChangeAssembler;
import io.bactrian.sources.internal.relational.Message;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Takes apart the updates that Debezium makes up. A change table lists an update as a delete and an insert, so Debezium
 * joins every delete with the insert that follows it in that table. It sends the pair at the place of the delete, with the
 * log sequence number of the insert.
 *
 * <p>A pair is taken for an update unless another table changed between its halves, or it changes both the key and
 * another column.
 */
final class Db2Assembler implements ChangeAssembler {
    private record Event(Change change, Message message) {
        BigInteger number() {
            return ChangeTables.number(String.valueOf(message.source("change_lsn")));
        }
    }

    private final Consumer<Change> next;
    private final KeyChangeAssembler keys = new KeyChangeAssembler(this::split);

    /** The last pair: an update, or the two events of a change of key. */
    private final List<Event> pair = new ArrayList<>();

    /** The inserts of pairs that were taken apart, by their numbers, until the stream has come that far. */
    private final NavigableMap<BigInteger, Change> inserts = new TreeMap<>();

    Db2Assembler(Consumer<Change> next) {
        this.next = next;
    }

    @Override
    public void add(Change change, Message message) {
        Event event = new Event(change, message);
        int order = pair.isEmpty() ? 1 : event.number().compareTo(pair.get(0).number());
        if (order == 0) {
            pair.add(event);
            return;
        } else if (order < 0) {
            release(inserts.headMap(event.number()));
            Change first = pair.get(0).change;
            Row after = pair.get(pair.size() - 1).change.after();
            keys.pass(Change.delete(requireNonNull(first.before()), first.transaction()));
            if (after != null) {
                inserts.put(pair.get(0).number(), Change.insert(after, first.transaction()));
            }
            pair.clear();
        }
        releasePair();
        if (change.operation() == Operation.UPDATE || KeyChangeAssembler.opensAPair(message)) {
            pair.add(event);
        } else {
            release(inserts.headMap(event.number()));
            keys.add(change, message);
        }
    }

    private void releasePair() {
        if (!pair.isEmpty()) {
            release(inserts.headMap(pair.get(0).number()));
            pair.forEach(event -> keys.add(event.change, event.message));
            pair.clear();
        }
    }

    private void release(Map<BigInteger, Change> due) {
        due.values().forEach(keys::pass);
        due.clear();
    }

    /** This comes after the moves are ordered, because the insert of a real update may meet a key that is yet to move. */
    private void split(Change change) {
        Row before = change.before();
        Row after = change.after();
        if (before != null && after != null && differ(before, after, true) && differ(before, after, false)) {
            next.accept(Change.delete(before, change.transaction()));
            next.accept(Change.insert(after, change.transaction()));
        } else {
            next.accept(change);
        }
    }

    private static boolean differ(Row before, Row after, boolean inKey) {
        return after.keySet().stream()
                .filter(column -> after.shape().key().contains(column) == inKey)
                .anyMatch(column ->
                        !Objects.equals(Values.identity(before.get(column)), Values.identity(after.get(column))));
    }

    @Override
    public void endTransaction() {
        releasePair();
        release(inserts);
        keys.endTransaction();
    }
}
