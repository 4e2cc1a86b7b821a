package io.bactrian.sources.internal.capture;

import io.bactrian.Shape;
import io.bactrian.internal.Values;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.SnapshotProgress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Measures a snapshot of some tables against their estimated sizes, and logs its progress now and then. */
final class SnapshotMeter {
    private static final Logger LOG = LoggerFactory.getLogger("io.bactrian.pipeline");
    private static final Duration INTERVAL = Duration.ofSeconds(10);

    private final Map<String, SnapshotProgress> tables = new LinkedHashMap<>();
    private long measured = System.nanoTime();
    private long logged = System.nanoTime();

    /** Asks the source for the size of each entity's table. */
    SnapshotMeter(Feed feed, SourceDatabase database, List<String> entities) {
        for (String entity : entities) {
            Shape shape = feed.revisions().shape(entity);
            SnapshotProgress copy = feed.copy(entity);
            if (shape != null && copy != null) {
                tables.put(entity, copy.estimated(database.estimateRows(shape)));
            }
        }
    }

    /** Commits the estimates, so that the status shows them for the tables that wait too. */
    void begin(Feed feed, String position) {
        if (!tables.isEmpty()) {
            feed.commit(position, Map.copyOf(tables));
            LOG.info(
                    "Copying {} table(s), of about {} rows.",
                    tables.size(),
                    String.format(Locale.ROOT, "%,d", total().estimate()));
        }
        measured = System.nanoTime();
    }

    /** Takes an entity's progress after a batch, and returns it with the time that the batch took. */
    SnapshotProgress measure(String entity, SnapshotProgress copy) {
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - measured);
        measured += TimeUnit.MILLISECONDS.toNanos(millis);
        SnapshotProgress timed = copy.took(millis);
        tables.put(entity, timed);
        if (measured - logged > INTERVAL.toNanos()) {
            logged = measured;
            LOG.info(
                    "Copying {}: {}.{}",
                    Values.oneLine(entity),
                    describe(timed),
                    tables.size() == 1 ? "" : " All " + tables.size() + " tables: " + describe(total()) + ".");
        }
        return timed;
    }

    private SnapshotProgress total() {
        long rows = 0;
        long estimate = 0;
        long millis = 0;
        for (SnapshotProgress table : tables.values()) {
            rows += table.rows();
            estimate += Math.max(table.rows(), table.estimate());
            millis += table.millis();
        }
        return new SnapshotProgress(false, "", false, rows, estimate, millis);
    }

    /** Such as "1,200 of about 4,800 rows (25%), 3 min left". */
    static String describe(SnapshotProgress copy) {
        if (copy.rows() >= copy.estimate()) {
            return String.format(Locale.ROOT, "%,d rows", copy.rows());
        }
        return String.format(Locale.ROOT, "%,d of about %,d rows (%d%%)", copy.rows(), copy.estimate(), copy.percent())
                + (copy.secondsLeft().isEmpty()
                        ? ""
                        : ", " + time(copy.secondsLeft().getAsLong()) + " left");
    }

    private static String time(long seconds) {
        long minutes = (seconds + 30) / 60;
        return seconds < 90
                ? seconds + " s"
                : minutes < 90 ? minutes + " min" : minutes / 60 + " h " + minutes % 60 + " min";
    }
}
