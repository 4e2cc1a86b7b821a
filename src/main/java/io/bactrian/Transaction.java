package io.bactrian;

import java.util.List;

/**
 * The source transaction that a change belongs to. Each batch of a snapshot counts as one.
 *
 * @param id the source's own identifier
 * @param position where it is in the source's log, for people to read
 * @param committedAt when the source committed it, in milliseconds since the epoch
 * @param snapshot whether its rows were read from a table rather than from the log
 * @param origins the databases that the change had passed through before another pipeline wrote it to the source, as
 *     opaque ids. It is not sent back to one of them. Changes of one transaction may differ in this
 */
public record Transaction(String id, String position, long committedAt, boolean snapshot, List<String> origins) {
    /** A transaction that began at the source. */
    public Transaction(String id, String position, long committedAt, boolean snapshot) {
        this(id, position, committedAt, snapshot, List.of());
    }

    /** The same transaction, for those of its changes that came through these databases. */
    public Transaction from(List<String> databases) {
        return new Transaction(id, position, committedAt, snapshot, List.copyOf(databases));
    }

    /** Whether both are the same transaction of the source, whatever their origins. */
    public boolean isSameAs(Transaction other) {
        return id.equals(other.id)
                && position.equals(other.position)
                && committedAt == other.committedAt
                && snapshot == other.snapshot;
    }
}
