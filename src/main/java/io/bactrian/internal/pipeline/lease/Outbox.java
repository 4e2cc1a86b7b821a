package io.bactrian.internal.pipeline.lease;

import io.bactrian.internal.log.Input;
import io.bactrian.internal.log.Output;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.PieceCodec;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.spi.ChangeSink;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.UUID;

/**
 * Keeps a write in the state while it is sent to a log, so that a crash makes the very same changes come again, under
 * the same numbers. The source could not promise that: a snapshot that is taken up again shows other rows, and a row
 * that was sent and has since been deleted would stay downstream for good.
 */
public final class Outbox {
    /** Tells this state's numbering from that of an earlier one, and sorts after it. */
    static final String STREAM = "stream";

    private static final String PAGES = "outbox";
    private static final int PAGE_BYTES = 4 << 20;
    private static final DateTimeFormatter BIRTH =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssSSS'Z'").withZone(ZoneOffset.UTC);

    private final LeasedState leased;

    public Outbox(LeasedState leased) {
        this.leased = leased;
    }

    public boolean isWanted() {
        return leased.session.sink().filter(ChangeSink::replaysExactly).isPresent();
    }

    /** How many pages wait to be sent. */
    public int pages() {
        return Integer.parseInt("0" + leased.checkpoint(PAGES));
    }

    public void put(PendingState pending, Spool changes) {
        PieceCodec codec = new PieceCodec();
        Output page = new Output();
        int pages = 0;
        long bytes = 0;
        for (Piece piece : changes) {
            if (bytes > PAGE_BYTES) {
                leased.store.appendJournal(PAGES + pages++, 0, page.toBytes());
                page = new Output();
                bytes = 0;
            }
            byte[] encoded = codec.encode(piece);
            page.bytes(encoded);
            bytes += encoded.length;
        }
        leased.store.appendJournal(PAGES + pages++, 0, page.toBytes());
        pending.checkpoint.put(PAGES, Integer.toString(pages));
        pending.checkpoint.computeIfAbsent(
                STREAM,
                unused -> BIRTH.format(Instant.now())
                        + UUID.randomUUID().toString().substring(0, 4));
    }

    public void read(Spool into) {
        PieceCodec codec = new PieceCodec();
        for (int page = 0; page < pages(); page++) {
            for (byte[] entry : leased.store.journal(PAGES + page)) {
                for (Input in = new Input(entry); in.hasMore(); ) {
                    into.add(codec.decode(in.bytes()));
                }
            }
        }
        leased.session.rollback();
    }

    public void clear(PendingState pending) {
        for (int page = 0; page < pages(); page++) {
            leased.store.clearJournal(PAGES + page);
        }
        pending.checkpoint.remove(PAGES);
    }
}
