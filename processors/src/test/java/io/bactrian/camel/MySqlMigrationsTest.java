package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Product;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A start from a dump's position, and {@code schemaEvolution=FOLLOW}, on MySQL and MariaDB. */
@ResourceLock(MySqlSourceTest.BINLOG)
class MySqlMigrationsTest extends PipelineTestSupport {
    private static final String FOLLOW = FAIL + "&schemaEvolution=FOLLOW";

    private String place() {
        boolean old = source.rows("select version()").get(0).matches(".*MariaDB.*|8\\.0.*");
        String[] status = source.rows(old ? "show master status" : "show binary log status")
                .get(0)
                .split("\\|", -1);
        return status[0] + ":" + status[1];
    }

    private String gtids() {
        return source.rows(source.product() == Product.MARIADB ? "select @@gtid_binlog_pos" : "select @@gtid_executed")
                .get(0);
    }

    private boolean wasReloaded(String table) {
        return pipeline().notifications().stream()
                .anyMatch(notification -> notification.title().equals("Entity " + nameOf(table) + " is reloaded"));
    }

    @ParameterizedTest
    @CsvSource({"MYSQL,false", "MYSQL,true", "MARIADB,false", "MARIADB,true"})
    void aPipelineGoesOnFromADump(Product product, boolean byGtids) throws Exception {
        databases(
                product,
                Product.POSTGRESQL,
                "create table t(id int primary key, v int)",
                "insert into t values (1, 0), (2, 0)");
        source.execute("create table e(id int primary key, v enum('a', 'b'))");
        String position = byGtids ? gtids() : place();
        source.execute(
                "insert into t values (3, 0)",
                "insert into e values (1, 'a')",
                "flush binary logs",
                "alter table t add index (v)",
                "alter table e modify v enum('b', 'a')",
                "delete from t where id = 1");
        start(FAIL, "startPosition=" + position);
        expectSame("select * from t order by id", "select * from e");
        assertThat(wasReloaded("t")).isFalse();
        restart(() -> source.execute("insert into t values (4, 0)"));
        expectSame("select * from t order by id");
    }

    @Test
    void aPositionThatTheBinlogLacksIsRefusedAndNoTableIsMade() throws Exception {
        databases(Product.MARIADB, Product.POSTGRESQL);
        source.execute(MySqlSourceTest.TABLE);
        String file = place().replaceFirst(":.*", "");
        Map<String, String> causes = Map.of(
                "slot",
                "FILE:OFFSET",
                "gone.000001:4",
                "has purged",
                file + ":4000000000",
                "past the end",
                file + ":7",
                "not between two transactions",
                "0-1-999999999",
                "no place after exactly");
        for (Map.Entry<String, String> wrong : causes.entrySet()) {
            route(sourceUri("startPosition=" + wrong.getKey()), route -> route.to(targetUri(FAIL)));
            expectPhase(Phase.FAILED);
            assertThat(pipeline().status().error()).contains("startPosition=" + wrong.getKey(), wrong.getValue());
            assertThat(pipeline().entities()).isEmpty();
            context.getRouteController().stopRoute(id);
            context.removeRoute(id);
        }
        assertThat(target.rows("select count(*) from pg_tables where tablename = 't'"))
                .containsExactly("0");
    }

    /** All of it happens while the pipeline is down, so the catalog is of no help. */
    @ParameterizedTest
    @CsvSource({"MYSQL,MARIADB", "MARIADB,POSTGRESQL"})
    void aWeekOfMigrationsIsFollowed(Product from, Product to) throws Exception {
        databases(
                from,
                to,
                "create table pet(id int primary key, nick varchar(9) not null, a int, b int, fee int not null)",
                "create table visit(id int primary key, n int, note varchar(9))");
        source.execute(
                "insert into pet values (1, 'rex', 1, 2, 0), (2, 'tom', 3, 4, 0)",
                "insert into visit values (1, 1, 'x'), (2, 1, 'y')");
        start(FOLLOW);
        restart(() -> source.execute(
                "alter table pet change nick alias varchar(20) null",
                "insert into pet(id, alias, a, b, fee) values (3, null, 5, 6, 0)",
                "alter table pet drop fee, rename to animal",
                "insert into animal(id, alias) values (4, 'a rather long name')",
                "delete from animal where id = 1",
                "alter table visit drop primary key, add primary key (id, n), modify note text",
                "insert into visit values (1, 2, 'twin')"));
        expectSame("select id, alias, a, b from animal order by id", "select * from visit order by id, n");
        assertThat(wasReloaded("pet") || wasReloaded("animal")).isFalse();

        source.execute(
                "alter table animal change a b int, change b a int",
                "create table _visit_ghc(id int primary key)",
                "create /* gh-ost */ table _visit_gho like visit",
                "alter /* gh-ost */ table _visit_gho change note remark text, add paid int not null default 7",
                "insert into _visit_gho(id, n, remark) select * from visit where id = 1");
        said("Working table " + nameOf("_visit_gho"));
        source.execute(
                "rename /* gh-ost */ table visit to _visit_del, _visit_gho to visit",
                "insert into visit values (5, 1, 'after', 1)",
                "drop table _visit_ghc");
        expectSame("select * from visit order by id, n", "select id, a, b from animal order by id");
        assertThat(pipeline().entities()).allMatch(entity -> entity.state() == State.RUNNING);
        assertThat(pipeline().entities())
                .extracting(EntityStatus::name)
                .containsExactlyInAnyOrder(nameOf("animal"), nameOf("visit"));
    }

    @Test
    void aNewPartitionIsFollowed() {
        databases(
                Product.MYSQL,
                Product.MARIADB,
                "create table rain(day date primary key) partition by range columns (day) (partition p26 values less than ('2027-01-01'))");
        start(FOLLOW);
        source.execute(
                "alter table rain add partition (partition p27 values less than ('2028-01-01'))",
                "insert into rain values ('2027-06-01')");
        expectSame("select * from rain partition (p27)");
    }
}
