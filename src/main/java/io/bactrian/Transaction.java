package io.bactrian;

/**
 * The source transaction that a change belongs to. Each batch of a snapshot counts as one.
 *
 * @param id the source's own identifier
 * @param position where it is in the source's log, for people to read
 * @param committedAt when the source committed it, in milliseconds since the epoch
 * @param snapshot whether its rows were read from a table rather than from the log
 */
public record Transaction(String id, String position, long committedAt, boolean snapshot) {}
