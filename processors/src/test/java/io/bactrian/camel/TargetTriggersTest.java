package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Product;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A trigger, a rule or an heir that came with the schema does not act a second time. */
class TargetTriggersTest extends ReactionsTestSupport {
    private static final String BUMP = "create function bump() returns trigger language plpgsql"
            + " as $$ begin new.n := new.n + 1; return new; end $$";

    private static String table(String name) {
        return "create table " + name + "(id int primary key, n int)";
    }

    private static String bump(String trigger, String table) {
        return "create trigger " + trigger + " before insert or update on " + table
                + " for each row execute function bump()";
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRANSACTIONAL", "BULK&applyThreads=3", "BATCH_OPTIMIZED"})
    void thoseThatTheSourceHasRestAndTheTargetsOwnRun(String mode) {
        databases(
                BUMP,
                table("shared"),
                table("own"),
                table("mixed"),
                table("ruled"),
                "create table trail(id int generated always as identity primary key, what int)",
                "create table parted(id int primary key, n int) partition by range (id)",
                "create table low partition of parted for values from (0) to (1000)",
                bump("counted", "shared"),
                bump("counted", "mixed"),
                bump("counted", "low"),
                "create rule logged as on insert to ruled do also insert into trail(what) values (new.id)");
        target.execute(
                bump("local", "own"),
                "create table seen(id int)",
                "create function see() returns trigger language plpgsql"
                        + " as $$ begin insert into seen values (new.id); return null; end $$",
                "create trigger local after insert on mixed for each row execute function see()",
                "alter table mixed enable always trigger local");
        String[] equal = {"shared", "mixed", "ruled", "parted"};
        for (String table : equal) {
            source.execute("insert into " + table + " select g, 0 from generate_series(1, 40) g");
        }
        start(FAIL + "&applyMode=" + mode);
        for (String table : equal) {
            source.execute(
                    "insert into " + table + " select g, 0 from generate_series(41, 80) g",
                    "update " + table + " set n = 5");
        }
        source.execute("insert into own values (1, 0)");

        expect("select * from own", "1|1");
        expectEqual("shared", "mixed", "ruled", "parted", "trail");
        expect("select count(*) from seen", "80");

        target.execute("set session_replication_role = replica", "update shared set n = 0");
        pipeline().reload(nameOf("shared"));
        expectEqual("shared");
    }

    @Test
    void oneThatAMigrationAddsRestsFromThenOnAndLeavesAWarning() throws Exception {
        databases(BUMP, table("t"));
        source.execute("insert into t values (1, 0)");
        start("");
        expectEqual("t");
        restart(() -> {
            target.execute(bump("counted", "t"));
            source.execute(bump("counted", "t"), "insert into t values (2, 0)");
        });

        expectEqual("t");
        eventually().untilAsserted(() -> assertThat(entity("t").warning()).contains("gained a trigger"));
    }

    @Test
    void theOptionOverridesTheNames() {
        databases(BUMP, table("fired"), table("silent"), bump("counted", "fired"));
        target.execute(bump("local", "silent"));
        start("entity.public.fired.targetTriggers=FIRE&entity.public.silent.targetTriggers=SUPPRESS");
        source.execute("insert into fired values (1, 0)", "insert into silent values (1, 0)");

        expect("select * from fired", "1|2");
        expect("select * from silent", "1|0");
    }

    @Test
    void bothKindsOnOneTableStopItBeforeItsFirstRow() {
        databases(BUMP, table("t"), bump("counted", "t"));
        target.execute(bump("local", "t"));
        source.execute("insert into t values (1, 0)");
        start("");

        expectStop("t", "counted", "local", "ENABLE ALWAYS", "targetTriggers");
        expect("select count(*) from t", "0");
        target.execute("drop trigger local on t");
        resume("t", null);
        expectEqual("t");
    }

    @Test
    void anOrdinaryUserIsToldWhatToGrant() {
        databases(BUMP, table("t"), table("other"), bump("counted", "t"));
        asOrdinaryUser();
        source.execute("insert into t values (1, 0)", "insert into other values (1, 0)");
        start("");

        expectStop("t", "counted", "GRANT SET ON PARAMETER session_replication_role", "targetTriggers");
        expect("select count(*) from t union all select count(*) from other", "0", "1");
        target.execute("alter table t disable trigger counted");
        resume("t", null);
        expectEqual("t");
    }

    @Test
    void anEntityThatRanBeforeTheRuleGetsAWarningInPlaceOfTheStop() throws Exception {
        databases(BUMP, table("t"));
        asOrdinaryUser();
        source.execute("insert into t values (1, 0)");
        start("");
        expectEqual("t");

        restart(() -> {
            target.execute(
                    "update bactrian_entities set details = replace(details, 'fact:triggers.strict', 'fact:unused')",
                    bump("counted", "t"));
            source.execute(bump("counted", "t"), "insert into t values (2, 0)");
        });

        expect("select n from t where id = 2", "2");
        assertThat(entity("t").state()).isEqualTo(State.RUNNING);
        eventually().untilAsserted(() -> assertThat(entity("t").warning()).contains("counted", "targetTriggers"));
    }

    @Test
    @ResourceLock(MySqlSourceTest.BINLOG)
    void mariaDbCannotSilenceOneSoItsEntityStops() {
        databases(
                Product.MARIADB,
                Product.MARIADB,
                table("t"),
                "create trigger counted before insert on t for each row set new.n = new.n + 1");
        source.execute("insert into t values (1, 0)");
        start("");

        expectStop("t", "counted", "targetTriggers=FIRE");
        expect("select count(*) from t", "0");
        target.execute("drop trigger counted");
        resume("t", null);
        expectEqual("t");
    }

    @Test
    void aParentsStatementsLeaveItsHeirsAlone() {
        databases(
                BUMP,
                table("trip"),
                "create table old(primary key (id)) inherits (trip)",
                table("stamped"),
                "create table stamped_old(primary key (id)) inherits (stamped)",
                bump("counted", "stamped"));
        source.execute(
                "insert into trip values (1, 1), (2, 2)",
                "insert into old values (2, 20), (7, 70)",
                "insert into stamped values (1, 1)",
                "insert into stamped_old values (1, 10)");
        start(FAIL);
        String[] all = {"only trip", "old", "only stamped", "stamped_old"};
        source.execute(
                "with moved as (delete from only trip where id = 1 returning *) insert into old select * from moved",
                "update only trip set n = 3",
                "update only stamped set n = 3");
        expectEqual(all);
        assertThat(differences()).isEmpty();

        source.execute("truncate only trip, only stamped", "insert into trip values (7, 7)");
        expectEqual(all);
    }

    @Test
    void heirsThatTheTargetsOwnTriggerFillsCountAsTheirParentsRows() {
        databases(table("t"));
        target.execute(
                "create table heir(primary key (id)) inherits (t)",
                "create function route() returns trigger language plpgsql"
                        + " as $$ begin insert into heir values (new.*); return null; end $$",
                "create trigger route before insert on t for each row execute function route()");
        start(FAIL);
        source.execute("insert into t values (1, 1), (2, 2)", "update t set n = 5", "delete from t where id = 1");

        expect("select * from heir", "2|5");
    }
}
