package io.bactrian.sources.internal.postgres;

import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.TableBehaviour;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.capture.Log;
import io.bactrian.sources.internal.capture.SecondReader;
import io.bactrian.sources.internal.capture.Snapshot;
import io.bactrian.sources.internal.capture.SourceDatabase;
import io.bactrian.sources.internal.capture.SourceTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/** A PostgreSQL source. A position is the log sequence number at which a transaction's commit record ends. */
final class PostgresDatabase implements SourceDatabase {
    /** More than a nudge and the server's own bookkeeping write, so that an idle server is left idle. */
    private static final long RETAINED_BYTES = 2048;

    private record Slot(boolean here, @Nullable String confirmed, boolean lost) {}

    private final PostgresConnector connector;
    private final PostgresConnection sql;
    private final Publication publication;
    private final PostgresCatalog catalog;

    PostgresDatabase(PostgresConnector connector) {
        this.connector = connector;
        this.sql = connector.open(false);
        this.publication = new Publication(sql, connector);
        this.catalog = new PostgresCatalog(sql, connector);
        sql.timeOutAfter(Duration.ofSeconds(60));
    }

    static long lsn(String position) {
        return LogSequenceNumber.valueOf(position).asLong();
    }

    @Override
    public List<Finding> findings() {
        List<Finding> findings = new ArrayList<>(PostgresSettings.findings(connector, sql));
        findings.addAll(publication.findings());
        catalog.tables().stream()
                .filter(PostgresTable::partitioned)
                .map(table -> table.shape().entity())
                .forEach(entity -> findings.add(Finding.info(
                                "The log does not list the rows that come or go when a partition of " + entity
                                        + " is attached, detached, dropped or truncated. After that, run bactrian verify --repair --delete.")
                        .about(entity)));
        return findings;
    }

    @Override
    public List<SourceTable> tables() {
        boolean ours = publication.isOurs();
        Set<Long> published = publication.tables().keySet();
        return catalog.tables().stream()
                .map(table -> table.assess(connector, published.contains(table.oid()), ours))
                .toList();
    }

    @Override
    public Map<String, TableBehaviour> behaviours() {
        return PostgresBehaviours.read(sql);
    }

    private Optional<Slot> slot() {
        return sql
                .query(
                        "select database is not distinct from current_database(), confirmed_flush_lsn, wal_status is not distinct from 'lost'"
                                + " from pg_replication_slots where slot_name = ?",
                        row -> new Slot(row.getBoolean(1), row.getString(2), row.getBoolean(3)),
                        connector.slot)
                .stream()
                .findFirst();
    }

    @Override
    public List<String> traces() {
        List<String> traces = new ArrayList<>();
        slot().filter(Slot::here)
                .ifPresent(slot -> traces.add("replication slot " + connector.slot + " on " + connector.place()));
        if (publication.exists() && publication.isOurs()) {
            traces.add("publication " + connector.publication + " on " + connector.place());
        }
        return traces;
    }

    @Override
    public void removeTraces() {
        if (sql.test(
                        "select active from pg_replication_slots where slot_name = ? and database = current_database()",
                        connector.slot)
                && !released(false)) {
            throw new ForbiddenException("The replication slot " + connector.slot
                    + " is in use, so the pipeline is running somewhere. Stop it first.");
        }
        dropSlot();
        publication.drop();
    }

    private void dropSlot() {
        sql.query(
                "select pg_drop_replication_slot(slot_name) from pg_replication_slots where slot_name = ? and database = current_database()",
                row -> true,
                connector.slot);
    }

    /** Waits a little for the slot to be free. With {@code force}, it ends the connection of a process that lost the lease. */
    private boolean released(boolean force) {
        for (int i = 0; i < 50; i++) {
            String holder = force ? "pg_terminate_backend(active_pid) is not null" : "true";
            if (!sql.test(
                    "select " + holder
                            + " from pg_replication_slots where slot_name = ? and database = current_database() and active",
                    connector.slot)) {
                return true;
            }
            sql.execute("select pg_sleep(0.1)");
        }
        return false;
    }

    @Override
    public void checkUnused() {
        slot().ifPresent(slot -> {
            throw new ConfigurationException(
                    slot.here
                            ? "The replication slot " + connector.slot + " exists on " + connector.place()
                                    + ", but the target has no state for this pipeline, so what it has"
                                    + " applied is unknown. Point the route to the target that has the state, give the route another id, or remove the pipeline (bactrian remove)."
                            : "The replication slot " + connector.slot + " belongs to another database of "
                                    + connector.place() + ". Give the route another id, or set slotName.");
        });
    }

    @Override
    public void publish(List<SourceTable> tables) {
        publication.set(tables);
    }

    @Override
    public Snapshot begin() {
        released(true);
        dropSlot();
        boolean failover = connector.options().config().getBoolean("slot.failover", false);
        return new PostgresSnapshot(
                connector,
                connector.slot + " LOGICAL pgoutput "
                        + (failover ? "(SNAPSHOT 'export', FAILOVER true)" : "EXPORT_SNAPSHOT"));
    }

    @Override
    public Snapshot snapshot() {
        return new PostgresSnapshot(
                connector,
                "bactrian_" + UUID.randomUUID().toString().replace("-", "")
                        + " TEMPORARY LOGICAL pgoutput EXPORT_SNAPSHOT");
    }

    @Override
    public boolean fills(Shape table, String column) {
        return sql.test(
                "select a.atthasmissing or a.atthasdef or a.attnotnull or t.typdefault is not null from pg_attribute a join pg_type t on t.oid = a.atttypid"
                        + " where a.attrelid in (select to_regclass(?) union select relid from pg_partition_tree(to_regclass(?))) and a.attname = ?",
                PostgresConnection.quote(table.schema()) + "." + PostgresConnection.quote(table.table()),
                PostgresConnection.quote(table.schema()) + "." + PostgresConnection.quote(table.table()),
                column);
    }

    @Override
    public Optional<String> gapAt(String position) {
        Slot slot = slot().filter(Slot::here).orElse(null);
        String subject = "The replication slot " + connector.slot + " on " + connector.place();
        if (slot == null) {
            return Optional.of(subject + " is gone.");
        } else if (slot.lost) {
            return Optional.of(subject + " has lost its log, which outgrew max_slot_wal_keep_size.");
        } else if (slot.confirmed != null && lsn(slot.confirmed) > lsn(position)) {
            return Optional.of(subject + " is at " + slot.confirmed + ", past the target's position " + position
                    + ". It was made anew or read by another client, or the target was restored from a backup.");
        } else if (lsn(present()) < lsn(position)) {
            return Optional.of(subject + " is on a server whose log ends before the target's position " + position
                    + ". The source was restored or replaced.");
        }
        return publication.exists()
                ? Optional.empty()
                : Optional.of("The publication " + connector.publication + " on " + connector.place() + " is gone.");
    }

    private String present() {
        return sql.value(
                "select case when pg_is_in_recovery() then pg_last_wal_replay_lsn() else pg_current_wal_insert_lsn() end");
    }

    @Override
    public Log log(String position, Feed feed) {
        released(true);
        return new PostgresLog(connector, catalog, position, feed);
    }

    /** A message changes no table, and is logged as a transaction. A standby takes none, and waits for its primary. */
    @Override
    public void nudge() {
        sql.execute(
                "select set_config('synchronous_commit', 'local', true), pg_logical_emit_message(true, 'bactrian', '') where not pg_is_in_recovery()");
    }

    @Override
    public boolean retainsAfter(String position) {
        return lsn(present()) - lsn(position) > RETAINED_BYTES;
    }

    @Override
    public OptionalLong retainedBytes() {
        return sql
                .query(
                        "select restart_lsn from pg_replication_slots where slot_name = ? and restart_lsn is not null",
                        row -> row.getString(1),
                        connector.slot)
                .stream()
                .mapToLong(start -> Math.max(0, lsn(present()) - lsn(start)))
                .findFirst();
    }

    @Override
    public long estimateRows(Shape table) {
        String name = PostgresConnection.quote(table.schema()) + "." + PostgresConnection.quote(table.table());
        return Long.parseLong(sql.value(
                "select coalesce(sum(greatest(reltuples, pg_stat_get_live_tuples(oid))::bigint), 0) from pg_class where relkind = 'r'"
                        + " and (oid = to_regclass(?) or oid in (select relid from pg_partition_tree(to_regclass(?))))",
                name,
                name));
    }

    @Override
    public Optional<SecondReader> trail() {
        return slot().filter(slot -> slot.here && !slot.lost && slot.confirmed != null && publication.exists())
                .map(slot -> new PostgresTrail(sql, connector, catalog.tables()));
    }

    @Override
    public void close() {
        sql.close();
    }
}
