package io.bactrian.internal.log;

import io.bactrian.Change;
import io.bactrian.spi.BacklogRecord;
import io.bactrian.spi.StateStore;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.ObjLongConsumer;

/**
 * The changes of entities that are not running, as one ordered log in the state. A run of one entity's changes is one
 * entry; an entry too long for a record is cut into several, each led by a byte that says whether more follow.
 */
public final class Backlog {
    private static final int FRAGMENT = BacklogRecord.MAX_PAYLOAD - 1;
    private static final int PAGE = 64;
    private static final int BUFFER = 4 << 20;

    private final StateStore store;
    private final PieceCodec codec = new PieceCodec();
    private final List<BacklogRecord> pending = new ArrayList<>();
    private long pendingBytes;
    private long sequence = -1;
    private int part;

    /** One instance serves one transaction of the store. */
    public Backlog(StateStore store) {
        this.store = store;
    }

    /** Adds a piece to the end, and reports each entry that it makes with that entry's bytes. */
    public void append(Piece piece, ObjLongConsumer<Piece> added) {
        if (piece.sequence() != sequence) {
            sequence = piece.sequence();
            part = 0;
        }
        List<Change> changes = piece.changes();
        int from = 0;
        for (int to = 1; to <= changes.size(); to++) {
            if (to == changes.size()
                    || !changes.get(to).entity().equals(changes.get(from).entity())) {
                Piece entry = new Piece(sequence, piece.transaction(), changes.subList(from, to));
                added.accept(entry, add(entry));
                from = to;
            }
        }
    }

    private int add(Piece entry) {
        byte[] bytes = codec.encode(entry);
        for (int at = 0; at < bytes.length; at += FRAGMENT) {
            byte[] payload = new byte[1 + Math.min(FRAGMENT, bytes.length - at)];
            payload[0] = (byte) (at + FRAGMENT < bytes.length ? 1 : 0);
            System.arraycopy(bytes, at, payload, 1, payload.length - 1);
            pending.add(
                    new BacklogRecord(sequence, part++, entry.changes().get(0).entity(), payload));
            pendingBytes += payload.length;
            if (pendingBytes > BUFFER) {
                flush();
            }
        }
        return bytes.length;
    }

    /** Hands what was appended to the store. */
    public void flush() {
        if (!pending.isEmpty()) {
            store.append(List.copyOf(pending));
            pending.clear();
            pendingBytes = 0;
        }
    }

    /** Reads these entities' entries, each with its bytes, from a transaction on. It ends between two transactions. */
    public void read(Set<String> entities, long from, BooleanSupplier enough, ObjLongConsumer<Piece> found) {
        long transaction = from;
        int after = -1;
        ByteArrayOutputStream entry = new ByteArrayOutputStream();
        List<BacklogRecord> page;
        do {
            page = store.backlog(entities, transaction, after, PAGE);
            for (BacklogRecord record : page) {
                if (record.transaction() != transaction && enough.getAsBoolean()) {
                    return;
                }
                transaction = record.transaction();
                after = record.part();
                entry.write(record.payload(), 1, record.payload().length - 1);
                if (record.payload()[0] == 0) {
                    found.accept(codec.decode(entry.toByteArray()), entry.size());
                    entry.reset();
                }
            }
        } while (page.size() == PAGE);
    }
}
