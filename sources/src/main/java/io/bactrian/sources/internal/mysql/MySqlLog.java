package io.bactrian.sources.internal.mysql;

import io.bactrian.Change;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.sources.internal.capture.Log;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The pipeline's own reader of the binlog. Whenever it has come as far as a reading of the catalog, it holds its
 * definitions against that, so that a statement which it has misread, or which was never logged, does not go unnoticed.
 */
final class MySqlLog implements Log, BinlogTables.Entities {
    private static final Duration RENEWAL = Duration.ofSeconds(5);
    private static final Duration SOONEST = Duration.ofSeconds(1);
    private static final Duration LATEST = Duration.ofMinutes(1);

    /** The catalog's tables, a position that is no earlier than they are, and the count of statements read by then. */
    private record Reading(Map<String, MySqlCatalog.Entry> tables, BinlogPosition position, long statements) {}

    private final MySqlSql sql;
    private final MySqlCatalog catalog;
    private final Feed feed;
    private final Runnable altered;
    private final Binlog binlog;
    private final UnloggedCascades cascades;

    /** Each doubt costs a commit. One that an entity has already is renewed only now and then, for a verify under way. */
    private final Set<String> doubted = new HashSet<>();

    private final Map<String, String> renewals = new HashMap<>();
    private long renewedAt = System.nanoTime();

    private @Nullable Reading reading;
    private long readAt = System.nanoTime() - LATEST.toNanos();
    private long compared;

    /** {@code altered} hears that the catalog may have changed. */
    MySqlLog(MySqlConnector connector, MySqlSql sql, Feed feed, BinlogPosition from, Runnable altered) {
        this.sql = sql;
        this.catalog = new MySqlCatalog(sql, connector.options());
        this.feed = feed;
        this.altered = altered;
        this.cascades = new UnloggedCascades(sql, feed);
        this.binlog = new Binlog(connector, sql, new SchemaHistory(feed), from, this);
    }

    @Override
    public boolean poll(Listener listener) {
        long statements = binlog.statements();
        boolean alive = binlog.poll(listener);
        cascades.report(this::doubt);
        if (System.nanoTime() - renewedAt > RENEWAL.toNanos()) {
            renewDoubts();
        }
        if (binlog.statements() != statements) {
            altered.run();
        }
        Reading last = reading;
        if (last == null) {
            Duration wait = compared == binlog.statements() ? LATEST : SOONEST;
            if (System.nanoTime() - readAt >= wait.toNanos()) {
                sql.checkAlive();
                binlog.definitions().awaitCatalog();
                reading = new Reading(catalog.tables(), BinlogPosition.present(sql), binlog.statements());
                readAt = System.nanoTime();
            }
        } else if (!last.position.isAfter(binlog.position()) && binlog.compare(last.tables.values(), listener)) {
            compared = last.statements;
            reading = null;
        }
        return alive;
    }

    @Override
    public boolean isPipeline() {
        return true;
    }

    @Override
    public boolean follows(String entity) {
        SnapshotProgress copy = feed.copy(entity);
        return copy != null && (copy.done() || copy.reload() || !copy.cursor().isEmpty());
    }

    @Override
    public void reload(String entity, String reason) {
        if (follows(entity)) {
            feed.reload(entity, reason);
        }
    }

    @Override
    public void doubt(String entity, String reason) {
        if (!follows(entity)) {
            return;
        }
        if (doubted.add(entity)) {
            feed.doubt(entity, reason);
        } else {
            renewals.put(entity, reason);
        }
    }

    private void renewDoubts() {
        renewals.forEach(feed::doubt);
        doubted.retainAll(renewals.keySet());
        renewals.clear();
        renewedAt = System.nanoTime();
    }

    @Override
    public void undecodable(String entity, String reason) {
        if (follows(entity)) {
            feed.undecodable(entity, reason);
        }
    }

    @Override
    public boolean isHalfCopied(String entity) {
        SnapshotProgress copy = feed.copy(entity);
        return copy != null && !copy.cursor().isEmpty();
    }

    @Override
    public void altering(LoggedStatement statement, BinlogPosition position) {
        cascades.follow(statement, position, this::reload);
    }

    @Override
    public void mayCascade(String table, boolean delete, @Nullable Change change) {
        cascades.changed(table, delete, change);
    }

    @Override
    public void acknowledge(String position) {}

    @Override
    public void close() {
        try (binlog) {
            renewDoubts();
        }
    }
}
