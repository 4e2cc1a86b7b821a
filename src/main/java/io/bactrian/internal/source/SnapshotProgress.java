package io.bactrian.internal.source;

import java.util.OptionalLong;

/**
 * How far an entity's snapshot has come. What has been copied is always as the source was at the pipeline's position.
 *
 * @param cursor the source's note of the last row copied; empty before the first
 * @param reload whether the target already has the entity's rows, so that the log applies to all of them meanwhile
 * @param rows how many rows have been read from the source
 * @param estimate about how many rows the source's table has, by its statistics; 0 if that is unknown
 * @param millis how long the copying of {@code rows} has taken, without pauses between starts
 */
public record SnapshotProgress(boolean done, String cursor, boolean reload, long rows, long estimate, long millis) {
    public static final SnapshotProgress NONE = new SnapshotProgress(true, "", false, 0);
    public static final SnapshotProgress FIRST = new SnapshotProgress(false, "", false, 0);
    public static final SnapshotProgress RELOAD = new SnapshotProgress(false, "", true, 0);

    public SnapshotProgress(boolean done, String cursor, boolean reload, long rows) {
        this(done, cursor, reload, rows, 0, 0);
    }

    /** After more rows, of which the last has this cursor. */
    public SnapshotProgress advanced(String last, int more) {
        return new SnapshotProgress(false, last, reload, rows + more, estimate, millis);
    }

    /** After the last rows. */
    public SnapshotProgress finished(int more) {
        return new SnapshotProgress(true, "", false, rows + more, rows + more, millis);
    }

    public SnapshotProgress estimated(long total) {
        return new SnapshotProgress(done, cursor, reload, rows, total, millis);
    }

    public SnapshotProgress took(long moreMillis) {
        return new SnapshotProgress(done, cursor, reload, rows, estimate, millis + moreMillis);
    }

    /** From 0 to 100. The total is an estimate, so only a complete snapshot has 100. Without an estimate it is 0. */
    public int percent() {
        return done ? 100 : estimate <= 0 ? 0 : (int) Math.min(99, 100 * rows / estimate);
    }

    /** At the rate so far. Empty if it is done or has not begun, or if the table has more rows than estimated. */
    public OptionalLong secondsLeft() {
        return done || rows == 0 || millis == 0 || rows >= estimate
                ? OptionalLong.empty()
                : OptionalLong.of((long) Math.ceil((double) (estimate - rows) * millis / rows / 1000));
    }
}
