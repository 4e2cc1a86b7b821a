package io.bactrian;

import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * The body of a pipeline's exchanges: changes in source order. It holds whole transactions, unless one is larger than
 * a batch; the target still commits that one at once. Immutable, so a step sets a new batch as the body.
 */
public final class ChangeBatch implements Iterable<Change> {
    private final List<Change> changes;

    private ChangeBatch(List<Change> changes) {
        this.changes = changes;
    }

    public static ChangeBatch of(List<Change> changes) {
        return new ChangeBatch(List.copyOf(changes));
    }

    public List<Change> changes() {
        return changes;
    }

    public int size() {
        return changes.size();
    }

    /** The transactions that the changes belong to, in order. */
    public List<Transaction> transactions() {
        return changes.stream().map(Change::transaction).distinct().toList();
    }

    /** The changes that pass a test. */
    public ChangeBatch filter(Predicate<Change> test) {
        return new ChangeBatch(changes.stream().filter(test).toList());
    }

    /** Each change passed through a function. */
    public ChangeBatch map(UnaryOperator<Change> function) {
        return of(changes.stream().map(function).toList());
    }

    /** Both images of each row of one entity passed through a function. */
    public ChangeBatch mapRows(String entity, UnaryOperator<Row> function) {
        return map(change -> change.entity().equals(entity) ? change.mapRows(function) : change);
    }

    @Override
    public Iterator<Change> iterator() {
        return changes.iterator();
    }

    @Override
    public String toString() {
        return "ChangeBatch[" + changes.size() + " change(s)]";
    }
}
