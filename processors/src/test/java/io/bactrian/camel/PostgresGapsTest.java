package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Server;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What changes a PostgreSQL table's rows without its log listing them. Each kind of change has a table of its own. */
class PostgresGapsTest extends PipelineTestSupport {
    private void plain(String... names) {
        for (String name : names) {
            source.execute(
                    "create table " + name + "(id int primary key, n int)",
                    "insert into " + name + " values (1, 1), (2, 2)");
        }
    }

    private void partitioned(String... names) {
        for (String name : names) {
            source.execute(
                    "create table " + name + "(id int primary key, n int) partition by list (id)",
                    "create table " + name + "_1 partition of " + name + " for values in (1)",
                    "create table " + name + "_2 partition of " + name + " for values in (2)",
                    "insert into " + name + " values (1, 1), (2, 2)");
        }
    }

    private void expectEqual(String... tables) {
        for (String table : tables) {
            expectSame("select * from " + table + " order by id");
            expectState(table, State.RUNNING);
        }
    }

    private List<String> reloaded() {
        return pipeline().notifications().stream()
                .filter(notification -> notification.title().endsWith("is reloaded"))
                .map(notification -> notification.entity())
                .toList();
    }

    @ParameterizedTest(name = "while it is down: {0}")
    @ValueSource(booleans = {false, true})
    void everyUnloggedChangeIsMended(boolean down) throws Exception {
        databases();
        plain("anew", "swapped", "converted", "reused", "returned", "unpublished", "volatile", "twice", "frozen");
        source.execute("alter table frozen add g int generated always as (n * 2) stored");
        partitioned("attached", "detached", "truncated", "dropped", "fleeting", "reattached");
        source.execute(
                "create type mood as enum ('sad', 'glad')",
                "create table labelled(id int primary key, mood mood, moods mood[])",
                "insert into labelled values (1, 'sad', '{sad,glad}')");
        start(FAIL, "tableExcludeList=public.work_.*");

        Runnable changes = () -> source.execute(
                "drop table anew; create table anew(id int primary key, n int); insert into anew values (2, 25), (3, 30)",
                "create table work_new(like swapped including all); insert into work_new values (2, 25), (3, 30)",
                "alter table swapped rename to work_old; alter table work_new rename to swapped",
                "insert into work_old values (9, 9)",
                "alter table converted alter n type int using n * 10",
                "alter table reused drop n; alter table reused add n int",
                "alter table twice add x int; update twice set x = 1; alter table twice drop x; alter table twice add x int",
                "alter table frozen alter g drop expression",
                "alter table returned rename to work_aside; delete from work_aside where id = 1; alter table work_aside rename to returned",
                "alter publication bactrian_" + id + " drop table unpublished; delete from unpublished where id = 1;"
                        + " alter publication bactrian_" + id + " add table unpublished",
                "alter table volatile add r float8 default random(); alter table volatile alter r drop default",
                "create table work_3(like attached including all); insert into work_3 values (3, 3);"
                        + " alter table attached attach partition work_3 for values in (3)",
                "alter table detached detach partition detached_1; drop table detached_1",
                "truncate truncated_1",
                "drop table dropped_2",
                "create table fleeting_3 partition of fleeting for values in (3); insert into fleeting values (3, 3); drop table fleeting_3",
                "alter table reattached detach partition reattached_1; update reattached_1 set n = 9;"
                        + " alter table reattached attach partition reattached_1 for values in (1)",
                "alter type mood rename value 'sad' to 'blue'");
        if (down) {
            restart(changes);
        } else {
            changes.run();
        }

        expectEqual("anew", "swapped", "converted", "reused", "returned", "unpublished", "volatile", "labelled");
        expectEqual("attached", "detached", "truncated", "dropped", "reattached", "twice", "frozen");
        said("Reload of public.fleeting finished");
        expectEqual("fleeting");
    }

    @Test
    void whatIsProvablyHarmlessReloadsNothing() {
        databases();
        plain("vacuumed", "indexed", "witness");
        partitioned("grown", "emptied");
        source.execute("create type mood as enum ('sad')", "create table labelled(id int primary key, mood mood)");
        start(FAIL);

        source.execute(
                "vacuum full vacuumed",
                "create index on indexed(n); alter table indexed alter n set statistics 10; analyze indexed",
                "create table grown_3 partition of grown for values in (3)",
                "insert into grown values (3, 3)",
                "create table grown_4(like grown including all); alter table grown attach partition grown_4 for values in (4)",
                "truncate emptied",
                "insert into emptied values (1, 5)",
                "alter type mood add value 'glad' before 'sad'",
                "insert into labelled values (1, 'glad')",
                "alter table witness alter n type int using n + 1");

        expectEqual("witness", "grown", "emptied", "labelled");
        assertThat(reloaded()).containsOnly("public.witness");
    }

    @Test
    void aTableMadeAnewIsATruncateWhichOnTruncateGoverns() {
        databases();
        plain("kept", "guarded");
        start("entity.public.kept.onTruncate=SKIP&entity.public.guarded.onTruncate=FAIL");

        for (String table : List.of("kept", "guarded")) {
            source.execute("drop table " + table + "; create table " + table + "(id int primary key, n int);"
                    + " insert into " + table + " values (3, 3)");
        }

        said("Reload of public.kept finished");
        expect("select id from kept order by id", "1", "2", "3");
        expectStop("guarded", "runcate");
        expect("select id from guarded order by id", "1", "2");
    }

    @Test
    void snapshotAndStreamSelectWhatThePublicationDoes() {
        databases();
        source = closing(Server.postgres18().newDatabase());
        plain("filtered", "listed", "parent");
        source.execute(
                "create table heir(primary key (id)) inherits (parent)",
                "insert into heir values (7, 7)",
                "create publication theirs for table filtered where (id > 1), listed (id), parent");
        start(FAIL, "publicationName=theirs");
        source.execute(
                "insert into filtered values (0, 0), (3, 3)",
                "insert into listed values (3, 3)",
                "insert into heir values (8, 8)",
                "update parent set n = 0");

        expect("select id from filtered order by id", "2", "3");
        expect("select * from listed order by id", "1", "2", "3");
        expect("select * from heir order by id", "7|0", "8|0");
        expect("select * from parent order by id", "1|0", "2|0");

        source.execute("alter publication theirs set table filtered where (id < 3), listed, parent");
        expect("select id from filtered order by id", "0", "1", "2");
        expectEqual("listed");

        source.execute("alter publication theirs set (publish = 'insert')", "delete from listed where id = 1");
        expectStop("listed", "leaves out some operations");
        source.execute("alter publication theirs set (publish = 'insert, update, delete, truncate')");
        resume("listed", null);
        expectEqual("listed");
    }

    @Test
    void aTableThatWasUnloggedUnderAPublicationOfAllIsMended() throws Exception {
        databases();
        plain("t");
        source.execute("create publication theirs for all tables");
        start(FAIL, "publicationName=theirs");

        restart(() ->
                source.execute("alter table t set unlogged", "delete from t where id = 1", "alter table t set logged"));

        expectEqual("t");
    }
}
