package io.bactrian.sources.internal.mysql;

import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Revisions.Fate;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.sources.internal.capture.Alterations;
import io.bactrian.sources.internal.capture.Log;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The pipeline's own reader of the binlog. Whenever it has come as far as a reading of the catalog, it holds its
 * definitions against that, so that a statement which it has misread, or which was never logged, does not go unnoticed.
 */
final class MySqlLog implements Log, BinlogTables.Entities {
    private static final Duration SOONEST = Duration.ofSeconds(1);
    private static final Duration LATEST = Duration.ofMinutes(1);

    /** The catalog's tables, a position that is no earlier than they are, and the count of statements read by then. */
    private record Reading(Map<String, MySqlCatalog.Entry> tables, BinlogPosition position, long statements) {}

    private final MySqlSql sql;
    private final MySqlCatalog catalog;
    private final Feed feed;
    private final Runnable altered;
    private final Binlog binlog;
    private @Nullable Reading reading;
    private long readAt = System.nanoTime() - LATEST.toNanos();
    private long compared;

    /** {@code altered} hears that the catalog may have changed. */
    MySqlLog(MySqlConnector connector, MySqlSql sql, Feed feed, BinlogPosition from, Runnable altered) {
        this.sql = sql;
        this.catalog = new MySqlCatalog(sql, connector.options());
        this.feed = feed;
        this.altered = altered;
        this.binlog = new Binlog(connector, sql, new SchemaHistory(feed), from, this);
    }

    @Override
    public boolean poll(Listener listener) {
        long statements = binlog.statements();
        boolean alive = binlog.poll(listener);
        if (binlog.statements() != statements) {
            altered.run();
        }
        Reading last = reading;
        if (last == null || last.statements != binlog.statements()) {
            Duration wait = compared == binlog.statements() ? LATEST : SOONEST;
            reading = null;
            if (System.nanoTime() - readAt >= wait.toNanos()) {
                reading = new Reading(catalog.tables(), BinlogPosition.present(sql), binlog.statements());
                binlog.definitions().doubtUnknown(reading.tables.keySet());
                readAt = System.nanoTime();
            }
        } else if (!last.position.isAfter(binlog.position())) {
            binlog.definitions().compare(last.tables.values());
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
    public void doubt(String entity, String reason) {
        if (follows(entity)) {
            feed.reload(
                    entity,
                    reason
                            + " Rows that the source no longer has may stay in the target, until bactrian verify --repair --delete.");
        }
    }

    @Override
    public void filled(String entity, String column) {
        if (follows(entity) && feed.revisions().fate(entity, column) != Fate.LEFT_OUT) {
            feed.revisions().refill(entity, Alterations.filled(column));
        }
    }

    @Override
    public void acknowledge(String position) {}

    @Override
    public void close() {
        binlog.close();
    }
}
