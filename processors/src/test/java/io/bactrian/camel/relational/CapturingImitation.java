package io.bactrian.camel.relational;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.h2.api.Trigger;

/** An imitation with a log, and a capture program that copies it into change tables and can be held back. */
public abstract class CapturingImitation extends Imitation implements Origin {
    /** One row's change. Either image may be null. */
    protected record Logged(String table, Object[] before, Object[] after) {}

    private final List<Logged> statement = new ArrayList<>();
    private final List<Runnable> uncaptured = new ArrayList<>();
    private long sequence = 1000;
    private boolean lagging;
    private Runnable afterTheSnapshot = () -> {};

    /** H2 makes this by name. */
    public static final class Logger implements Trigger {
        private String table;

        @Override
        public void init(Connection connection, String schema, String trigger, String name, boolean before, int type) {
            table = name;
        }

        @Override
        public void fire(Connection connection, Object[] before, Object[] after) throws SQLException {
            ((CapturingImitation) of(connection)).statement.add(new Logged(table, before, after));
        }
    }

    protected CapturingImitation(String settings, String script) {
        super(settings, script);
    }

    /** Makes the change table of a table. */
    protected abstract void register(String table);

    /** Writes the rows of one statement to the change tables. */
    protected abstract void capture(List<Logged> rows, byte[] commit);

    /** Notes that the log has been read up to a commit. */
    protected abstract void captured(byte[] commit);

    /** Notes that the capture program has found nothing more. */
    protected abstract void idle();

    /** Whether a query asks how far the capture program has come. */
    protected abstract boolean asksForProgress(String sql);

    protected abstract String rewrite(String sql);

    @Override
    protected final String translate(String sql) {
        if (asksForProgress(sql)) {
            catchUp();
        }
        return rewrite(sql);
    }

    protected byte[] lsn(long number) {
        return ByteBuffer.allocate(16).putLong(8, number).array();
    }

    /** A number for a change of the commit that is being captured. */
    protected byte[] nextChange() {
        return lsn(++sequence);
    }

    @Override
    public synchronized void create(String table, String columns) {
        run("create table " + schema() + "." + table + " (" + columns + ")");
        enable(table);
    }

    synchronized void enable(String table) {
        run("create trigger " + schema() + ".log_" + table + " after insert, update, delete on " + schema() + "."
                + table + " for each row call '" + Logger.class.getName() + "'");
        register(fold(table));
        execute();
    }

    @Override
    public synchronized void execute(String... sql) {
        List<List<Logged>> statements = new ArrayList<>();
        inTransaction(() -> {
            for (String each : sql) {
                run(each);
                statements.add(List.copyOf(statement));
                statement.clear();
            }
        });
        uncaptured.add(() -> inTransaction(() -> {
            long commit =
                    sequence + 2 * statements.stream().mapToLong(List::size).sum() + 1;
            statements.forEach(rows -> capture(rows, lsn(commit)));
            sequence = commit;
            captured(lsn(commit));
        }));
        if (!lagging) {
            catchUp();
        }
    }

    /** Holds the capture program back until a snapshot has been read, and then does some more work before it goes on. */
    synchronized void lagUntilTheSnapshotEnds(Runnable then) {
        lagging = true;
        afterTheSnapshot = then;
    }

    private synchronized void catchUp() {
        if (lagging) {
            afterTheSnapshot.run();
            lagging = false;
        }
        uncaptured.forEach(Runnable::run);
        uncaptured.clear();
        idle();
    }

    protected void insert(String table, Object[] row, Object... own) {
        Object[] values = Stream.concat(Arrays.stream(own), Arrays.stream(row)).toArray();
        run(
                "insert into " + table + " values (" + String.join(", ", Collections.nCopies(values.length, "?")) + ")",
                values);
    }
}
