package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import io.bactrian.app.internal.Json;
import io.bactrian.testkit.Product;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Many exception records at once, and the records of stops and of reloads. */
class SettlingTest {
    private static final String T = "entities/public.t";

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void allThatMatchAreAppliedButForRowsThatChangedOrThatTheTargetRefuses(Product product) throws Exception {
        try (Shop shop = new Shop(folder, product);
                Host host = new Host()) {
            shop.source.execute("create table t(id int primary key, v int)");
            shop.target.execute(
                    "create table t(id int primary key, v int, constraint small check (v < 100))",
                    IntStream.rangeClosed(1, 6000)
                            .mapToObj(id -> "(" + id + ", 0)")
                            .collect(Collectors.joining(", ", "insert into t values ", "")));
            shop.source.execute(
                    "insert into t select g, case g when 9 then 100 else 1 end from generate_series(1, 6000) g");
            Rest rest = host.start(shop, "insertConflictStrategy: SKIP");
            assertThat(total(rest, "limit=1")).isEqualTo(6000);
            assertThat(total(rest, "entity=public.t&key=id%3D113")).isEqualTo(1);
            assertThat(rest.get("exceptions?key=113").findValuesAsText("keyText"))
                    .containsExactly("{id=113}");
            assertThat(rest.get("exceptions?limit=1000")).hasSize(1000);

            for (String wrong : List.of(
                    "{'ids':[]}", "{'key':''}", "{'key':'=7'}", "{'entty':'x'}", "{'resolution':'OVERWRITTEN'}")) {
                rest.refused(400, "POST", "exceptions/apply", wrong);
            }
            JsonNode newest = rest.get("exceptions?limit=3");
            String two = "{'ids':[" + newest.at("/1/id") + "," + newest.at("/2/id") + "]}";
            assertThat(settle(rest, "dismiss", two)).isEqualTo("2 done, 0 refused");
            assertThat(settle(rest, "apply", two)).isEqualTo("0 done, 2 refused");
            assertThat(settle(rest, "undo", "")).isEqualTo("0 done, 0 refused");

            shop.target.execute("update t set v = 5 where id = 7");
            JsonNode outcome = rest.ask(
                    200, "POST", "exceptions/apply", "{'entity':'public.t','before':" + newest.at("/0/id") + "}");
            assertThat(outcome.path("done").asInt()).isEqualTo(5995);
            assertThat(outcome.path("refused").asInt()).isEqualTo(2);
            assertThat(outcome.path("refusals").toString()).contains("has changed since, in v", "small");
            assertThat(shop.target.rows("select v, count(*) from t group by v order by v"))
                    .containsExactly("0|4", "1|5995", "5|1");
            assertThat(rest.get("exceptions?resolution=SKIPPED").findValuesAsText("keyText"))
                    .containsExactly("{id=6000}", "{id=9}", "{id=7}");
            assertThat(rest.get("/api/notifications").findValuesAsText("message"))
                    .filteredOn(message -> message.contains("APPLIED"))
                    .singleElement()
                    .asString()
                    .contains("5,995", "2 were refused");
            assertThat(rest.get("settling")).isEmpty();
        }
    }

    @Test
    void theNewestChangeOfAKeyWinsAndAChildWaitsForItsParent() throws Exception {
        try (Shop shop = new Shop(folder).both("create table t(id int primary key, parent int references t, v text)");
                Host host = new Host()) {
            shop.source.execute("insert into t values (1, null, 'a'), (2, 1, 'a'), (3, null, 'a')");
            Rest rest = host.start(shop, "updateMissingStrategy: SKIP");
            shop.target.execute("delete from t");
            shop.source.execute(
                    "update t set v = 'child' where id = 2",
                    "update t set v = 'parent' where id = 1",
                    "update t set v = 'old' where id = 3",
                    "update t set v = 'new' where id = 3");
            Shop.eventually().until(() -> total(rest, "") == 4);
            assertThat(settle(rest, "apply", "")).isEqualTo("3 done, 1 refused");
            assertThat(shop.target.rows("select v from t order by id")).containsExactly("parent", "child", "new");
        }
    }

    @Test
    void settlingRunsNoTriggerASecondTimeAndRevivesARowThatWasMarkedAsDeleted() throws Exception {
        try (Shop shop = new Shop(folder)
                        .both(
                                "create table t(id int primary key, v int)",
                                "create function bump() returns trigger language plpgsql as 'begin new.v = new.v + 1; return new; end'");
                Host host = new Host()) {
            shop.target.execute("alter table t add gone boolean", "insert into t values (1, 0), (2, 0)");
            shop.both("create trigger bump before insert or update on t for each row execute function bump()");
            shop.source.execute("insert into t values (1, 10)");
            Rest rest = host.start(shop, "insertConflictStrategy: SKIP", "onDelete.gone: 'true'");
            assertThat(settle(rest, "apply", "")).isEqualTo("1 done, 0 refused");
            rest.ask(200, "POST", T + "/reload", "{'delete':true}");
            shop.expect("select id from t where gone", "2");
            assertThat(settle(rest, "undo", "")).isEqualTo("1 done, 0 refused");
            assertThat(shop.target.rows("select id, v from t where gone is null order by id"))
                    .containsExactly("1|11", "2|0");
        }
    }

    @Test
    void theShellListsAndSettlesAndItsCsvStaysText() throws Exception {
        try (Shop shop = new Shop(folder).both("create table t(a int, b text, n numeric, primary key (a, b))");
                Host host = new Host()) {
            shop.target.execute("insert into t values (1, 'x,y', 0), (1, '=1+1', 0), (2, 'é', 0)");
            shop.source.execute("insert into t values (1, 'x,y', 0.12345678901234567890), (1, '=1+1', 1), (2, 'é', 1)");
            String url =
                    "--url=" + host.start(shop, "insertConflictStrategy: SKIP").url();
            assertThat(Outcome.of("exceptions", "list", shop.name, "--key", "a=1", "--limit", "1", url)
                            .exits(0)
                            .out())
                    .containsPattern("public.t +\\{a=1, b=.*} +insert_exists +SKIPPED")
                    .contains("1 of 2 record(s)");
            assertThat(Outcome.of("exceptions", "list", shop.name, "--key", "a=1,b=x,y", "--json", url)
                            .exits(0)
                            .out())
                    .contains("\"n\":0.12345678901234567890");
            assertThat(Outcome.of("exceptions", "list", shop.name, "--csv", url)
                            .exits(0)
                            .out()
                            .lines())
                    .hasSize(4)
                    .anyMatch(line -> line.contains("\"{a=2, b=é}\""))
                    .anyMatch(line -> line.contains("\"{a=1, b==1+1}\""))
                    .noneMatch(line -> line.matches(".*,\"[=+\\-@\\d].*"));
            assertThat(Outcome.of("exceptions", "apply", shop.name, "--key", "{a=1, b==1+1}", url)
                            .exits(0)
                            .out())
                    .contains("1 record(s) applied, 0 refused");
            assertThat(Outcome.of("exceptions", "undo", shop.name, url).exits(1).out())
                    .contains("nothing was undone");
            shop.target.execute("delete from t where a = 2");
            assertThat(Outcome.of("exceptions", "apply", shop.name, "--entity", "public.t", url)
                            .exits(1)
                            .out())
                    .contains("1 refused", "deleted since");
            Outcome.of("exceptions", "dismiss", shop.name, url).exits(0);
            assertThat(Outcome.of("exceptions", "list", shop.name, "--entity", "t", "--csv", url)
                            .exits(2)
                            .out())
                    .isEmpty();
        }
    }

    @Test
    void aResumeIsTiedToItsStopAndOffersOnlyWhatCanWork() throws Exception {
        try (Shop shop = new Shop(folder).both("create table t(id int primary key, v text unique)");
                Host host = new Host()) {
            shop.target.execute("insert into t values (1, 'local'), (9, 'taken')");
            Rest rest = host.start(shop, "insertConflictStrategy: FAIL");
            shop.source.execute(
                    "insert into t values (1, 'a'), (2, 'b'), (3, 'c')", "insert into t values (4, 'taken')");
            rest.expect(T, "/backlog", "4");
            assertThat(Outcome.of("resume", shop.name, "public.t", "--url", rest.url())
                            .out())
                    .doesNotContain("Nothing has changed");
            rest.expectState("t", "STOPPED");
            JsonNode first = rest.get(T).path("blockingRecord");
            assertThat(rest.get(T + "/stop"))
                    .hasToString("{\"record\":" + first + ",\"changes\":3,\"once\":[\"SKIP\",\"UPSERT\",\"DISCARD\"]}");
            assertThat(rest.get("exceptions").findValuesAsText("resolution")).containsExactly("STOPPED", "RESUMED");

            rest.ask(200, "POST", T + "/resume", "{'once':'SKIP','record':" + first + "}");
            Shop.eventually().until(() -> rest.get(T).path("error").asText().contains("id=4"));
            assertThat(rest.refused(409, "POST", T + "/resume", "{'once':'SKIP','record':" + first + "}"))
                    .contains("no longer blocks");
            JsonNode second = rest.get(T).path("blockingRecord");
            assertThat(rest.get(T + "/stop").path("once")).hasToString("[\"SKIP\",\"DISCARD\"]");
            assertThat(rest.refused(409, "POST", T + "/resume", "{'once':'UPSERT','record':" + second + "}"))
                    .contains("t_v_key");
            assertThat(rest.get("exceptions?resolution=STOPPED").findValues("id"))
                    .startsWith(second)
                    .doesNotContain(first);

            Outcome.of(
                            "resume",
                            shop.name,
                            "public.t",
                            "--once",
                            "skip",
                            "--record",
                            second.asText(),
                            "--url",
                            rest.url())
                    .exits(0);
            rest.expect(T, "/backlog", "0");
            assertThat(total(rest, "resolution=STOPPED")).isZero();
            assertThat(rest.refused(409, "POST", T + "/resume", "{'once':'SKIP'}"))
                    .contains("no transaction blocks");
            assertThat(shop.target.rows("select v from t order by id")).containsExactly("local", "b", "c", "taken");
        }
    }

    @Test
    void aVerifyWarnsAndAReloadRemovesRowsThatCanBeRestored() throws Exception {
        try (Shop shop = new Shop(folder);
                Host host = new Host()) {
            shop.source.execute("create table t(id int primary key, v text)", "insert into t values (1, 'a')");
            shop.target.execute(
                    "create table t(id int primary key, v text, own int, twice int generated always as (id * 2) stored)",
                    "insert into t values (2, 'stale', 5), (3, 'stale', 6)");
            Rest rest = host.start(shop);
            String url = "--url=" + rest.url();
            assertThat(rest.get(T).path("verified").isNull()).isTrue();
            rest.post(T + "/verify");
            rest.expect(T, "/verified/unexplained", "2");
            assertThat(rest.get(T).path("warning").isNull()).isFalse();
            assertThat(rest.send("GET", "/metrics", "").body())
                    .containsPattern("bactrian_verify_unexplained_rows\\{.*} 2")
                    .containsPattern("bactrian_entity_warning\\{.*} 1")
                    .contains("bactrian_verify_timestamp_seconds");
            assertThat(Outcome.of("status", url).out()).contains("2 row(s) differ at");

            rest.refused(400, "POST", T + "/reload", "{'delete':'yes'}");
            Outcome.of("reload", shop.name, "public.t", "--delete", url).exits(0);
            shop.expect("select id from t", "1");
            rest.expect(T, "/snapshot/done", "true");
            rest.post(T + "/verify");
            rest.expect(T, "/verified/unexplained", "0");
            assertThat(Outcome.of("status", url).out()).contains("LAST VERIFIED", "equal at");

            shop.target.execute("insert into t values (3, 'again')");
            assertThat(settle(rest, "undo", "{'resolution':'REMOVED'}")).isEqualTo("1 done, 1 refused");
            assertThat(shop.target.rows("select * from t where id = 2")).containsExactly("2|stale|5|4");
        }
    }

    @Test
    @Tag("slow")
    void aListOfMoreThanTheHeapHoldsIsSentAndSettled() throws Exception {
        String rows =
                "insert into t select g, repeat('%s', case g when 40 then 6000000 else 1800000 end) from generate_series(1, 40) g";
        try (Shop shop = new Shop(folder).both("create table t(id int primary key, v text)")) {
            shop.target.execute(rows.formatted("a"));
            shop.source.execute(rows.formatted("b"));
            try (Jvm jvm =
                    new Jvm(folder, "-Xmx128m", "run", shop.route("insertConflictStrategy: SKIP"), "--port", "0")) {
                Rest rest = new Rest(jvm.url(), shop.name);
                shop.expect("select count(*) from bactrian_exceptions", "40");
                List<Integer> lengths = new ArrayList<>();
                try (MappingIterator<JsonNode> records = Json.MAPPER
                        .readerFor(JsonNode.class)
                        .readValues(URI.create(rest.url() + "api/pipelines/" + shop.name + "/exceptions")
                                .toURL()
                                .openStream())) {
                    records.forEachRemaining(record ->
                            lengths.add(record.at("/existingRow/v").asText().length()));
                }
                assertThat(lengths).hasSize(40).containsOnly(1_800_000, 6_000_000);
                assertThat(settle(rest, "apply", "")).isEqualTo("40 done, 0 refused");
            }
        }
    }

    private static long total(Rest rest, String query) {
        return rest.send("GET", "exceptions?" + query, "")
                .headers()
                .firstValueAsLong("X-Total-Count")
                .orElseThrow();
    }

    private static String settle(Rest rest, String action, String body) {
        JsonNode outcome = rest.ask(200, "POST", "exceptions/" + action, body);
        return outcome.path("done") + " done, " + outcome.path("refused") + " refused";
    }
}
