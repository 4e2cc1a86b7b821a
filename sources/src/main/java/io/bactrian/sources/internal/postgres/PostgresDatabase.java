package io.bactrian.sources.internal.postgres;

import static java.util.Objects.requireNonNull;

import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.internal.options.Spelling;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.TableBehaviour;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.capture.Log;
import io.bactrian.sources.internal.capture.SecondReader;
import io.bactrian.sources.internal.capture.Snapshot;
import io.bactrian.sources.internal.capture.SourceDatabase;
import io.bactrian.sources.internal.capture.SourceTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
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

    /** The tables whose definition or publication is not provably older than a slot. */
    private static final String CHANGED_SINCE_SLOT = """
            select c.oid from pg_class c join pg_publication p on p.pubname = ? join pg_replication_slots s on s.slot_name = ?
            where c.relkind in ('r', 'p') and exists (
                select from (select c.xmin union all select p.xmin
                             union all select xmin from pg_attribute where attrelid = c.oid
                             union all select xmin from pg_publication_rel where prpubid = p.oid and prrelid = c.oid) made(by)
                where age(made.by) between 0 and age(s.catalog_xmin))""";

    /** {@code invalidation} is the server's word for why it is lost, from version 17 on. */
    private record Slot(
            boolean here,
            @Nullable String confirmed,
            boolean lost,
            @Nullable String invalidation,
            String plugin) {}

    private final PostgresConnector connector;
    private final PostgresConnection sql;
    private final Publication publication;
    private final PostgresCatalog catalog;

    /** The tables that {@link #tables} found last, by the entities that it gave them for. */
    private final Map<String, PostgresTable> reported = new HashMap<>();

    private @Nullable Feed feed;
    private @Nullable PublicationGuard guard;
    private @Nullable PostgresSnapshot lastSnapshot;

    PostgresDatabase(PostgresConnector connector) {
        this.connector = connector;
        this.sql = connector.open(false);
        this.publication = new Publication(sql, connector);
        this.catalog = new PostgresCatalog(sql, connector);
        sql.timeOutAfter(PostgresConnection.ANSWER);
    }

    static long lsn(String position) {
        return LogSequenceNumber.valueOf(position).asLong();
    }

    /** As the server prints it. The driver's own method goes through a formatter, which is slow. */
    static String position(long lsn) {
        return (Long.toHexString(lsn >>> 32) + "/" + Long.toHexString(lsn & 0xFFFFFFFFL)).toUpperCase(Locale.ROOT);
    }

    @Override
    public List<Finding> findings() {
        List<Finding> findings = new ArrayList<>(PostgresSettings.findings(connector, sql));
        if (sql.version() < PostgresSettings.OLDEST) {
            return findings;
        }
        findings.addAll(publication.findings());
        for (PostgresTable table : catalog.read().byEntity().values()) {
            if (!table.membership().filter().isEmpty()) {
                findings.add(Finding.info("The publication selects the rows of " + table.entity() + " by "
                                + table.membership().filter() + ", and so does the snapshot.")
                        .about(table.entity()));
            }
            if (sql.version() >= 18 && table.parts().stream().anyMatch(PostgresTable.Part::wholeRows)) {
                findings.add(
                        Finding.info(table.entity() + " has REPLICA IDENTITY FULL. Add no virtual generated column to"
                                        + " it: PostgreSQL then refuses its updates and deletes until it leaves the publication,"
                                        + " which a running pipeline sees to. A STORED one is safe.")
                                .about(table.entity()));
            }
        }
        return findings;
    }

    @Override
    public void serve(Feed pipeline) {
        feed = pipeline;
        guard = new PublicationGuard(connector);
    }

    /** The catalog is ahead of the log. An entity keeps its name and shape until the log's reader has come to the change. */
    @Override
    public List<SourceTable> tables() {
        boolean managed = publication.isManaged();
        CatalogReading now = catalog.read();
        Feed pipeline = feed;
        Map<String, TableVersion> versions =
                pipeline != null && pipeline.position().contains("/") ? TableVersion.stored(pipeline) : Map.of();
        Map<Long, String> formerNames = new HashMap<>();
        versions.forEach((entity, version) ->
                version.renamed(entity, now, versions).ifPresent(table -> formerNames.put(table.oid(), entity)));
        reported.clear();
        List<SourceTable> tables = new ArrayList<>();
        for (PostgresTable table : now.byEntity().values()) {
            String entity = formerNames.getOrDefault(table.oid(), table.entity());
            Shape shape = pipeline != null && versions.containsKey(entity)
                    ? requireNonNull(pipeline.revisions().shape(entity))
                    : table.shape();
            reported.put(entity, table);
            tables.add(table.assess(shape, connector, managed, sql.version()));
        }
        return tables;
    }

    @Override
    public Map<String, TableBehaviour> behaviours() {
        return PostgresBehaviours.read(sql);
    }

    @Override
    public boolean hasOrphan(Shape child, Shape parent, List<String> value) {
        return PostgresBehaviours.hasOrphan(sql, child, parent, value);
    }

    private Optional<Slot> slot() {
        return sql
                .query(
                        "select database is not distinct from current_database(), confirmed_flush_lsn,"
                                + " wal_status is not distinct from 'lost' or to_jsonb(s) ->> 'conflicting' = 'true',"
                                + " to_jsonb(s) ->> 'invalidation_reason', coalesce(plugin, '') from pg_replication_slots s where slot_name = ?",
                        row -> new Slot(
                                row.getBoolean(1),
                                row.getString(2),
                                row.getBoolean(3),
                                row.getString(4),
                                row.getString(5)),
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
    public void checkStart(String start) {
        Spelling.choice("startPosition", start, List.of("slot"));
        String subject = "startPosition=slot takes over the replication slot " + connector.slot + ", which ";
        Slot slot = slot().filter(Slot::here)
                .orElseThrow(
                        () -> new ConfigurationException(
                                subject + "does not exist in " + connector.place()
                                        + ". Set slotName to the slot that the dump was made with, or remove startPosition to copy the tables."));
        String anew = " Make a new slot and a new dump, or remove startPosition to copy the tables.";
        if (!slot.plugin.equals("pgoutput")) {
            throw new ConfigurationException(subject + "has the plugin " + slot.plugin + " and not pgoutput." + anew);
        } else if (slot.lost || slot.confirmed == null) {
            throw new ConfigurationException(
                    subject.stripTrailing() + (slot.lost ? loss(slot) : " is still being created.") + anew);
        } else if (!publication.exists()) {
            throw new ConfigurationException(subject
                    + "has only the changes of a publication that is older than they are, and " + connector.publication
                    + " does not exist. Set publicationName to one that was created before the slot.");
        }
    }

    @Override
    public String startAt(String start, Feed pipeline) {
        checkStart(start);
        if (!released(false)) {
            throw new ConfigurationException(
                    "The replication slot " + connector.slot + " on " + connector.place()
                            + " is being read by another client. Stop that client, or set slotName to a slot of this pipeline's own.");
        }
        Set<Long> younger =
                Set.copyOf(sql.query(CHANGED_SINCE_SLOT, row -> row.getLong(1), connector.publication, connector.slot));
        reported.forEach((entity, table) -> {
            if (table.published() && table.parts().stream().anyMatch(part -> younger.contains(part.oid()))) {
                pipeline.doubt(
                        entity,
                        "Its table or the publication may have been altered after the slot was made, and the log does not"
                                + " tell how. Run verify.");
            }
        });
        return requireNonNull(slot().orElseThrow().confirmed);
    }

    @Override
    public void publish(List<SourceTable> tables) {
        Optional.ofNullable(guard).ifPresent(PublicationGuard::looked);
        publication.set(tables.stream()
                .map(table -> requireNonNull(reported.get(table.entity())))
                .toList());
    }

    @Override
    public Snapshot begin() {
        released(true);
        dropSlot();
        boolean failover = connector.options().config().getBoolean("slot.failover", false);
        return new PostgresSnapshot(
                connector,
                connector.slot + " LOGICAL pgoutput "
                        + (failover ? "(SNAPSHOT 'export', FAILOVER true)" : "EXPORT_SNAPSHOT"),
                true);
    }

    @Override
    public Snapshot snapshot() {
        lastSnapshot = new PostgresSnapshot(
                connector,
                "bactrian_" + UUID.randomUUID().toString().replace("-", "")
                        + " TEMPORARY LOGICAL pgoutput EXPORT_SNAPSHOT",
                false);
        return lastSnapshot;
    }

    @Override
    public boolean fills(Shape table, String column) {
        return Optional.ofNullable(reported.get(table.entity()))
                .flatMap(known -> known.attribute(column))
                .map(PostgresTable.Attribute::filled)
                .orElse(true);
    }

    @Override
    public Optional<String> gapAt(String position) {
        Slot slot = slot().filter(Slot::here).orElse(null);
        String subject = "The replication slot " + connector.slot + " on " + connector.place();
        if (slot == null) {
            return Optional.of(subject + " is gone.");
        } else if (slot.lost) {
            return Optional.of(subject + loss(slot));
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

    private String loss(Slot slot) {
        return switch (Objects.requireNonNullElse(slot.invalidation, sql.isStandby() ? "" : "wal_removed")) {
            case "wal_removed" -> " has lost its log, which outgrew max_slot_wal_keep_size.";
            case "rows_removed" ->
                " was invalidated by a vacuum on the primary (rows_removed). The standby needs hot_standby_feedback=on.";
            case "idle_timeout" ->
                " was invalidated, since it lay unused for longer than idle_replication_slot_timeout.";
            case "" ->
                " was invalidated: by a vacuum on the primary without hot_standby_feedback, or by max_slot_wal_keep_size.";
            default -> " was invalidated (" + slot.invalidation + ").";
        };
    }

    private String present() {
        return sql.value("select " + PostgresConnection.PRESENT);
    }

    /** While a snapshot is open, the log is read in order to reach it. */
    @Override
    public Log log(String position, Feed pipeline) {
        released(true);
        return new PostgresLog(
                connector, position, pipeline, lastSnapshot == null || lastSnapshot.isClosed() ? null : lastSnapshot);
    }

    @Override
    public void nudge() {
        sql.nudge();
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
                .map(slot -> new PostgresTrail(sql, connector, catalog.read()));
    }

    @Override
    public void close() {
        Optional.ofNullable(guard).ifPresent(PublicationGuard::close);
        sql.close();
    }
}
