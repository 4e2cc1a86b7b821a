package io.bactrian.internal.audit;

import io.bactrian.internal.Values;
import io.bactrian.spi.ExceptionRecord;
import java.util.ArrayList;
import java.util.List;

/** What became of the exception records that an operator asked to close. */
public final class Settled {
    private static final int REFUSALS_KEPT = 20;
    private static final int LONGEST_REASON = 1000;

    /** Why a record stays open. */
    public record Refusal(long id, String entity, String keyText, String reason) {}

    long done;
    long refused;
    final List<Refusal> refusals = new ArrayList<>();

    /** Whether a row was refused when it was written, as one is whose parent comes later. */
    boolean refusedByTarget;

    /** Whether an applied change gave its row a new key. */
    boolean oldKeysStay;

    static Settled refusing(List<ExceptionRecord> records, String reason) {
        Settled outcome = new Settled();
        records.forEach(record -> outcome.refuse(record, reason));
        return outcome;
    }

    void refuse(ExceptionRecord record, String reason) {
        refused++;
        if (refusals.size() < REFUSALS_KEPT) {
            refusals.add(new Refusal(
                    record.id(),
                    record.entity(),
                    Values.show(record.key()),
                    reason.length() > LONGEST_REASON ? reason.substring(0, LONGEST_REASON) + "..." : reason));
        }
    }

    void add(Settled more) {
        done += more.done;
        refused += more.refused;
        more.refusals.stream().limit(REFUSALS_KEPT - refusals.size()).forEach(refusals::add);
        refusedByTarget |= more.refusedByTarget;
        oldKeysStay |= more.oldKeysStay;
    }

    /** Before the records that stayed open are tried again. */
    void forgetRefusals() {
        refused = 0;
        refusals.clear();
        refusedByTarget = false;
    }

    public long done() {
        return done;
    }

    public long refused() {
        return refused;
    }

    /** The first twenty. */
    public List<Refusal> refusals() {
        return List.copyOf(refusals);
    }
}
