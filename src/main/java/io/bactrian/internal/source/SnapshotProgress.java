package io.bactrian.internal.source;

/**
 * How far an entity's snapshot has come. What has been copied is always as the source was at the pipeline's position.
 *
 * @param cursor the source's note of the last row copied; empty before the first
 * @param reload whether the target already has the entity's rows, so that the log applies to all of them meanwhile
 * @param rows how many rows have been copied
 */
public record SnapshotProgress(boolean done, String cursor, boolean reload, long rows) {
    public static final SnapshotProgress NONE = new SnapshotProgress(true, "", false, 0);
    public static final SnapshotProgress FIRST = new SnapshotProgress(false, "", false, 0);
    public static final SnapshotProgress RELOAD = new SnapshotProgress(false, "", true, 0);

    /** After more rows, of which the last has this cursor. */
    public SnapshotProgress advanced(String last, int more) {
        return new SnapshotProgress(false, last, reload, rows + more);
    }

    /** After the last rows. */
    public SnapshotProgress finished(int more) {
        return new SnapshotProgress(true, "", false, rows + more);
    }
}
