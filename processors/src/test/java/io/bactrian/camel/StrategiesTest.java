package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.apply.Rules;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Product;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** UPSERT, SKIP and FAIL, from PostgreSQL into each real target. */
class StrategiesTest extends PipelineTestSupport {
    private static final String CUSTOMERS = "select id, name from customers order by id";
    private static final String ORDERS = "select id, total from orders order by id";
    private static final String THREE = "insert into customers values (1, 'a'), (2, 'b'), (3, 'c')";
    private static final String RECORDS = "select kind, resolution from bactrian_exceptions order by id";

    private void colliding(Product product) {
        databases(
                product,
                "create table customers(id int primary key, name varchar(20))",
                "create table orders(id int primary key, total int)");
        target.execute("insert into customers values (2, 'local')");
    }

    @ParameterizedTest
    @EnumSource
    void upsertIsTheDefaultAndKeepsTheTargetsOwnColumns(Product product) {
        colliding(product);
        target.execute("alter table customers add remark varchar(9)", "update customers set remark = 'mine'");
        start("");
        source.execute(THREE);
        expect("select * from customers order by id", "1|a|NULL", "2|b|mine", "3|c|NULL");
        eventually()
                .untilAsserted(() -> assertThat(entity("customers").counts())
                        .containsEntry(Count.INSERTED, 2L)
                        .containsEntry(Count.OVERWRITTEN, 1L));
        assertThat(target.rows(RECORDS)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void skipKeepsTheRowAndNamesItInTheSnapshotAndTheStream(Product product) {
        colliding(product);
        target.execute("insert into customers values (5, 'local')");
        source.execute(THREE);
        start("entity.public.customers.insertConflictStrategy=skip");
        source.execute("insert into customers values (4, 'd'), (5, 'e')");
        expect(CUSTOMERS, "1|a", "2|local", "3|c", "4|d", "5|local");
        eventually()
                .until(() -> said("Duplicate rows skipped on public.customers").size() == 2);
        assertThat(said("Duplicate rows skipped").get(0))
                .isEqualTo(
                        "1 duplicate row(s) skipped. Skipped rows (batch index and key values): [#1 transactionId=snapshot keys={id=2}]");
        assertThat(said("Duplicate rows skipped").get(1)).matches(".*: \\[#1 transactionId=\\d+ keys=\\{id=5}]");
        assertThat(target.rows(
                                "select entity, kind, resolution, row_key, incoming_row, existing_row from bactrian_exceptions order by id")
                        .get(1)
                        .replace(" ", ""))
                .isEqualTo(
                        "public.customers|insert_exists|SKIPPED|{\"id\":5}|{\"id\":5,\"name\":\"e\"}|{\"id\":5,\"name\":\"local\"}");
    }

    @Test
    void skipListsTwentyRowsAndRecordsThemAll() {
        colliding(Product.POSTGRESQL);
        target.execute("insert into customers select g, 'local' from generate_series(3, 51) g");
        start(SKIP);
        source.execute("insert into customers select g, 'new' from generate_series(1, 60) g");
        expect("select name, count(*) from customers group by 1 order by 1", "local|50", "new|10");
        String message = said("Duplicate rows skipped").get(0);
        assertThat(message).startsWith("50 duplicate row(s) skipped.").endsWith("30 further skipped row(s) not listed");
        assertThat(message.split("keys=")).hasSize(21);
        expect("select count(*) from bactrian_exceptions", "50");
    }

    @ParameterizedTest
    @EnumSource
    void failStopsOneEntityOnOneTransactionUntilTheCauseIsGone(Product product) throws Exception {
        colliding(product);
        String code = product == Product.POSTGRESQL ? "23505" : "1062";
        start(FAIL);
        source.execute(
                "insert into customers values (9, 'before')",
                "begin; " + THREE + "; insert into orders values (1, 10); commit",
                "update customers set name = 'later' where id = 3",
                "insert into orders values (2, 20)");
        expectStop("customers", "public.customers", "\"warehouse\"", "{id=2}", "FAIL", code);
        assertThat(said("Entity public.customers stopped").get(0)).contains(code);
        expect(ORDERS, "1|10", "2|20");
        expect(CUSTOMERS, "2|local", "9|before");

        restart(() -> {});
        expectStop("customers", code);
        assertThat(entity("customers").backlog()).isEqualTo(4);
        resume("customers", null);
        expect(RECORDS, "insert_exists|STOPPED", "insert_exists|STOPPED");
        expectStop("customers", code);
        expect(CUSTOMERS, "2|local", "9|before");

        target.execute("delete from customers where id = 2");
        resume("customers", null);
        source.execute("insert into customers values (10, 'live')");
        expectSame(CUSTOMERS);
        expectState("customers", State.RUNNING);
        expect("select count(*) from bactrian_backlog", "0");
    }

    @Test
    void onceBendsTheBlockingTransactionAlone() {
        colliding(Product.POSTGRESQL);
        target.execute(
                "insert into customers values (4, 'local'), (5, 'local')",
                "alter table customers add check (name <> 'bad')");
        start(FAIL);
        source.execute(
                THREE,
                "insert into customers values (4, 'd')",
                "insert into customers values (6, 'bad'), (7, 'g')",
                "insert into customers values (5, 'e')");
        expectStop("customers", "{id=2}");
        resume("customers", Rules.Once.SKIP);
        eventually().until(() -> String.valueOf(entity("customers").error()).contains("{id=4}"));
        resume("customers", Rules.Once.UPSERT);
        eventually().until(() -> String.valueOf(entity("customers").error()).contains("23514"));
        resume("customers", Rules.Once.DISCARD);
        eventually().until(() -> String.valueOf(entity("customers").error()).contains("{id=5}"));
        expect(CUSTOMERS, "1|a", "2|local", "3|c", "4|d", "5|local", "7|g");
        expect(
                RECORDS + " offset 1",
                "insert_exists|SKIPPED",
                "insert_exists|STOPPED",
                "error|STOPPED",
                "error|DISCARDED",
                "insert_exists|STOPPED");
    }

    @Test
    void aLiveStrategyOutlastsARestartUntilItIsTakenBack() throws Exception {
        colliding(Product.POSTGRESQL);
        target.execute("insert into customers values (4, 'local')");
        start(FAIL);
        pipeline().strategy("public.customers", InsertConflictStrategy.SKIP);
        restart(() -> source.execute(THREE));
        expect(CUSTOMERS, "1|a", "2|local", "3|c", "4|local");
        assertThat(entity("customers").strategyIsLive()).isTrue();
        pipeline().strategy("public.customers", null);
        source.execute("insert into customers values (4, 'd')");
        expectStop("customers", "FAIL");
    }

    @ParameterizedTest
    @EnumSource
    void onlyAProvenDuplicateOfThisRowIsSkipped(Product product) {
        colliding(product);
        if (product == Product.POSTGRESQL) {
            target.execute(
                    "alter table customers alter name set not null",
                    "create table audit(id int primary key)",
                    "create function audit() returns trigger language plpgsql as $$ begin insert into audit values (new.id); return new; end $$",
                    "create trigger log_it after insert on orders for each row execute function audit()");
        } else {
            target.execute(
                    "alter table customers modify name varchar(20) not null",
                    "create table audit(id int primary key)",
                    "create trigger log_it after insert on orders for each row insert into audit values (new.id)");
        }
        target.execute("insert into audit values (1)");
        start(SKIP);
        source.execute(
                "insert into customers values (1, null), (2, 'b'), (3, 'c')", "insert into orders values (1, 1)");
        expectStop("customers", "name", "{id=1}");
        expectStop("orders", product == Product.POSTGRESQL ? "23505" : "1062");
        expect(CUSTOMERS, "2|local");
        expect(RECORDS, "error|STOPPED", "error|STOPPED");
    }

    @ParameterizedTest
    @EnumSource
    void anotherUniqueIndexStopsUpsertAndIsNamedBySkip(Product product) {
        databases(product, "create table badge(id int primary key, code varchar(9), constraint uq_code unique(code))");
        target.execute("insert into badge values (1, 'K7'), (2, 'K8')");
        start("");
        source.execute("insert into badge values (5, 'K7'), (6, 'ok')");
        expectStop("badge", "uq_code", "{id=5}");
        expect("select * from badge order by id", "1|K7", "2|K8");
        pipeline().strategy("public.badge", InsertConflictStrategy.SKIP);
        resume("badge", null);
        source.execute("update badge set code = 'K8' where id = 6");
        expect(RECORDS, "insert_exists|STOPPED", "insert_exists|SKIPPED", "update_exists|SKIPPED");
        expect("select * from badge order by id", "1|K7", "2|K8", "6|ok");
        assertThat(said("Duplicate rows skipped").get(0)).contains("keys={id=5} index=uq_code");
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void keysThatOnlyTheCollationCallsEqualStopTheEntity(Product product) {
        databases(product);
        source.execute("create table tag(name varchar(9) primary key, v int)");
        target.execute("create table tag(name varchar(9) collate utf8mb4_general_ci primary key, v int)");
        start("");
        source.execute(
                "insert into tag values ('ash', 1), ('oak', 1)",
                "update tag set name = 'Ash' where name = 'ash'",
                "insert into tag values ('OAK', 2)");
        expectStop("tag", "{name=OAK}", "{name=oak}", "collation");
        expect("select * from tag order by name", "Ash|1", "oak|1");
    }

    @ParameterizedTest
    @CsvSource({"UPSERT, 2|a, ", "SKIP, 1|a 2|local, update_exists|SKIPPED", "FAIL, 1|a 2|local, update_exists|STOPPED"
    })
    void aKeyChangeOntoATakenKeyIsAConflict(String strategy, String rows, String record) {
        colliding(Product.POSTGRESQL);
        start("insertConflictStrategy=" + strategy);
        source.execute(
                "insert into customers values (1, 'a')",
                "update customers set id = 2",
                "insert into orders values (1, 1)");
        expectSame(ORDERS);
        expect(CUSTOMERS, rows.split(" "));
        expect(RECORDS, Stream.ofNullable(record).toArray(String[]::new));
    }

    @Test
    void aProtectedKeyTakesNoLaterChange() {
        colliding(Product.POSTGRESQL);
        start(SKIP + "&protectSkipped=true");
        source.execute(THREE, "update customers set name = 'later'", "delete from customers where id <= 2");
        expect(CUSTOMERS, "2|local", "3|later");
        expect(RECORDS, "insert_exists|SKIPPED", "update_exists|SKIPPED", "update_exists|SKIPPED");
    }

    @Test
    void aKeyThatTheTargetDoesNotEnforceIsWarnedOf() {
        databases();
        source.execute("create table t(id int primary key)");
        target.execute("create table t(id int)");
        start(SKIP);
        assertThat(said("No enforced key for public.t").get(0)).contains("SKIP cannot take effect", "(id)");
        assertThat(entity("t").warning()).contains("public.t");
    }
}
