package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.ChangeBatch;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Product;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** The options names, rename, where, invalidDates and dateFormat, in the snapshot, the stream and verify. */
class MappingTest extends PipelineTestSupport {
    private static final String IN_EUROPE = "where=${body[zone]} == 'EU'";

    @Test
    void namesKeepTheirTypesAndKeysAndInvalidDatesAreCounted() throws Exception {
        databases(Product.MYSQL, Product.POSTGRESQL);
        source.execute(
                "set sql_mode = 'ALLOW_INVALID_DATES'",
                "create table OrderLine (LineId int primary key, ItemName varchar(9), Title varchar(9), ShippedAt datetime, HTTPCode smallint)",
                "create table EmptyOne (SomeId int primary key)",
                "insert into OrderLine values (1, 'a', 't', '0000-00-00', 200)");
        String line = "entity." + nameOf("OrderLine");
        start(FAIL + "&names=SNAKE&invalidDates=NULL&" + line + ".rename.ItemName=Title&" + line
                + ".rename.Title=heading");
        restart(() -> source.execute(
                "set sql_mode = 'ALLOW_INVALID_DATES'",
                "insert into OrderLine values (2, 'b', 'u', '2026-01-02 03:04:05', 1), (4, 'c', 'v', '2026-02-30', 2)",
                "update OrderLine set LineId = 3 where LineId = 1"));
        expect(
                "select line_id, \"Title\", heading, shipped_at, http_code from order_line order by 1",
                "2|b|u|2026-01-02 03:04:05|1",
                "3|a|t|NULL|200",
                "4|c|v|NULL|2");
        expect(
                "select column_name, data_type from information_schema.columns where table_name in ('order_line', 'empty_one')"
                        + " and column_name in ('line_id', 'Title', 'some_id') order by table_name, ordinal_position",
                "some_id|integer",
                "line_id|integer",
                "Title|character varying");
        eventually()
                .untilAsserted(
                        () -> assertThat(entity("OrderLine").nulledDates()).isEqualTo(3));
        assertThat(pipeline().notifications()).noneMatch(said -> said.title().contains("reloaded"));

        source.execute(
                "alter table OrderLine add GiftNote text", "update OrderLine set GiftNote = 'x' where LineId = 2");
        expect("select line_id from order_line where gift_note = 'x'", "2");
        assertThat(differences()).isEmpty();
        target.execute("update order_line set heading = 'wrong' where line_id = 2");
        assertThat(differences())
                .singleElement()
                .satisfies(found -> assertThat(found.columns()).containsExactly("heading"));

        source.execute(
                "alter table OrderLine add gift_note text",
                "delete from OrderLine where LineId = 4",
                "insert into EmptyOne values (1)");
        expectStop("OrderLine", "GiftNote and gift_note", "rename.gift_note");
        expect("select some_id from empty_one", "1");
    }

    @Test
    void aDateIsOnlyInvalidIfTheTargetLacksIt() {
        databases("create table t (id int primary key, day date)");
        source.execute(
                "insert into t values (1, 'infinity'), (2, '0044-03-15 BC')",
                "create table texts (id int primary key, day text)",
                "insert into texts values (1, '2024-01-02')");
        target.execute("create table texts (id int primary key, day date)");
        start("invalidDates=NULL&dateFormat=yyyy-dd-MM");
        expectSame("select id, day::text from t order by 1");
        expect("select day from texts", "2024-02-01");
        assertThat(differences()).isEmpty();
        source.execute("insert into texts values (2, '2024-01-13')");
        expectStop("texts", "day");
    }

    @Test
    void rowsEnterAndLeaveTheFilterWhateverTheSourceSendsOfThem() {
        databases();
        List<String> tables = List.of("by_key", "by_row");
        for (String table : tables) {
            source.execute(
                    "create table " + table + " (id int primary key, zone text, n int)",
                    "insert into " + table
                            + " values (1, 'EU', 0), (2, 'US', 0), (3, 'EU', 0), (4, 'US', 0), (5, null, 0), (6, 'EU', 0)");
        }
        source.execute("alter table by_row replica identity full");
        start(FAIL + "&" + IN_EUROPE);
        for (String table : tables) {
            source.execute(
                    "update " + table + " set zone = 'US' where id = 1",
                    "update " + table + " set zone = 'EU' where id = 2",
                    "update " + table + " set n = n + 1",
                    "delete from " + table + " where id in (3, 4)",
                    "update " + table + " set id = 15, zone = 'EU' where id = 5",
                    "update " + table + " set id = 16, zone = null where id = 6",
                    "insert into " + table + " values (7, 'US', 0), (8, 'EU', 0)");
        }
        for (String table : tables) {
            expect("select * from " + table + " order by 1", "2|EU|1", "8|EU|0", "15|EU|1");
            expectState(table, State.RUNNING);
            assertThat(entity(table).counts()).containsEntry(Count.MISSING, 0L);
        }
        assertThat(differences()).isEmpty();
        assertThat(target.rows("select count(*) from bactrian_exceptions")).containsExactly("0");

        // Where the old row shows that it was kept, its absence is still a conflict.
        target.execute("delete from by_row where id = 8");
        source.execute("update by_row set n = 9 where id = 8");
        expectState("by_row", State.STOPPED);
    }

    @Test
    void aRowThatLeavesTheFilterTakesNoChildWithIt() {
        databases(
                Product.MARIADB,
                Product.MARIADB,
                "create table client (id int primary key, zone varchar(2))",
                "create table bill (id int primary key, client int, foreign key (client) references client (id) on delete cascade)");
        source.execute("insert into client values (1, 'EU')", "insert into bill values (1, 1)");
        start("entity." + nameOf("client") + "." + IN_EUROPE);
        source.execute("update client set zone = 'US'");
        expectStop("client", "bill_ibfk_1");
        target.execute("alter table bill drop foreign key bill_ibfk_1");
        resume("client", null);
        expect("select count(*) from client", "0");
        assertThat(target.rows("select id from bill")).containsExactly("1");
    }

    @Test
    void aValueThatWasNotSentIsNeverTakenForNull() {
        databases();
        for (String table : List.of("entering", "judged", "whole")) {
            source.execute(
                    "create table " + table + " (id int primary key, zone text, body text)",
                    "alter table " + table + " alter body set storage external",
                    "insert into " + table + " values (1, 'US', repeat('x', 9000))");
        }
        source.execute("alter table whole replica identity full");
        start(IN_EUROPE + "&entity.public.judged.where=${body[body]} != null");
        source.execute(
                "update entering set zone = 'EU'", "update judged set zone = 'EU'", "update whole set zone = 'EU'");
        expect("select length(body) from whole", "9000");
        expectStop("entering", "body", "REPLICA IDENTITY FULL");
        expectStop("judged", "where reads the column body", "REPLICA IDENTITY FULL");
        assertThat(target.rows("select zone from judged")).containsExactly("US");

        source.execute("alter table judged replica identity full");
        resume("judged", null);
        expect("select zone, length(body) from judged", "EU|9000");
    }

    @Test
    void aBadMappingIsRefusedBeforeAnythingIsWritten() throws Exception {
        databases();
        source.execute(
                "create table t (id int primary key, zone text, \"Zone\" text)",
                "create table \"T\" (id int primary key)");
        String rename = "&entity.public.t.rename.Zone=other";
        refuses("names=LOWER", "would both be named zone", "entity.public.t.rename.Zone");
        refuses("names=LOWER" + rename, "would be written to the table t");
        refuses("entity.public.t.rename.zome=region", "Did you mean zone?");
        refuses("entity.public.t.where=${body[zome]} == 'EU'", "reads the column zome", "Did you mean zone?");
        refuses(IN_EUROPE, "public.T does not have");
        refuses("where=zone = 'EU'", "for where", "${body[region]} == 'EU'");
        refuses("where=${body[zone]} = 'EU'", "for where");
        refuses("where=${body[zone] == 'EU'", "for where");
        assertThat(target.rows("select tablename from pg_tables where schemaname = 'public'"))
                .isEmpty();
        assertThat(source.rows("select slot_name from pg_replication_slots where database = current_database()"))
                .isEmpty();
    }

    private void refuses(String options, String... words) throws Exception {
        assertThat(refusal(() -> route(sourceUri(""), route -> route.to(targetUri(options)))))
                .as(options)
                .contains(words);
        context.getRouteController().stopRoute(id);
        context.removeRoute(id);
    }

    @Test
    void aStepRenamesAKeyAndATruncateBringsNoColumnBack() {
        databases();
        source.execute(
                "create table people (\"Id\" int primary key, ssn text)", "insert into people values (1, 'secret')");
        route(
                sourceUri(""),
                route -> route.transform()
                        .body(
                                ChangeBatch.class,
                                batch -> batch.mapRows(
                                        "public.people",
                                        row -> row.without("ssn").rename("Id", "id")))
                        .to(targetUri(FAIL)));
        expect("select * from people", "1");
        source.execute("truncate people", "insert into people values (2, 'secret')", "update people set \"Id\" = 3");
        expect("select * from people", "3");
        expect(
                "select column_name, data_type from information_schema.columns where table_name = 'people'",
                "id|integer");
    }

    @Test
    void aTruncatePassesAStepThatNeedsValues() {
        databases();
        source.execute("create table people (id int primary key, ssn text)", "insert into people values (1, 'secret')");
        route(
                sourceUri(""),
                route -> route.transform()
                        .body(
                                ChangeBatch.class,
                                batch -> batch.mapRows(
                                        "public.people",
                                        row -> row.without("ssn").with("next", (Long) row.get("id") + 1)))
                        .to(targetUri(FAIL)));
        expect("select * from people", "1|2");
        source.execute("truncate people", "insert into people values (2, 'secret')");
        expect("select * from people", "2|3");
    }

    @Test
    void aSnapshotTellsHowMuchIsLeft() {
        databases();
        source.execute(
                "create table a (id int primary key)",
                "create table b (id int primary key)",
                "insert into a select generate_series(1, 400)",
                "insert into b select generate_series(1, 50)",
                "analyze");
        Semaphore batches = new Semaphore(1);
        route(
                sourceUri("snapshotFetchSize=100"),
                route -> route.process(exchange -> batches.acquire()).to(targetUri("")));
        eventually().ignoreExceptions().until(() -> entity("a").copy().rows() == 100);
        SnapshotProgress copy = entity("a").copy();
        SnapshotProgress waiting = entity("b").copy();
        batches.release(100);
        // The server's count of live rows may take in an insert that ANALYZE has counted already.
        assertThat(copy.estimate()).isBetween(400L, 800L);
        assertThat(copy.percent()).isBetween(12, 25);
        assertThat(copy.secondsLeft()).isPresent();
        assertThat(waiting.estimate()).isBetween(50L, 100L);
        expectPhase(Phase.STREAMING);
        assertThat(entity("a").copy().percent()).isEqualTo(100);
    }
}
