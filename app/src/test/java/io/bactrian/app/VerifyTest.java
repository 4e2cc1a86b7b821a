package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.ChangeBatch;
import io.bactrian.testkit.Product;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VerifyTest {
    private static final String TABLE = "create table t(id int primary key, v varchar(20))";
    private static final String ROWS = "select id, v from t order by id";

    @TempDir
    Path folder;

    private static List<String> differences(int code, String route) {
        List<String> found = new ArrayList<>();
        for (JsonNode one : Rest.json(
                        Outcome.of("verify", route, "--json").exits(code).out())
                .path("differences")) {
            found.add((one.path("entity").asText() + " " + one.path("key") + " " + one.path("kind") + " "
                            + one.path("reason"))
                    .replace("\"", "")
                    .replace("public.", ""));
        }
        return found;
    }

    @ParameterizedTest
    @EnumSource
    void eachDifferenceHasItsReasonAndOnlyTheUnexplainedIsRepaired(Product product) throws Exception {
        try (Shop shop = new Shop(folder, product).both(TABLE, "create table paused(id int primary key)")) {
            shop.target.execute("insert into t values (1, 'local')");
            shop.source.execute("insert into t select g, 'v' from generate_series(1, 7) g");
            try (Host host = new Host()) {
                Rest rest = host.start(shop, "insertConflictStrategy: SKIP");
                rest.post("entities/public.paused/pause");
                shop.source.execute("update t set v = 'v' where id = 2; insert into paused values (1)");
                rest.expect("entities/public.paused", "/backlog", "1");
            }
            shop.source.execute(
                    "update t set v = 'new' where id = 4",
                    "delete from t where id = 5",
                    "update t set id = 60 where id = 6");
            shop.target.execute(
                    "update t set v = 'V' where id = 2",
                    "delete from t where id = 3",
                    "insert into t values (99, 'extra')");
            String route = shop.route();
            String[] explained = {
                "paused {id:1} MISSING BACKLOG",
                "t {id:1} DIFFERENT SKIPPED",
                "t {id:4} DIFFERENT IN_FLIGHT",
                "t {id:5} EXTRA IN_FLIGHT",
                "t {id:6} EXTRA IN_FLIGHT",
                "t {id:60} MISSING IN_FLIGHT"
            };

            assertThat(differences(1, route))
                    .hasSize(9)
                    .contains(explained)
                    .contains(
                            "t {id:2} DIFFERENT UNEXPLAINED",
                            "t {id:3} MISSING UNEXPLAINED",
                            "t {id:99} EXTRA UNEXPLAINED");
            assertThat(Outcome.of("verify", route, "--repair").exits(1).out())
                    .contains("2 repaired, 1 unexplained left", "--delete");
            Outcome.of("verify", route, "--repair", "--delete").exits(0);

            assertThat(differences(0, route)).containsExactlyInAnyOrder(explained);
            assertThat(shop.target.rows(ROWS)).containsExactly("1|local", "2|v", "3|v", "4|v", "5|v", "6|v", "7|v");
            Shop.eventually().until(() -> shop.slots().size() == 1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatArrivedUnchangedIsNoDifferenceWhateverItsType(Product product) throws Exception {
        try (Shop shop = new Shop(folder, product);
                Host host = new Host()) {
            shop.source.execute(
                    "create table t(id uuid, k bytea, c char(5), n numeric(12, 4), f float4, g float8, ok boolean, d date, tm time, ts timestamp, tz timestamptz,"
                            + " j json, jb jsonb, a int[], i interval, bits bit(5), ip inet, primary key (id, c))",
                    "insert into t values (gen_random_uuid(), '\\x00ff', 'ab', 1.5, 0.1, 1e300, true, '1582-10-10', '23:59:59.5', '2025-03-30 02:30', now(),"
                            + " '{\"b\": 1.50,  \"a\": [1]}', '{\"bb\": null, \"c\": \"é\"}', '{1,NULL}', '1 day', '00101', '10.0.0.1')",
                    "insert into t (id, c) values (gen_random_uuid(), '')",
                    "create table keyless as select * from t union all select * from t",
                    "alter table keyless replica identity full");
            host.start(shop);

            assertThat(Outcome.of("verify", shop.route()).exits(0).out()).contains("6 row(s) compared. No difference.");

            shop.target.execute("update t set n = 1.5001 where n = 1.5", "delete from keyless where n is null");
            assertThat(Outcome.of("verify", shop.route(), "--repair").exits(0).out())
                    .containsPattern("DIFFERENT +UNEXPLAINED +n\\R")
                    .contains("3 repaired");
            assertThat(differences(0, shop.route())).isEmpty();
        }
    }

    @Test
    void aRepairReadsBackWhatItWroteAndDoesNotClaimARowThatStillDiffers() throws Exception {
        try (Shop shop = new Shop(folder)
                        .both(TABLE, "create table bag(v text)", "alter table bag replica identity full");
                Host host = new Host()) {
            shop.target.execute(
                    "create function shout() returns trigger language plpgsql as $$ begin new.v := upper(new.v); return new; end $$",
                    "create trigger shout before insert or update on t for each row execute function shout()",
                    "create trigger shout before insert on bag for each row execute function shout()");
            shop.source.execute(
                    "insert into t values (1, 'a'), (2, 'B')", "insert into bag values ('a'), ('B'), ('B')");
            host.start(shop);
            shop.target.execute("delete from t where id = 2", "delete from bag where v = 'B'");

            assertThat(Outcome.of("verify", shop.route(), "--repair", "--delete")
                            .exits(1)
                            .out())
                    .contains("3 repaired, 3 unexplained left", "3 row(s) still differ");
        }
    }

    @Test
    void followsTheRoutesStepsConstantsAndSoftDeletes() throws Exception {
        try (Shop shop = new Shop(folder);
                Host host = new Host()) {
            shop.source.execute(TABLE, "insert into t values (1, 'a'), (2, 'b'), (3, 'hidden')");
            shop.target.execute(
                    "create table t(region text, id int, v text, gone boolean, primary key (region, id))",
                    "insert into t values ('west', 1, 'theirs')");
            String yaml = shop.yaml("constant.region: east", "onDelete.gone: 'true'")
                    .replace(
                            "        - to:\n",
                            "        - bean: {beanType: " + Shout.class.getName() + "}\n        - to:\n");
            host.load(shop, "route.yaml", yaml).streaming();
            shop.source.execute("delete from t where id = 2");
            shop.expect("select v from t where gone", "B");
            String route = shop.file("route.yaml", yaml);

            assertThat(differences(0, route)).isEmpty();
            shop.target.execute("update t set v = 'a' where v = 'A'", "insert into t values ('east', 7, 'x')");
            assertThat(differences(1, route))
                    .containsExactly(
                            "t {region:east,id:1} DIFFERENT UNEXPLAINED", "t {region:east,id:7} EXTRA UNEXPLAINED");
            Outcome.of("verify", route, "--repair", "--delete").exits(0);
            assertThat(shop.target.rows("select region, v from t where gone is null order by 1"))
                    .containsExactly("east|A", "west|theirs");
            assertThat(shop.target.rows("select id from t where gone order by 1"))
                    .containsExactly("2", "7");
        }
    }

    /** A step of a route. */
    public static final class Shout {
        public ChangeBatch change(ChangeBatch batch) {
            return batch.filter(change -> !"hidden".equals(change.row().get("v")))
                    .mapRows(
                            "public.t",
                            row -> row.map("v", value -> value.toString().toUpperCase(Locale.ROOT)));
        }
    }

    @Test
    void underLoadNothingIsUnexplainedAndARepairUndoesNothing() throws Exception {
        try (Shop shop = new Shop(folder).both(TABLE);
                Host host = new Host()) {
            shop.source.execute("insert into t select g, 'v' from generate_series(1, 3000) g");
            host.start(shop, "insertConflictStrategy: FAIL");
            AtomicBoolean done = new AtomicBoolean();
            CompletableFuture<Void> load = CompletableFuture.runAsync(() -> {
                for (int i = 1; !done.get(); i++) {
                    shop.source.execute("update t set v = '" + i + "' where id > 100 and id % 97 = " + i % 97
                            + "; delete from t where id = " + (100 + i) + "; insert into t values (" + (10_000 + i)
                            + ", 'new')");
                }
            });
            try {
                assertThat(differences(0, shop.route())).allMatch(difference -> difference.endsWith("IN_FLIGHT"));
                shop.target.execute("update t set v = 'drift' where id <= 100");
                assertThat(Outcome.of("verify", shop.route(), "--repair", "--delete")
                                .exits(0)
                                .out())
                        .contains("100 repaired");
            } finally {
                done.set(true);
                load.join();
            }
            shop.expect(ROWS, shop.source.rows(ROWS).toArray(String[]::new));
        }
    }

    @Test
    @Tag("slow")
    void comparesAMillionRowsInASmallHeap() throws Exception {
        try (Shop shop = new Shop(folder)
                .both(
                        "create table t as select g id, md5(g::text) v from generate_series(1, 1000000) g",
                        "alter table t add primary key (id)")) {
            shop.target.execute("update t set v = 'drift' where id % 4 = 0", "update t set id = 0 where id = 1");
            try (Jvm verify = new Jvm(folder, "-Xmx96m", "verify", shop.route())) {
                assertThat(verify.end().exits(1).out())
                        .contains("1000000 row(s) compared. Differences: 250002 UNEXPLAINED.", "has never run");
            }
        }
    }

    @Test
    @Tag("slow")
    void comparesLargeRowsAmongSmallOnesInASmallHeap() throws Exception {
        try (Shop shop = new Shop(folder)
                .both(
                        "create table t(id int primary key, v text)",
                        "insert into t select g, repeat('x', case when g % 2 = 0 then 1000000 else g end)"
                                + " from generate_series(1, 300) g")) {
            shop.target.execute("update t set v = v || 'y' where id in (7, 8)");
            try (Jvm verify = new Jvm(folder, "-Xmx128m", "verify", shop.route())) {
                assertThat(verify.end().exits(1).out()).contains("300 row(s) compared. Differences: 2 UNEXPLAINED.");
            }
        }
    }

    @Test
    void refusesAStepThatWouldActAgainAndARepairBeforeTheFirstRun() throws Exception {
        try (Shop shop = new Shop(folder).both(TABLE)) {
            shop.source.execute("insert into t values (1, 'a')");
            Path copies = folder.resolve("copies");
            String route = shop.file("copy.yaml", shop.yaml() + "        - to: file:" + copies + "\n");

            assertThat(Outcome.of("verify", route).exits(2).err()).contains("to file:", "--run-steps");
            assertThat(Outcome.of("rehearse", route).exits(2).err()).contains("to file:");
            assertThat(Outcome.of("verify", shop.route(), "--repair").exits(1).err())
                    .contains("nothing is repaired");
            assertThat(copies).doesNotExist();
            assertThat(shop.target.rows(ROWS)).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aRehearsalTellsWhatEachStrategyWouldDoAndWritesNothing(Product product) throws Exception {
        try (Shop shop =
                new Shop(folder, product).both(TABLE, "create table u(id int primary key, code varchar(9) unique)")) {
            shop.source.execute(
                    "insert into t values (1, 'a'), (2, 'b'), (3, 'c')",
                    "insert into u values (1, 'K7')",
                    "create table fresh(id int primary key)");
            shop.target.execute("insert into t values (1, 'a'), (2, 'local')", "insert into u values (5, 'K7')");

            assertThat(Outcome.of("rehearse", shop.route()).exits(1).out())
                    .containsSubsequence(
                            "public.fresh",
                            "would be created",
                            "public.t -> t: 3 row(s), 1 of them new",
                            "1 duplicate key(s) with other values: {id=2} (v)",
                            "1 duplicate key(s) with the same values: {id=1}",
                            "UPSERT would overwrite 2 row(s), changing 1  <- in force",
                            "SKIP   would skip 2 row(s)",
                            "FAIL   would stop, on the first of 2",
                            "public.u",
                            "another unique index: {id=1} (meets {id=5})",
                            "UPSERT would stop",
                            "SKIP   would skip 1");
            Outcome.of("rehearse", shop.route("entity.public.u.insertConflictStrategy: SKIP"))
                    .exits(0);
            assertThat(Outcome.of("rehearse", shop.route("entity.public.uu.insertConflictStrategy: SKIP"))
                            .exits(2)
                            .err())
                    .contains("Did you mean public.u?");

            assertThat(shop.target.rows(ROWS)).containsExactly("1|a", "2|local");
            assertThatThrownBy(() -> shop.target.rows("select 1 from bactrian_pipelines"))
                    .hasStackTraceContaining("exist");
            assertThatThrownBy(() -> shop.target.rows("select 1 from fresh")).hasStackTraceContaining("exist");
            assertThat(shop.source.rows("select count(*) from pg_publication")).containsExactly("0");
            Shop.eventually().until(() -> shop.slots().isEmpty());
        }
    }
}
