package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.internal.apply.Rules;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Product;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Values, keys and order, from PostgreSQL. Where it matters, rows go through the snapshot and through the stream. */
class RowsTest extends PipelineTestSupport {
    @Test
    void valuesThatDebeziumWouldChangeArriveUnchangedInBothPhases() {
        databases();
        source.execute(
                "create table v(id int primary key, x numeric, xs int[], u uuid, j jsonb, b bytea, at timestamptz, wall timestamp, d date, t time, tz timetz,"
                        + " i interval, bits varbit, f float8, cap int default 40, s text default 'x')");
        IntFunction<String> rows = first -> """
                insert into v values
                (%1$d, 98765432109876543210.000000000000000000017, '{{1,NULL},{3,4}}', '00000000-0000-4000-8000-000000000001', 'null', '\\x00ff', '2025-10-26 00:30:00.000001+00',
                 '2025-03-30 02:30', '1582-10-10', '24:00', '10:00+05:30', '1 mon -2 days 0.000001 s', '00101', 0.1, null, e'tab\\t''q'' \\\\ \\\\N é 🐫\\n'),
                (%1$d + 1, 'NaN', '{}', null, null, '', '1800-01-01 00:00+00', '0044-03-15 12:00 BC', 'infinity', '00:00:00.5', null, null, '', '-Infinity', 1, null),
                (%1$d + 2, '-Infinity', null, null, null, null, '-infinity', '12345-01-01 00:00', '0001-01-01 BC', null, null, null, null, 'NaN', 1, '')""".formatted(first);
        source.execute(rows.apply(1));
        start(FAIL);
        source.execute(rows.apply(4));
        expectSame("select v::text from v order by id");
    }

    @Test
    void largeValuesSurviveAnUpdateAndAKeyChange() {
        databases(
                "create table memo(id int primary key, hits int, t text, j jsonb, b bytea)",
                "alter table memo alter t set storage external, alter j set storage external, alter b set storage external");
        start("");
        source.execute(
                "insert into memo values (1, 0, repeat('t', 9000), to_jsonb(repeat('j', 9000)), repeat('b', 9000)::bytea)",
                "update memo set hits = 1",
                "update memo set id = 2");
        expectSame("select id, hits, md5(t), md5(j::text), md5(b) from memo");
        target.execute("delete from memo");
        source.execute("update memo set hits = 2");
        expectStop("memo", "{id=2}", "did not send t, j, b");
    }

    @ParameterizedTest
    @EnumSource
    void orderHoldsForUniqueValuesForeignKeysTwinsAndTruncates(Product product) {
        databases(
                product,
                "create table berth(id int primary key, spot varchar(9) unique)",
                "create table z_fleet(id int primary key)",
                "create table a_boat(id int primary key, fleet int, foreign key (fleet) references z_fleet(id))",
                "create table tally(n int, note varchar(9))");
        source.execute(
                "alter table tally replica identity full",
                "insert into z_fleet values (1)",
                "insert into a_boat values (1, 1)");
        start(FAIL);
        source.execute(
                "insert into berth values (1, 'N'), (2, 'S')",
                "update berth set spot = 'x' where id = 1; update berth set spot = 'N' where id = 2; update berth set spot = 'S' where id = 1",
                "insert into z_fleet values (2); insert into a_boat values (2, 2); delete from a_boat where id = 2; delete from z_fleet where id = 2",
                "truncate z_fleet, a_boat; insert into z_fleet values (3); insert into a_boat values (1, 3)",
                "insert into tally values (7, null), (7, null), (7, null)",
                "delete from tally where ctid = (select min(ctid) from tally)",
                "update tally set note = 'one' where ctid = (select min(ctid) from tally)");
        expectSame(
                "select * from tally order by coalesce(note, '')",
                "select * from berth order by id",
                "select * from a_boat",
                "select * from z_fleet");
    }

    @ParameterizedTest
    @EnumSource
    void createdTablesEnforceTheKeyAndTellCaseApart(Product product) {
        databases(product);
        source.execute(
                "create table tag(name text primary key, price numeric(12, 2))",
                "insert into tag values ('oak', 1.5)",
                "create table bare(id int primary key)");
        start(FAIL);
        expect("select count(*) from bare", "0");
        source.execute("insert into tag values ('OAK', 2), ('🐫', 3)");
        expect("select * from tag order by price", "oak|1.50", "OAK|2.00", "🐫|3.00");
        assertThatThrownBy(() -> target.execute("insert into tag values ('oak', 9)"))
                .hasMessageContaining("uplicate");
    }

    @Test
    void aKeyOtherThanTheSourcesNeedsItsOldValueToInsert() {
        databases();
        source.execute("create table t(id int primary key, mail text, v int)");
        start("keyColumns=mail");
        source.execute("insert into t values (1, 'a', 0)", "update t set v = 1", "update t set mail = 'b'");
        expectStop("t", "{mail=b}", "REPLICA IDENTITY FULL");
        target.execute("update t set mail = 'b'");
        source.execute("alter table t replica identity full", "update t set mail = 'c'");
        resume("t", null);
        expectSame("select * from t");
    }

    @Test
    void aTableWithoutTransactionsStopsItsEntityAlone() {
        databases(Product.MARIADB, "create table t(id int primary key)", "create table u(id int primary key)");
        target.execute("alter table t engine = MyISAM");
        start("");
        source.execute("insert into t values (1); insert into u values (1)");
        expectStop("t", "no transactions");
        expectSame("select * from u");
        target.execute("alter table t engine = InnoDB");
        resume("t", null);
        expectSame("select * from t");
    }

    @Test
    void aTableThatVanishedIsNotReplacedByAnEmptyOne() {
        databases("create table t(id int primary key)");
        start("");
        target.execute("drop table t");
        source.execute("insert into t values (1)");
        expectStop("t", "no longer exists");
        target.execute("create table t(id int primary key)");
        resume("t", null);
        expectSame("select * from t");
    }

    @Test
    void awkwardNamesIdentitiesAndPartitionsWork() {
        databases(
                "create table \"Group\"(\"rowId\" int generated always as identity primary key, \"select\" text, \"unit cost\" int, twice int generated always as (\"unit cost\" * 2) stored)",
                "create table \"größe\"(\"clé\" int primary key, \"名\" text)",
                "create table pair(a int, b int, primary key (a, b))",
                "create table parts(id int primary key, v text) partition by range (id)",
                "create table low partition of parts for values from (0) to (10)",
                "create table high partition of parts for values from (10) to (20)");
        source.execute("insert into parts values (1, 'a'), (11, 'b')", "insert into \"größe\" values (1, 'a')");
        start(FAIL, "tableIncludeList=public.Group,public.größe,public.pa.+");
        source.execute(
                "insert into \"Group\"(\"select\", \"unit cost\") values ('a', 1), ('b', 2)",
                "update \"Group\" set \"select\" = 'c' where \"rowId\" = 2",
                "insert into \"größe\" values (2, 'ü')",
                "update \"größe\" set \"clé\" = 3 where \"clé\" = 1",
                "insert into pair values (1, 1), (1, 2)",
                "update pair set b = b",
                "update pair set a = 2 where b = 2",
                "update parts set id = 12 where id = 1");
        expectSame(
                "select * from parts order by 1",
                "select * from \"Group\" order by 1",
                "select * from \"größe\" order by 1",
                "select * from pair order by 1");
        assertThat(pipeline().entities()).hasSize(4).allMatch(entity -> entity.state() == State.RUNNING);
        assertThat(said("Limit on public.Group").get(0)).contains("twice");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aTableThatRefersToItselfIsCopiedThoughAParentComesInALaterCommit(Product product) {
        databases(
                product,
                "create table staff(id int primary key, boss int, foreign key (boss) references staff(id))",
                "create table far(id int primary key, boss int, constraint up foreign key (boss) references far(id))");
        source.execute(
                "insert into staff values (1, 3), (2, 1), (3, 4), (4, 4), (5, 2)",
                "insert into far values (1, 5), (2, null), (3, null), (4, null), (5, null)");
        start(FAIL, "snapshotFetchSize=4");
        expectSame("select * from staff order by id");

        expectSame("select * from far order by id");
    }

    @Test
    void aCascadeThatTheTargetPerformsCountsAsApplied() {
        databases(
                "create table parent(id int primary key)",
                "create table child(parent int references parent on delete cascade on update cascade, n int, primary key (parent, n))");
        start(FAIL);
        source.execute(
                "insert into parent values (1), (2); insert into child values (1, 1), (1, 2), (2, 1)",
                "delete from parent where id = 1",
                "update parent set id = 3",
                "insert into child values (3, 2)");
        expectSame("select * from child order by n");
        expect("select count(*) from bactrian_exceptions", "0");
    }

    @Test
    void aParentWaitsForItsStoppedChildAndResumesWithIt() {
        databases(
                "create table parent(id int primary key)",
                "create table child(id int primary key, parent int references parent)");
        target.execute("insert into child values (1, null)");
        start(FAIL);
        source.execute(
                "insert into child values (1, null)",
                "insert into parent values (5), (6)",
                "insert into child values (2, 5)",
                "delete from child where id = 2",
                "delete from parent where id = 5");
        expectState("parent", State.HELD);
        assertThat(entity("parent").error()).contains("public.child");
        expect("select id from parent order by id", "5", "6");
        resume("child", Rules.Once.UPSERT);
        expectSame("select * from parent", "select * from child");
    }

    @Test
    void deferrableConstraintsAreDeferredAndTheirRefusalStopsTheRightTransaction() {
        databases(
                "create table parent(id int primary key, place int unique deferrable)",
                "create table child(id int primary key, parent int)");
        target.execute("alter table child add foreign key (parent) references parent deferrable");
        start(FAIL);
        pipeline().pause("public.child");
        source.execute(
                "insert into child values (1, null)",
                "insert into child values (2, 9)",
                "insert into child values (3, null)",
                "insert into parent values (1, 1), (2, 2)",
                "update parent set place = 3 - place");
        expectSame("select * from parent order by id");
        resume("child", null);
        expectStop("child", "{id=2}", "child_parent_fkey", "{parent=9}");
        expect("select id from child", "1");
        resume("child", Rules.Once.DISCARD);
        source.execute("insert into child values (4, 4); insert into parent values (4, 4)");
        expect("select id from child order by id", "1", "3", "4");
    }

    @Test
    void anAddedColumnIsAddedAndARenameIsAsked() {
        databases("create table plot(id int primary key)");
        start("");
        source.execute(
                "insert into plot values (1)",
                "alter table plot add soil varchar(9)",
                "insert into plot values (2, 'clay')");
        expectSame("select * from plot order by id");
        source.execute("alter table plot rename soil to ground", "insert into plot values (3, 'sand')");
        expectStop("plot", "rename column \"soil\" to \"ground\"");
        target.execute("alter table plot rename soil to ground");
        resume("plot", null);
        expectSame("select * from plot order by id");
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatTheTargetWouldRoundStopsTheEntityByKeyAndColumn(Product product) {
        databases(product);
        source.execute("create table t(id int primary key, price numeric)");
        target.execute("create table t(id int primary key, price numeric(6, 2))");
        start(SKIP);
        source.execute("insert into t values (40, 1.5), (41, 1.005)");
        expectStop("t", "{id=41}", "price");
        expect("select count(*) from t", "0");
    }

    @Test
    void excludedAndMaskedColumnsAreTheSameInBothPhases() {
        databases();
        source.execute(
                "create table t(id int primary key, secret text, card varchar(2), name text)",
                "insert into t values (1, 's', '12', 'Ada Lovelace')");
        start(
                FAIL,
                "columnExcludeList=public.t.secret&additionalProperties.column.mask.with.4.chars=public.t.card"
                        + "&additionalProperties.column.truncate.to.3.chars=public.t.name&skippedOperations=d");
        source.execute("delete from t", "insert into t values (2, 's', '34', 'Alan Turing')");
        expect("select * from t order by id", "1|****|Ada", "2|****|Ala");
    }
}
