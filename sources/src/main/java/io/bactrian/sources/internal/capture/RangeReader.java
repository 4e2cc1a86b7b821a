package io.bactrian.sources.internal.capture;

/** One of several connections that show the same {@link Snapshot}. Its cursors are the snapshot's. */
public interface RangeReader {
    /** The cursor that lies some rows past another; empty if the table ends first, or cannot be read in ranges. */
    String skip(String entity, String cursor, int rows);

    /** As {@link Snapshot#read}, up to and with the row at {@code through}, unless that is empty. */
    KeyCursor.Rows read(String entity, String cursor, String through);
}
