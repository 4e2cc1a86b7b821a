package io.bactrian.spi;

/**
 * Encoded changes of one entity in one transaction. The two numbers order the whole backlog, and identify a record.
 *
 * @param payload at most {@link #MAX_PAYLOAD} bytes
 */
@SuppressWarnings("ArrayRecordComponent") // passed along once, never compared
public record BacklogRecord(long transaction, int part, String entity, byte[] payload) {
    public static final int MAX_PAYLOAD = 256 * 1024;
}
