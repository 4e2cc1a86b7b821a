package io.bactrian.internal.source;

/**
 * How far an entity's snapshot has come. What has been copied is always as the source was at the pipeline's position.
 *
 * @param cursor the source's note of the last row copied; empty before the first
 * @param reload whether the target already has the entity's rows, so that the log applies to all of them meanwhile
 * @param rows how many rows have been copied
 */
public record Copy(boolean done, String cursor, boolean reload, long rows) {
    public static final Copy NONE = new Copy(true, "", false, 0);
    public static final Copy FIRST = new Copy(false, "", false, 0);
    public static final Copy RELOAD = new Copy(false, "", true, 0);

    /** After more rows, of which the last has this cursor. */
    public Copy advanced(String last, int more) {
        return new Copy(false, last, reload, rows + more);
    }

    /** After the last rows. */
    public Copy finished(int more) {
        return new Copy(true, "", false, rows + more);
    }
}
