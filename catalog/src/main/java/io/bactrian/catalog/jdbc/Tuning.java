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
 * @param blockers a query for another connection, whose rows each name a session that this one waits for; or empty
 */
public record Tuning(
        Link.Action restore,
        boolean unicode,
        long maxStatementBytes,
        String working,
        boolean needsPing,
        Link.Action sever,
        String blockers) {
    public static final Tuning NONE = restoredBy(() -> {});

    public static final Tuning UNICODE = NONE.holding(true, NONE.maxStatementBytes());

    /** The part of a statement that one text of the state may take. */
    private static final int TEXTS_PER_STATEMENT = 32;

    /** For a product that does not tell who holds a lock. */
    public Tuning(
            Link.Action restore,
            boolean unicode,
            long maxStatementBytes,
            String working,
            boolean needsPing,
            Link.Action sever) {
        this(restore, unicode, maxStatementBytes, working, needsPing, sever, "");
    }

    /** The {@link #maxStatementBytes} of a product whose longest text has this many characters. */
    public static long forTextOf(int characters) {
        return (long) characters * TEXTS_PER_STATEMENT;
    }

    /** The most characters in a column of the state, such that any of its rows fits one statement. */
    public int maxText() {
        return (int) Math.min(maxStatementBytes / TEXTS_PER_STATEMENT, 8 << 20);
    }

    public Tuning holding(boolean everyCharacter, long statementBytes) {
        return new Tuning(restore, everyCharacter, statementBytes, working, needsPing, sever, blockers);
    }

    public static Tuning restoredBy(Link.Action restore) {
        return new Tuning(restore, false, 64L << 20, "", false, () -> {});
    }
}
