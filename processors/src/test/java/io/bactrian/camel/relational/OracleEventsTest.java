package io.bactrian.camel.relational;

import static io.bactrian.camel.relational.OracleEvents.boundary;
import static io.bactrian.camel.relational.OracleEvents.heartbeat;
import static io.debezium.pipeline.txmetadata.TransactionStatus.BEGIN;
import static io.debezium.pipeline.txmetadata.TransactionStatus.END;
import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.Change;
import io.bactrian.camel.PipelineTestSupport;
import io.bactrian.camel.internal.route.PipelineEnds;
import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.Limits;
import io.bactrian.internal.source.Phase;
import io.bactrian.sources.internal.capture.Capture;
import io.bactrian.sources.internal.capture.RouteSteps;
import io.bactrian.sources.internal.oracle.OracleSource;
import io.bactrian.testkit.Server;
import io.debezium.config.Configuration;
import io.debezium.connector.oracle.OracleConnectorConfig;
import io.debezium.connector.oracle.OracleDatabaseSchema;
import io.debezium.connector.oracle.OracleValueConverters;
import io.debezium.connector.oracle.Scn;
import io.debezium.connector.oracle.logminer.TransactionCommitConsumer;
import io.debezium.connector.oracle.logminer.events.DmlEvent;
import io.debezium.connector.oracle.logminer.events.EventType;
import io.debezium.connector.oracle.logminer.events.LobEraseEvent;
import io.debezium.connector.oracle.logminer.events.SelectLobLocatorEvent;
import io.debezium.connector.oracle.logminer.parser.LogMinerDmlEntryImpl;
import io.debezium.relational.TableId;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Oracle as a source, into PostgreSQL. No server runs, and no task: the test plays the task's records. */
class OracleEventsTest extends PipelineTestSupport {
    private static final Object UNSENT = OracleValueConverters.UNAVAILABLE_VALUE;
    private static final String VALUES =
            "|1234567890123456789012345678901234567.5|12300|1.50|9999-12-31 23:59:59|2025-03-30 02:30:00.123456|t|P1Y2M0DT0H0M0S|\\x00ff|NULL";
    private static final String QUERY =
            "select id, body, n, hundreds, price, d, ts, tz = '2025-01-01 10:00Z', span, bits, note from docs order by 1";

    /** A task that was started, and the records that it is to give. */
    private record Task(
            Map<String, String> properties,
            Map<String, Object> offset,
            List<byte[]> history,
            Consumer<byte[]> journal,
            BlockingQueue<SourceRecord> records) {
        void play(SourceRecord... more) {
            records.addAll(List.of(more));
        }
    }

    private final BlockingQueue<Task> tasks = new LinkedBlockingQueue<>();
    private OracleImitation oracle;
    private PipelineEnds wiring;
    private Pipeline pipeline;

    @BeforeEach
    void makeDatabases() {
        oracle = closing(new OracleImitation());
        target = closing(Server.postgres().newDatabase());
        context.getRegistry().bind("warehouse", DataSource.class, target.dataSource());
    }

    @Override
    protected Pipeline pipeline() {
        return pipeline;
    }

    private void run() {
        OracleSource played = new OracleSource(wiring.source().connector().options(), id) {
            @Override
            protected Records start(
                    Map<String, String> properties,
                    Map<String, Object> offset,
                    List<byte[]> history,
                    Consumer<byte[]> journal) {
                Task task = new Task(properties, offset, history, journal, new LinkedBlockingQueue<>());
                tasks.add(task);
                return new Records() {
                    @Override
                    public List<SourceRecord> poll() {
                        try {
                            SourceRecord record = task.records.poll(20, TimeUnit.MILLISECONDS);
                            return record == null ? List.of() : List.of(record);
                        } catch (InterruptedException e) {
                            Thread.currentThread().interrupt();
                            return List.of();
                        }
                    }

                    @Override
                    public void close() {}
                };
            }
        };
        RouteSteps none = new RouteSteps() {
            @Override
            public List<Change> pass(List<Change> changes) {
                return changes;
            }

            @Override
            public void check() {}
        };
        pipeline = new Pipeline(id, new Capture(played, none), wiring.target(), wiring.options(), Limits.DEFAULT);
        resources.push(pipeline::stop);
        pipeline.start();
    }

    private Task nextTask() {
        return eventually().alias("a task, at " + pipeline.status()).until(tasks::poll, task -> task != null);
    }

    private static Object[] row(int id, Object body, Object... added) {
        List<Object> row = new ArrayList<>(Arrays.asList(
                String.valueOf(id),
                body,
                "1234567890123456789012345678901234567.5",
                "12300",
                "1.5",
                "TO_DATE('9999-12-31 23:59:59', 'YYYY-MM-DD HH24:MI:SS')",
                "TO_TIMESTAMP('2025-03-30 02:30:00.123456')",
                "TO_TIMESTAMP_TZ('2025-01-01 12:00:00.000000 +02:00')",
                "TO_YMINTERVAL('+01-02')",
                "HEXTORAW('00ff')",
                null));
        row.addAll(List.of(added));
        return row.toArray();
    }

    private static Map<String, Object> offset(long restart, long commit) {
        return Map.of(
                "scn",
                "" + restart,
                "commit_scn",
                commit + ":1:aa",
                "snapshot_scn",
                "100",
                "transaction_id",
                "aa",
                "txId",
                "aa",
                "txSeq",
                1L);
    }

    private void describeDocs() {
        oracle.column("DOCS", "ID", "NUMBER", 9, 0);
        oracle.column("DOCS", "BODY", "VARCHAR2", 99, null);
        oracle.column("DOCS", "N", "NUMBER", null, null);
        oracle.column("DOCS", "HUNDREDS", "NUMBER", 5, -2);
        oracle.column("DOCS", "PRICE", "NUMBER", 5, 2);
        oracle.column("DOCS", "D", "DATE", null, null);
        oracle.column("DOCS", "TS", "TIMESTAMP(6)", null, 6);
        oracle.column("DOCS", "TZ", "TIMESTAMP(6) WITH TIME ZONE", null, 6);
        oracle.column("DOCS", "SPAN", "INTERVAL YEAR(2) TO MONTH", 2, 0);
        oracle.column("DOCS", "BITS", "RAW", 2, null);
        oracle.column("DOCS", "NOTE", "VARCHAR2", 9, null);
        oracle.logWholeRows("DOCS");
    }

    /** Plays a snapshot at which one transaction is open, and returns the table's events. */
    private OracleEvents snapshot() throws Exception {
        describeDocs();
        target.execute(
                "create table docs (id int primary key, body text, n numeric, hundreds int, price numeric(5, 2), d timestamp, ts timestamp,"
                        + " tz timestamptz, span text, bits bytea, note text)");
        Pipelines.of(context).keepDormant();
        route(oracle.uri(), route -> route.to(targetUri(FAIL)));
        wiring = Pipelines.of(context).wirings().get(0);
        run();
        Task snapshot = nextTask();
        assertThat(snapshot.properties)
                .containsEntry("internal.log.mining.transaction.snapshot.boundary.mode", "all")
                .containsEntry("lob.enabled", "false");
        OracleEvents docs = new OracleEvents(snapshot.properties);
        snapshot.journal.accept("history".getBytes(StandardCharsets.UTF_8));
        snapshot.play(
                docs.ddl(
                        "create table docs (id number(9) primary key, body varchar2(99), n number, hundreds number(5, -2), price number(5, 2), d date,"
                                + " ts timestamp, tz timestamp with time zone, span interval year to month, bits raw(2), note varchar2(9) default 'unset');",
                        Map.of(
                                "snapshot",
                                "INITIAL",
                                "scn",
                                "100",
                                "snapshot_scn",
                                "100",
                                "snapshot_pending_tx",
                                "bb:90")),
                docs.read(row(2, "two")),
                docs.read(row(1, "one")),
                heartbeat(Map.of("scn", "100", "snapshot_scn", "100")));
        expect(QUERY, "1|one" + VALUES, "2|two" + VALUES);
        return docs;
    }

    @Test
    void valuesKeyChangesAndSchemaChangesArriveInWholeTransactions() throws Exception {
        OracleEvents docs = snapshot();
        Task log = nextTask();
        log.play(
                boundary(BEGIN, offset(89, 100)),
                docs.insert("aa", row(3, "three")),
                heartbeat(offset(89, 101)),
                docs.update("aa", row(3, UNSENT), row(3, UNSENT)));
        log.records.addAll(docs.changeKey("aa", row(1, UNSENT), row(4, "one")));
        log.play(boundary(END, offset(89, 110)));
        expect(QUERY, "2|two" + VALUES, "3|three" + VALUES, "4|one" + VALUES);
        assertThat(target.rows("select distinct xmin::text from docs where id > 2"))
                .hasSize(1);

        // The process ends in the middle of a transaction, while the one from before the snapshot is still open.
        log.play(boundary(BEGIN, offset(89, 110)), docs.truncate("cc"), heartbeat(offset(89, 115)));
        eventually().until(log.records::isEmpty);
        pipeline.stop();
        run();
        log = nextTask();
        assertThat(log.offset)
                .isEqualTo(Map.of(
                        "scn", "89", "commit_scn", "110:1:aa", "snapshot_scn", "100", "snapshot_pending_tx", "bb:90"));
        assertThat(log.history).singleElement().isEqualTo("history".getBytes(StandardCharsets.UTF_8));
        expect("select count(*) from docs", "3");
        log.play(boundary(BEGIN, offset(89, 110)), docs.truncate("cc"), boundary(END, offset(89, 120)));
        oracle.column("DOCS", "ADDED", "VARCHAR2", 5, null);
        log.play(
                docs.ddl("alter table docs add added varchar2(5);", offset(125, 120)),
                boundary(BEGIN, offset(125, 120)),
                docs.insert("dd", row(1, "again", "new")),
                boundary(END, offset(125, 130)));
        expect(
                "select * from docs",
                "1|again"
                        + VALUES.replace(
                                "|t|",
                                "|"
                                        + target.rows("select timestamptz '2025-01-01 10:00Z'")
                                                .get(0) + "|")
                        + "|new");
        assertThat(target.rows("select checkpoint from bactrian_pipelines").get(0))
                .contains("scn=125")
                .doesNotContain("pending");
        log.play(docs.ddl("alter table docs drop partition p1;", offset(135, 130)));
        assertThat(nextTask().properties).containsEntry("snapshot.mode", "initial_only");

        pipeline.stop();
        oracle.run("delete from v$archived_log");
        run();
        expectPhase(Phase.FAILED);
        assertThat(pipeline.status().error()).contains("begin at SCN 500", "Archived logs");
    }

    @Test
    void aReloadWaitsForTheLogToReachItsSnapshotAndKeepsTheLogsOwnPosition() throws Exception {
        OracleEvents docs = snapshot();
        nextTask().play(heartbeat(offset(89, 105)));
        expectPhase(Phase.STREAMING);
        target.execute("update docs set body = 'drift'");
        pipeline.reload("SHOP.DOCS");
        nextTask().play(docs.read(row(2, "two")), heartbeat(Map.of("scn", "200", "snapshot_scn", "200")));
        List<SourceRecord> later = List.of(
                boundary(BEGIN, offset(89, 200)),
                docs.update("cc", row(2, "two"), row(2, "later")),
                boundary(END, offset(89, 201)));
        Task catchUp = nextTask();
        catchUp.play(
                boundary(BEGIN, offset(89, 105)), docs.delete("aa", row(1, UNSENT)), boundary(END, offset(89, 200)));
        catchUp.records.addAll(later);
        Task log = nextTask();
        expect("select id, body from docs", "2|two");
        assertThat(log.offset).containsEntry("scn", "89").containsEntry("commit_scn", "200:1:aa");
        log.records.addAll(later);
        expect("select id, body from docs", "2|later");
    }

    @Test
    void lobsAreReadAsOfTheirCommitAndWhatWasRolledBackIsTakenBack() throws Exception {
        oracle.column("PAGES", "ID", "NUMBER", 9, 0);
        oracle.column("PAGES", "SIZE", "BINARY_DOUBLE", null, null);
        oracle.column("PAGES", "BODY", "CLOB", null, null);
        oracle.logWholeRows("PAGES");
        oracle.run("create table shop.pages (scn int, id int, size double, body varchar)");
        oracle.run(
                "insert into shop.pages values (110, 1, 1, 'head tail'), (110, 2, 2, 'whole'), (120, 2, 2, 'whole')");
        target.execute("create table pages (id int primary key, size float, body text)");
        Pipelines.of(context).keepDormant();
        route(oracle.uri(), route -> route.to(targetUri("")));
        wiring = Pipelines.of(context).wirings().get(0);
        run();
        Task snapshot = nextTask();
        assertThat(snapshot.properties).containsEntry("lob.enabled", "true");
        OracleEvents pages = new OracleEvents(snapshot.properties);
        snapshot.play(
                pages.ddl(
                        "create table pages (id number(9) primary key, \"SIZE\" binary_double, body clob);",
                        Map.of("scn", "100")),
                pages.read(new Object[] {"1", "1", "head"}),
                pages.read(new Object[] {"9", "9", "EMPTY_CLOB()"}),
                heartbeat(Map.of("scn", "100", "snapshot_scn", "100")));
        expect("select * from pages order by 1", "1|1|head", "9|9|");
        expectEventsUnmerged(pages.schema(snapshot.properties), snapshot.properties);

        Task log = nextTask();
        pages.commitScn = "110";
        Object[] located = {"2", "2", UNSENT};
        log.play(
                boundary(BEGIN, offset(100, 100)),
                pages.update("aa", new Object[] {"1", "1", UNSENT}, new Object[] {"1", "1", "     tail"}),
                pages.insert("aa", new Object[] {"2", "2", "EMPTY_CLOB()"}),
                pages.update("aa", located, located),
                pages.insert("aa", new Object[] {"3", "3", "gone soon"}),
                pages.delete("aa", new Object[] {"3", "3", UNSENT}),
                boundary(END, offset(100, 110)));
        expect("select * from pages order by 1", "1|1|head tail", "2|2|whole", "9|9|");
        assertThat(pipeline.entity("SHOP.PAGES").warning()).isNull();

        // A duplicate that failed, and an insert before a rollback to a savepoint.
        pages.commitScn = "120";
        log.play(
                boundary(BEGIN, offset(110, 110)),
                pages.insert("bb", new Object[] {"2", "5", "duplicate"}),
                pages.insert("bb", new Object[] {"4", "4", "rolled back"}),
                pages.delete("bb", new Object[] {"9", "9", UNSENT}),
                boundary(END, offset(110, 120)));
        expect("select * from pages order by 1", "1|1|head tail", "2|2|whole");
        assertThat(pipeline.entity("SHOP.PAGES").warning()).contains("rolled back");

        log.play(
                boundary(BEGIN, offset(120, 120)),
                pages.insert("cc", new Object[] {"5", "no number", "text"}),
                boundary(END, offset(120, 130)));
        eventually()
                .untilAsserted(() -> assertThat(pipeline.entity("SHOP.PAGES").error())
                        .contains("row {ID=5} of SHOP.PAGES", "column SIZE", "cannot convert"));
    }

    /** Left to itself, Debezium's consumer would hold the insert back, and drop it at the erase. */
    private static void expectEventsUnmerged(OracleDatabaseSchema schema, Map<String, String> properties)
            throws InterruptedException {
        TableId table = schema.tableIds().iterator().next();
        List<EventType> passed = new ArrayList<>();
        TransactionCommitConsumer consumer = new TransactionCommitConsumer(
                (event, index, count) -> passed.add(event.getEventType()),
                new OracleConnectorConfig(Configuration.from(properties)),
                schema);
        Object[] row = {"1", "1", "EMPTY_CLOB()"};
        consumer.accept(new DmlEvent(
                EventType.INSERT, Scn.ONE, table, "A", "1", Instant.EPOCH, LogMinerDmlEntryImpl.forInsert(row)));
        consumer.accept(new SelectLobLocatorEvent(
                EventType.SELECT_LOB_LOCATOR,
                Scn.ONE,
                table,
                "A",
                "2",
                Instant.EPOCH,
                LogMinerDmlEntryImpl.forLobLocator(row.clone()),
                "BODY",
                false));
        consumer.accept(new LobEraseEvent(EventType.LOB_ERASE, Scn.ONE, table, "A", "3", Instant.EPOCH));
        assertThat(passed).containsExactly(EventType.INSERT, EventType.SELECT_LOB_LOCATOR);
    }

    @Test
    void settingsPrivilegesAndTablesAreNamedWithTheirRemedies() {
        describeDocs();
        assertThat(findings(""))
                .doesNotContain("ERROR")
                .contains(
                        "flashback queries",
                        "snapshotLockingMode=shared",
                        "TZ of SHOP.DOCS arrives as a point in time");
        oracle.column("DOCS", "OLD", "LONG", null, null);
        oracle.column("PAGES", "ID", "NUMBER", 9, 0);
        oracle.column("PAGES", "BODY", "CLOB", null, null);
        oracle.column("PAGES", "FORM", "XMLTYPE", null, null);
        oracle.column("LINES", "BODY", "CLOB", null, null);
        oracle.logWholeRows("PAGES");
        oracle.logWholeRows("LINES");
        assertThat(findings(""))
                .contains(
                        "ERROR SHOP.LINES has the LOB column BODY and no key",
                        "ERROR SHOP.PAGES has the column FORM",
                        "xmlparserv2");
        oracle.column("PLAIN", "ID", "NUMBER", 9, 0);
        oracle.column("BACTRIAN_PIPELINES", "ID", "NUMBER", 9, 0);
        oracle.run("update v$database set log_mode = 'NOARCHIVELOG', supplemental_log_data_min = 'NO'");
        oracle.run("delete from session_privs where privilege in ('LOGMINING', 'FLASHBACK ANY TABLE')");
        assertThat(findings("&snapshotLockingMode=none&lobEnabled=false"))
                .contains(
                        "schema change during the snapshot is unsafe",
                        "ALTER DATABASE ARCHIVELOG",
                        "ALTER DATABASE ADD SUPPLEMENTAL LOG DATA.")
                .contains(
                        "GRANT LOGMINING TO cdc",
                        "GRANT FLASHBACK ANY TABLE TO cdc",
                        "ALTER TABLE \"SHOP\".\"PLAIN\" ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS")
                .contains("does not read the type LONG", "BODY of SHOP.PAGES is not carried: lobEnabled")
                .doesNotContain("BACTRIAN_PIPELINES");
        assertThat(refusal(() -> findings("&logMiningTransactionRetentionMs=60000")))
                .contains("drop a long transaction");
        assertThat(Findings.of(context, oracle.uri().replace("p&ss", "s3cret")))
                .anyMatch(finding -> finding.matches("ERROR .*ORA-01017.*Check databaseUser.*"));
    }

    private String findings(String options) {
        return String.join("\n", Findings.of(context, oracle.uri() + options));
    }
}
