package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Server;
import java.sql.Connection;
import java.sql.Statement;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** What a pipeline does to a PostgreSQL source, and where it can start there. */
class PostgresSourceTest extends PipelineTestSupport {
    private void fromVersion18() {
        source = closing(Server.postgres18().newDatabase());
        target = closing(Server.of(Product.POSTGRESQL).newDatabase());
        context.getRegistry().bind("warehouse", DataSource.class, target.dataSource());
    }

    @Test
    void aGeneratedColumnBreaksNoUpdateOfTheApplicationsOnVersion18() throws Exception {
        fromVersion18();
        for (String table : new String[] {"stored", "virtual", "later_stored", "later_virtual"}) {
            source.execute(
                    "create table " + table + "(id int primary key, side int)",
                    "alter table " + table + " replica identity full",
                    "insert into " + table + " values (1, 2)");
        }
        source.execute(
                "alter table stored add area int generated always as (side * side) stored",
                "alter table virtual add area int generated always as (side * side) virtual");
        start(FAIL);

        source.execute("update stored set side = 3", "update virtual set side = 3");
        expectSame("select id, side from stored");
        expectStop("virtual", "generated column area", "STORED");

        restart(() -> source.execute(
                "alter table later_stored add area int generated always as (side * side) stored",
                "update later_stored set side = 3"));
        expect("select * from later_stored", "1|3");

        source.execute("alter table later_virtual add area int generated always as (side * side) virtual");
        expectStop("later_virtual", "generated column area");
        eventually().ignoreExceptions().untilAsserted(() -> source.execute("update later_virtual set side = 3"));
    }

    @Test
    void aTableThatLosesItsKeyLeavesThePublicationWhileThePipelineWaits() throws Exception {
        databases("create table t(id int primary key)", "create table busy(id int primary key)");
        start(FAIL);
        try (Connection holder = target.dataSource().getConnection();
                Statement lock = holder.createStatement()) {
            holder.setAutoCommit(false);
            lock.execute("lock table busy");
            source.execute("insert into busy values (1)");
            expect("select count(*) from pg_locks where not granted and relation = 'busy'::regclass", "1");

            source.execute("alter table t drop constraint t_pkey");

            eventually().ignoreExceptions().untilAsserted(() -> source.execute("delete from t"));
        }
        expectStop("t", "replica identity");
    }

    @Test
    void aTransactionTimeoutEndsNoSnapshot() {
        fromVersion18();
        source.execute("create table t(id int)", "alter table t replica identity full", "insert into t values (1)");
        source.execute("alter database " + source.name() + " set transaction_timeout = '5s'");

        start(
                FAIL,
                "additionalProperties.snapshot.select.statement.overrides.public.t="
                        + "select current_setting('transaction_timeout')::int as id");

        expect("select id from t", "0");
    }

    @Test
    void aPipelineStartsFromTheSlotOfADump() throws Exception {
        databases(
                "create table t(id int primary key)",
                "create table u(id int primary key)",
                "insert into t values (1), (2)");
        source.execute(
                "create publication handover for all tables",
                "select pg_create_logical_replication_slot('" + id + "', 'pgoutput')",
                "insert into t values (3)",
                "delete from t where id = 1",
                "alter table u add n int default 1");

        start(FAIL, "startPosition=slot&publicationName=handover&slotName=" + id);

        expect("select id from t order by id", "2", "3");
        assertThat(said("Entity public.u may differ").get(0)).contains("after the slot was made");
        restart(() -> source.execute("insert into t values (4)"));
        expect("select id from t order by id", "2", "3", "4");
    }

    @Test
    void aSlotThatIsNotThereIsRefusedWithNothingWritten() {
        databases("create table t(id int primary key)");

        route(sourceUri("startPosition=slot&slotName=nowhere"), route -> route.to(targetUri(FAIL)));

        expectPhase(Phase.FAILED);
        assertThat(pipeline().status().error()).contains("nowhere", "does not exist", "slotName");
        assertThat(source.rows("select pubname from pg_publication")).isEmpty();
        assertThat(pipeline().entities()).isEmpty();
    }

    @Test
    void aByteThatIsNoUtf8StopsItsTableAlone() {
        databases();
        Server.postgres()
                .system()
                .execute(
                        "drop database " + source.name() + " with (force)",
                        "create database " + source.name() + " encoding 'SQL_ASCII' locale 'C' template template0");
        source.execute(
                "create table copied(id int primary key, name text)",
                "create table logged(id int primary key, name text)",
                "create table sound(id int primary key, name text)",
                "insert into copied values (1, E'K\\366ln')");
        start(FAIL);

        source.execute("insert into logged values (1, E'K\\366ln')", "insert into sound values (1, 'Köln \uFFFD')");
        expectSame("select * from sound");
        expectStop("copied", "column name", "no UTF-8");
        expectStop("logged", "column name", "no UTF-8");

        source.execute("update logged set name = 'Köln'");
        resume("logged", null);
        expectSame("select * from logged");
        expectState("logged", State.RUNNING);
    }
}
