package io.bactrian.internal.apply;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.internal.Values;
import io.bactrian.spi.Delivery;
import io.bactrian.spi.ExceptionRecord.Resolution;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What one write did to each entity, in bounded memory. */
public final class OutcomeCounts {
    private static final int LISTED = 20;

    /** Receives the warnings that a write owes. */
    @FunctionalInterface
    public interface Warner {
        void warn(String entity, String title, String message);
    }

    private final Map<String, long[]> counts = new LinkedHashMap<>();
    private final Map<String, Listing> duplicates = new LinkedHashMap<>();
    private final Map<String, Listing> missing = new LinkedHashMap<>();
    private final Map<String, Listing> dropped = new LinkedHashMap<>();

    /** Whether some duplicates may have been Bactrian's own rows. */
    boolean approximate;

    private static final class Listing {
        final List<String> rows = new ArrayList<>();
        long total;

        String rows(String what) {
            return String.join(", ", rows)
                    + (total > rows.size()
                            ? "; " + (total - rows.size()) + " further " + what + " row(s) not listed"
                            : "");
        }
    }

    void count(String entity, Count count) {
        count(entity, count, 1);
    }

    void count(String entity, Count count, int changes) {
        counts.computeIfAbsent(entity, unused -> new long[Count.values().length])[count.ordinal()] += changes;
    }

    void note(StepOutcome outcome) {
        Step step = outcome.step();
        count(step.entity(), outcome.count());
        if (outcome.resolution() == Resolution.OVERWRITTEN || outcome.resolution() == Resolution.REMOVED) {
            return;
        }
        Listing listing = (outcome.count() == Count.SKIPPED
                        ? duplicates
                        : outcome.count() == Count.MISSING ? missing : dropped)
                .computeIfAbsent(step.entity(), unused -> new Listing());
        if (listing.total++ < LISTED) {
            listing.rows.add("[#" + step.index() + " transactionId="
                    + step.change().transaction().id() + " keys=" + Values.show(step.key())
                    + (outcome.secondary()
                            ? " index=" + requireNonNull(outcome.index()).name()
                            : "") + "]");
        }
    }

    /** Counts and lists a change that a sink did not get. */
    void drop(Delivery delivery, Map<String, Object> key) {
        Change change = delivery.change();
        count(change.entity(), Count.DISCARDED);
        Listing listing = dropped.computeIfAbsent(change.entity(), unused -> new Listing());
        if (listing.total++ < LISTED) {
            listing.rows.add("[#" + delivery.index() + " transactionId="
                    + change.transaction().id() + " keys=" + Values.show(key) + "]");
        }
    }

    /** Each entity's counts, by the ordinals of {@link Count}. */
    public Map<String, long[]> counts() {
        return counts;
    }

    /** One warning for each entity and kind of row that was left out. */
    public void warn(Warner warner) {
        warn(warner, "; see bactrian_exceptions");
    }

    /** As {@link #warn(Warner)}, for a writer that keeps no records. */
    public void warnWithoutRecords(Warner warner) {
        warn(warner, "");
    }

    private void warn(Warner warner, String records) {
        duplicates.forEach((entity, rows) -> warner.warn(
                entity,
                "Duplicate rows skipped on " + entity,
                (approximate ? "up to " : "") + rows.total
                        + " duplicate row(s) skipped. Skipped rows (batch index and key values): "
                        + rows.rows("skipped")));
        missing.forEach((entity, rows) -> warner.warn(
                entity,
                "Missing rows skipped on " + entity,
                rows.total + " change(s) found no row and were skipped" + records + ". " + rows.rows("skipped")));
        dropped.forEach((entity, rows) -> warner.warn(
                entity,
                "Changes not applied to " + entity,
                rows.total + " change(s) were recorded instead of applied" + records + ". " + rows.rows("recorded")));
    }
}
