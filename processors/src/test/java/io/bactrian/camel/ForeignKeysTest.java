package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.apply.Rules;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Product;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The target's foreign keys accept what the source's did, cascade only where those did, and still refuse an orphan. */
class ForeignKeysTest extends ReactionsTestSupport {
    private static final String PARENT = "create table parent(id int primary key, v int)";
    private static final String[] FAMILY_ROWS = {
        "insert into parent values (1, 0), (2, 0), (3, 0)", "insert into child values (1, 1), (2, 1), (2, 2), (3, 1)"
    };

    private static String child(String actions) {
        return "create table child(p int, n int, primary key (p, n), foreign key (p) references parent(id) " + actions
                + ")";
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void whatTheSourceAcceptedTheSameSchemaAccepts(Product product) {
        databases(
                product,
                PARENT,
                child("on update cascade on delete cascade"),
                "create table note(p int, s int, foreign key (p) references parent(id) on update cascade on delete set null)",
                "create table team(id int primary key, captain int)",
                "create table player(id int primary key, team int not null, foreign key (team) references team(id))",
                "alter table team add foreign key (captain) references player(id)",
                "create table staff(id int primary key, boss int, foreign key (boss) references staff(id))");
        source.execute(FAMILY_ROWS);
        source.execute(
                "alter table note replica identity full",
                "insert into note values (1, 0), (2, 0), (3, 0), (3, 0)",
                "insert into team select g from generate_series(1, 30) g",
                "insert into player select g, g from generate_series(1, 30) g",
                "update team set captain = id",
                "insert into staff select g, nullif(g + 1, 31) from generate_series(1, 30) g");
        start(FAIL, "snapshotFetchSize=7");
        String[] all = {"parent", "child", "note", "team", "player", "staff"};
        expectEqual(all);

        source.execute(
                "update parent set id = id - 1",
                "delete from parent where id = 2",
                "insert into staff values (42, 41), (41, null)",
                "delete from staff where id > 40");
        expectEqual(all);

        source.execute("truncate staff, team, player", "truncate parent cascade");
        expectEqual(all);
    }

    @Test
    void anOrdinaryUsersCascadesActOnce() {
        databases(
                PARENT,
                child("on update cascade on delete cascade"),
                "create table bin(id int primary key)",
                "create table note(bin int references bin on update cascade on delete set null, s int)",
                "alter table note replica identity full");
        asOrdinaryUser();
        source.execute(FAMILY_ROWS);
        source.execute("insert into bin values (1), (2)", "insert into note values (1, 0), (2, 0), (2, 0)");
        start(FAIL);
        source.execute(
                "update parent set id = id - 1",
                "delete from parent where id = 1",
                "begin; delete from bin where id = 1; update bin set id = 3 where id = 2; commit");
        expectEqual("parent", "child", "bin", "note");

        source.execute("insert into bin values (4)", "insert into note values (4, 0)", "update bin set id = id - 1");
        expectStop("note", "no key", "GRANT SET");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCascadeThatTheSourceLacksStopsItsParent(boolean privileged) {
        databases(PARENT, "create table child(p int, n int, primary key (p, n))");
        target.execute("alter table child add constraint own foreign key (p) references parent on delete cascade");
        if (!privileged) {
            asOrdinaryUser();
        }
        source.execute(FAMILY_ROWS);
        start("");
        source.execute(
                "insert into parent values (4, 0)",
                "delete from parent where id = 4",
                "delete from parent where id = 2");

        expectStop("parent", "own", "id=2");
        expect("select count(*) from child union all select count(*) from parent", "4", "3");
    }

    @Test
    void aCascadeThatTheSourceSwitchedOffStopsAnOrdinaryUser() {
        databases(PARENT, child("on delete cascade"));
        asOrdinaryUser();
        source.execute(FAMILY_ROWS);
        start("");
        source.execute(
                "set session_replication_role = replica",
                "begin; delete from parent where id = 2; insert into parent values (2, 1); commit");

        expectStop("parent", "the source's did not", "GRANT SET");
        expect("select count(*) from child", "4");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aParentThatLeavesTheFilterTakesNoChildWithIt(boolean privileged) {
        databases(PARENT, child("on delete cascade"));
        if (!privileged) {
            asOrdinaryUser();
        }
        source.execute(FAMILY_ROWS);
        start("entity.public.parent.where=RAW(${body[v]} == 0)");
        source.execute("update parent set v = 1 where id = 2");

        expectStop("parent", "child_p_fkey", "id=2");
        expect("select count(*) from child", "4");
    }

    @Test
    void aCascadeToATableOfTheTargetsOwnStillRuns() {
        databases(PARENT, child("on delete cascade"));
        source.execute(FAMILY_ROWS);
        start(FAIL);
        expectEqual("parent", "child");
        target.execute(
                "create table cache(p int references parent on delete cascade)", "insert into cache values (2), (3)");
        pipeline().pause(nameOf("parent"));
        resume("parent", null);
        source.execute("delete from parent where id = 2");

        expectEqual("parent", "child");
        expect("select * from cache", "3");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void anOrphanThatOnlyTheTargetWouldHaveStopsItsEntity(Product product) {
        databases(product, PARENT, child(""));
        source.execute("insert into parent values (1, 0), (2, 0)");
        start("");
        expectEqual("parent");
        target.execute("delete from parent where id = 2");
        source.execute(
                "insert into child values (1, 1)",
                "insert into child values (1, 2), (2, 1), (2, 2)",
                "insert into child values (1, 3)");

        expectStop("child", "finds no parent for {p=2}");
        expect("select * from child", "1|1");
        resume("child", Rules.Once.DISCARD);
        expect("select * from child order by n", "1|1", "1|2", "1|3");
        expect("select count(*) from bactrian_exceptions where resolution = 'DISCARDED'", "2");
    }

    @Test
    void anOrphanInACycleStopsItsEntityWhenTheSnapshotIsComplete() {
        databases("create table staff(id int primary key, boss int)");
        target.execute("alter table staff add constraint reports foreign key (boss) references staff");
        source.execute("insert into staff select g, g + 1 from generate_series(1, 20) g");
        start("", "snapshotFetchSize=7");

        expectStop("staff", "reports", "boss=21");
        target.execute("insert into staff values (21, null)");
        resume("staff", null);
        source.execute("insert into staff values (22, 1)");
        expect("select count(*) from staff", "22");
        assertThat(entity("staff").state()).isEqualTo(State.RUNNING);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    @ResourceLock(MySqlSourceTest.BINLOG)
    void theSourcesOwnOrphansAreCopiedWithAWarning(Product product) {
        databases(product, product, PARENT, child(""));
        source.execute(FAMILY_ROWS);
        source.execute(
                product == Product.POSTGRESQL ? "set session_replication_role = replica" : "set foreign_key_checks = 0",
                "delete from parent where id = 2");
        start(FAIL);

        expectEqual("parent", "child");
        assertThat(said("Orphans copied").get(0)).contains("{p=2}");
    }

    @Test
    void aDeferrableUniqueConstraintIsCheckedAfterASilentWrite() {
        databases(
                "create table seat(id int primary key, place int unique deferrable)",
                "create function keep() returns trigger language plpgsql as $$ begin return new; end $$",
                "create trigger kept before update on seat for each row execute function keep()");
        source.execute("insert into seat values (1, 1), (2, 2)");
        start("");
        source.execute("update seat set place = 3 - place");
        expectEqual("seat");

        target.execute("insert into seat values (9, 9)");
        source.execute("update seat set place = 9 where id = 1");
        expectStop("seat", "place=9", "seat_place_key");
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    @ResourceLock(MySqlSourceTest.BINLOG)
    void childrenStayWhereTheBinlogsSourceKeptThem(Product product) {
        databases(product, Product.POSTGRESQL, PARENT, child("on update cascade on delete cascade"));
        source.execute(FAMILY_ROWS);
        start(FAIL);
        source.execute(
                "set foreign_key_checks = 0", "truncate parent", "insert into parent values (1, 1), (2, 1), (3, 1)");
        expectEqual("parent", "child");
        assertThat(target.rows("select * from child")).hasSize(4);

        source.execute(
                "replace into parent values (1, 2)",
                "update parent set id = 7 where id = 2",
                "delete from parent where id = 3",
                "set foreign_key_checks = 0",
                "insert into child values (8, 1)");
        expectEqual("parent", "child");
    }
}
