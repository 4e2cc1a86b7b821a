package io.bactrian.sources.internal.postgres;

import io.bactrian.ConfigurationException;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.ArrayList;
import java.util.List;

/** What a PostgreSQL server and its user must be set to, and what the snapshot does there. */
final class PostgresSettings {
    static final int OLDEST = 13;

    private PostgresSettings() {}

    static List<Finding> terms(DebeziumOptions options) {
        List<Finding> terms = new ArrayList<>();
        terms.add(
                Finding.info(
                        "The snapshot is the one that PostgreSQL exports with a replication slot. It waits for the"
                                + " transactions that are open when it begins, blocks no write, and is consistent: no row comes twice."));
        terms.add(Finding.info(
                locksAll(options)
                        ? "snapshotLockingMode=shared: every captured table is locked ACCESS SHARE until the snapshot ends,"
                                + " which makes ALTER TABLE and TRUNCATE wait."
                        : "snapshotLockingMode=none: a table is locked ACCESS SHARE from when it is read until the snapshot ends,"
                                + " which makes ALTER TABLE and TRUNCATE wait. A schema change before that is unsafe for this snapshot:"
                                + " if it rewrites the table, the copy goes on from a newer one."));
        options.given("snapshot.isolation.mode")
                .ifPresent(
                        mode -> terms.add(
                                Finding.info(
                                        "snapshotIsolationMode=" + mode
                                                + " has no effect: the exported snapshot is read at repeatable read, which takes no row locks.")));
        return terms;
    }

    static boolean locksAll(DebeziumOptions options) {
        return options.config().getString("snapshot.locking.mode", "none").equalsIgnoreCase("shared");
    }

    static List<Finding> findings(PostgresConnector connector, PostgresConnection sql) {
        String place = connector.place();
        if (sql.version() < OLDEST) {
            return List.of(Finding.error(
                    place + " is of version " + sql.value("show server_version") + ". Bactrian needs 13 or later."));
        }
        List<Finding> findings = new ArrayList<>();
        String level = sql.value("show wal_level");
        if (!level.equals("logical")) {
            findings.add(Finding.error(place + " has wal_level=" + level
                    + ", so its log holds no rows. Run ALTER SYSTEM SET wal_level = logical, and restart the server."));
        }
        if (sql.value("show max_wal_senders").equals("0")) {
            findings.add(
                    Finding.error(place + " has max_wal_senders=0, so nobody can read its log. Run ALTER SYSTEM SET"
                            + " max_wal_senders = 10, and restart the server."));
        } else {
            try {
                connector.open(true).close();
            } catch (ConfigurationException e) {
                findings.add(Finding.error(String.valueOf(e.getMessage())));
            }
        }
        int slots = Integer.parseInt(sql.value(
                "select current_setting('max_replication_slots')::int - count(*) from pg_replication_slots where slot_name <> ?",
                connector.slot));
        if (slots < 1) {
            findings.add(Finding.error(
                    place + " has no free replication slot. Drop one that is unused, or raise max_replication_slots."));
        } else if (slots < 2) {
            findings.add(
                    Finding.warning(place + " has no replication slot to spare. A reload, a new table and verify each"
                            + " need one for a moment. Raise max_replication_slots."));
        }
        if (sql.value("show max_slot_wal_keep_size").equals("-1")) {
            findings.add(Finding.info(place + " keeps its log without limit for as long as the pipeline is not running."
                    + " To bound that, set max_slot_wal_keep_size."));
        }
        if (sql.value("show server_encoding").equals("SQL_ASCII")) {
            findings.add(Finding.warning(
                    place + " has the encoding SQL_ASCII, so it may hold text that is no UTF-8. Such a value"
                            + " stops its entity. Mend such values, or convert the database."));
        }
        if (sql.isStandby()) {
            findings.addAll(standby(connector, sql));
        }
        return findings;
    }

    private static List<Finding> standby(PostgresConnector connector, PostgresConnection sql) {
        String subject = connector.place() + " is a standby";
        if (sql.version() < 16) {
            return List.of(Finding.error(
                    subject + ", whose log can be decoded only from version 16 on. Point the route at its primary."));
        }
        List<Finding> findings = new ArrayList<>();
        if (sql.value("show hot_standby_feedback").equals("off")) {
            findings.add(
                    Finding.warning(
                            subject + " with hot_standby_feedback=off, so a vacuum on its primary can"
                                    + " invalidate the slot. Run ALTER SYSTEM SET hot_standby_feedback = on, and set primary_slot_name."));
        }
        if (connector.options().config().getBoolean("slot.failover", false)) {
            findings.add(Finding.error(subject + ", which cannot have a failover slot. Remove slotFailover."));
        }
        findings.add(Finding.info(subject + ", where a snapshot waits until the primary logs its running transactions."
                + " On an idle primary, SELECT pg_log_standby_snapshot() ends that wait."));
        return findings;
    }
}
