package io.bactrian.catalog.jdbc;

/**
 * What setting a connection up found and did.
 *
 * @param restore undoes it, while the connection commits each statement
 * @param unicode whether text columns hold every character. If not, the state is stored in ASCII
 * @param maxStatementBytes the most that one statement may hold, with its values
 * @param working a query for another connection, which gives a row while the server works on a statement of this one;
 *     or empty
 * @param needsPing whether the server now ends this connection when it is silent for a minute
 * @param sever makes a read that waits on the network fail, where {@code Connection.abort} does not
 */
public record Tuning(
        Link.Action restore,
        boolean unicode,
        long maxStatementBytes,
        String working,
        boolean needsPing,
        Link.Action sever) {
    public static final Tuning NONE = restoredBy(() -> {});

    public static Tuning restoredBy(Link.Action restore) {
        return new Tuning(restore, false, 64L << 20, "", false, () -> {});
    }
}
