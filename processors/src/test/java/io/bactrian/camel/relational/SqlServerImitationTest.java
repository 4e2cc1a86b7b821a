package io.bactrian.camel.relational;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.Operation;
import io.bactrian.internal.source.Phase;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Debezium's SQL Server connector, on an imitation of the server. */
class SqlServerImitationTest extends ChangeTablesContract<SqlServerImitation> {
    @Override
    protected SqlServerImitation open() {
        return new SqlServerImitation();
    }

    @Test
    void valuesAtTheirLimitsArriveInBothPhasesInACreatedTable() {
        origin.create(
                "kinds",
                "id bigint primary key, flag boolean, amount numeric(38, 10), r real, f double precision, code char(3), words varchar(9),"
                        + " bytes varbinary(4), d date, t time(6), ts timestamp(6)");
        String row =
                ", true, -1234567890123456789012345678.0123456789, 0.1, 1e308, 'a', 'é🐫', 0x00ff, '1900-01-01', '23:59:59.999999', '9999-12-31 23:59:59.999999')";
        origin.execute("insert into dbo.kinds values (1" + row);
        start(FAIL);
        origin.execute("insert into dbo.kinds values (2" + row, "insert into dbo.kinds (id) values (3)");
        String values =
                "|t|-1234567890123456789012345678.0123456789|0.1|1e+308|a  |é🐫|\\x00ff|1900-01-01|23:59:59.999999|9999-12-31 23:59:59.999999";
        expect("select * from kinds order by 1", "1" + values, "2" + values, "3" + "|NULL".repeat(10));
    }

    @Test
    void aCaptureMadeAnewIsAReloadAndRemovedChangesAreANamedFailure() throws Exception {
        String t = table("t");
        insert(t, 1);
        start(FAIL);
        restart(() -> {
            origin.disable("t");
            origin.run("alter table dbo.t add note varchar(9) default 'old'");
            origin.execute("insert into dbo.t values (2, 'unseen', 'new')");
            origin.enable("t");
        });
        expect("select * from t order by 1", "1|v1|old", "2|unseen|new");

        // Commits of other tables move the position, so that the clean-up does not overtake an idle pipeline.
        String before = target.rows("select checkpoint from bactrian_pipelines").get(0);
        expectPhase(Phase.STREAMING);
        origin.execute();
        origin.execute();
        String newest = origin.column("select rawtohex(max(start_lsn)) from cdc.lsn_time_mapping")
                .get(0)
                .substring(16);
        assertThat(before).doesNotContain(":" + newest);
        expect("select strpos(checkpoint, ':" + newest + "') > 0 from bactrian_pipelines", "t");
        restart(origin::cleanUp);
        origin.execute("delete from dbo.t where id = 1");
        expect("select id from t", "2");

        restart(() -> {
            origin.execute("delete from dbo.t");
            origin.execute();
            origin.cleanUp();
        });
        expectPhase(Phase.FAILED);
        assertThat(pipeline().status().error()).contains("clean-up job", "bactrian remove");
    }

    @Test
    void eachIsolationModeSaysWhatItLocksAndPromises() {
        table("t");
        Map.of(
                        "read_uncommitted",
                        "WARNING .*takes no locks, and promises no consistency.*",
                        "read_committed",
                        "INFO .*shared locks on a batch of rows at a time. A new row can come twice.*",
                        "repeatable_read",
                        "INFO .*shared locks on all rows.*This is the default. A new row can come twice.*",
                        "SNAPSHOT",
                        "INFO .*takes no locks, and is consistent.*",
                        "exclusive",
                        "INFO .*locks all tables.*It is consistent.")
                .forEach((mode, words) -> assertThat(
                                findings("snapshotIsolationMode=" + mode).get(0))
                        .matches(words));
        assertThat(findings(""))
                .anyMatch(finding -> finding.contains("=repeatable_read"))
                .noneMatch(finding -> finding.startsWith("ERROR"));
        assertThat(findings("snapshotIsolationMode=read_committed"))
                .anyMatch(finding -> finding.contains("schema change during the snapshot is unsafe"));

        assertThat(findings("snapshotIsolationMode=snapshot"))
                .anyMatch(finding ->
                        finding.matches("ERROR .*ALTER DATABASE \\[SHOP\\d+] SET ALLOW_SNAPSHOT_ISOLATION ON."));
        origin.run("update sys.databases set snapshot_isolation_state = 1");
        assertThat(findings("snapshotIsolationMode=snapshot")).noneMatch(finding -> finding.startsWith("ERROR"));
        assertThat(refusal(() -> findings("snapshotIsolationMode=snapshoot"))).contains("snapshotIsolationMode");
    }

    @Test
    void whatIsNotCapturedIsNamedWithItsRemedy() {
        origin.create("odd", "id int primary key, twice int as id * 2, shape geometry");
        origin.create("grown", "id int primary key");
        origin.run("alter table dbo.grown add later int");
        origin.run("create table dbo.plain (id int primary key)");
        origin.create("secret", "id int primary key");
        assertThat(String.join("\n", findings("")))
                .contains(
                        "ERROR dbo.odd has the column shape, which cannot be carried",
                        "add dbo.odd.shape to columnExcludeList",
                        "ERROR dbo.grown has the column later, which cannot be carried: the table's capture instance lacks it")
                .contains(
                        "ERROR dbo.plain has no change data capture",
                        "@source_name = N'plain'",
                        "GRANT SELECT ON [dbo].[secret] TO [cdc]",
                        "-Duser.timezone=UTC");
        assertThat(findings("tableIncludeList=dbo.odd&columnExcludeList=dbo.odd.shape"))
                .anyMatch(finding -> finding.startsWith("WARNING The column twice of dbo.odd is not carried"))
                .noneMatch(finding -> finding.startsWith("ERROR"));
        assertThat(refusal(() -> findings("streamingFetchSize=100"))).contains("streamingFetchSize must be 0");
        assertThat(findings("tableIncludeList=dbo.odd&columnExcludeList=dbo.odd.id,dbo.odd.shape"))
                .anyMatch(finding -> finding.startsWith("ERROR dbo.odd has the key column id"));
        origin.run("update sys.databases set is_cdc_enabled = 0");
        assertThat(findings("")).anyMatch(finding -> finding.matches("ERROR .*sys.sp_cdc_enable_db.*"));
        assertThat(refusal(() -> Findings.of(context, origin.uri().replace("databaseNames=", "databaseNames=other,"))))
                .contains("one database");
    }

    @Test
    void whatCannotBeCarriedStopsOnlyItsEntityAndASwitchRaisesAWarning() throws Exception {
        origin.create("docs", "id int primary key, n int, body varchar(9999) not null");
        origin.create("lines", "tag int, n int, body varchar(9999)");
        origin.create("days", "id int primary key, d date");
        origin.create("old", "id int primary key, d date");
        origin.execute(
                "insert into dbo.docs values (1, 1, 'text')",
                "insert into dbo.lines values (0, 1, 'a'), (0, 1, 'b')",
                "insert into dbo.old values (8, '1582-10-20')");
        startWatching(FAIL, "");
        expectStop("old", "row {id=8} of dbo.old", "column d", "October 1582");

        origin.execute(
                "update dbo.lines set n = 2 where body = 'b'",
                "insert into dbo.days values (7, '1582-10-20')",
                "update dbo.docs set n = 2");
        expect("select * from docs", "1|2|text");
        assertThat(seen)
                .filteredOn(change -> change.operation() == Operation.UPDATE)
                .singleElement()
                .satisfies(change -> assertThat(change.before()).containsOnlyKeys("id", "n"));
        expectStop("lines", "it has no key", "column body");
        expectStop("days", "row {id=7} of dbo.days", "column d");
        expect("select n, body from lines order by 2", "1|a", "1|b");
        assertThat(entity("docs").warning()).isNull();

        restart(() -> origin.run("insert into sys.switched values (ora_hash('docs', 99999999))"));
        eventually().untilAsserted(() -> assertThat(entity("docs").warning()).contains("switched"));
    }
}
