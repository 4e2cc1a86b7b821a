package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestTest {
    private static final String T = "entities/public.t";
    private static final String ROWS = "select v from t order by id";

    private Shop shop;
    private final Host host = new Host();

    @BeforeEach
    void collide(@TempDir Path folder) {
        shop = new Shop(folder)
                .both("create table t(id int primary key, v text)", "create table \"a+b c/d\"(id int primary key)");
        shop.target.execute("insert into t values (2, 'local')");
        shop.source.execute("insert into t values (1, 'a'), (2, 'b')");
    }

    @AfterEach
    void close() throws Exception {
        host.close();
        shop.close();
    }

    @Test
    void aStoppedEntityGetsAnotherStrategyAndIsResumed() throws Exception {
        Rest rest = host.start(shop, "insertConflictStrategy: FAIL");
        rest.expectState("t", "STOPPED");
        assertThat(rest.get(T).path("error").asText()).contains("23505");
        assertThat(rest.get(T).path("backlog").asInt()).isEqualTo(2);

        JsonNode changed = rest.ask(200, "PUT", T, "{'entityType':{'type':'Target','insertConflictStrategy':'skip'}}");
        assertThat(changed.at("/entityType/insertConflictStrategy").asText()).isEqualTo("SKIP");
        assertThat(changed.path("strategyIsLive").asBoolean()).isTrue();
        rest.post(T + "/resume");

        shop.expect(ROWS, "a", "local");
        rest.expect(T, "/counts/skipped", "1");
        assertThat(rest.post(T + "/resume").path("state").asText()).isEqualTo("RUNNING");
        assertThat(rest.ask(200, "PUT", T, rest.get(T).toString())
                        .at("/entityType/insertConflictStrategy")
                        .asText())
                .isEqualTo("SKIP");
        assertThat(rest.ask(200, "PUT", T, "{'entityType':{'type':'Target'}}")
                        .at("/entityType/insertConflictStrategy")
                        .asText())
                .isEqualTo("UPSERT");
        assertThat(rest.ask(200, "DELETE", T + "/settings", "")
                        .at("/entityType/insertConflictStrategy")
                        .asText())
                .isEqualTo("FAIL");
    }

    @Test
    void aBadCallIsRefusedAndChangesNothing() throws Exception {
        Rest rest = host.start(shop, "insertConflictStrategy: FAIL");
        rest.expectState("t", "STOPPED");

        assertThat(rest.refused(400, "PUT", T, "{'entityType':{'insertConflictStrategy':'MERGE'}}"))
                .contains("UPSERT, SKIP, FAIL");
        assertThat(rest.refused(400, "PUT", T, "{'entityType':{'insertConflictStratgy':'FAIL'}}"))
                .contains("Did you mean insertConflictStrategy?");
        for (String body : List.of(
                "",
                "{}",
                "[]",
                "null",
                "{",
                "{'insertConflictStrategy':'SKIP'}",
                "{'entityType':{'type':'Source'}}",
                "{'entityType':{}} x")) {
            rest.refused(400, "PUT", T, body);
        }
        rest.refused(400, "POST", T + "/resume", "{'once':'FAIL'}");
        rest.refused(400, "GET", "/api/notifications?limit=0", "");
        rest.refused(400, "GET", "/api/notifications?before=yesterday", "");
        assertThat(rest.refused(404, "POST", "entities/public.tt/resume", "")).contains("Did you mean public.t?");
        assertThat(rest.refused(404, "GET", "/api/pipelines/shopp", "")).contains(shop.name);
        rest.refused(404, "GET", "exceptions/1", "");
        rest.refused(405, "GET", T + "/resume", "");
        rest.refused(413, "PUT", T, " ".repeat(65_537));

        assertThat(rest.get(T).path("strategyIsLive").asBoolean()).isFalse();
        assertThat(rest.get(T).path("state").asText()).isEqualTo("STOPPED");
    }

    @Test
    void listsArePagedAndFiltered() throws Exception {
        Rest rest = host.start(shop, "insertConflictStrategy: SKIP");
        rest.post(T + "/pause");
        rest.post(T + "/resume");

        JsonNode first = rest.get("/api/notifications?limit=2");
        assertThat(first.findValuesAsText("title"))
                .containsExactly("Entity public.t resumed", "Entity public.t paused");
        assertThat(Instant.parse(first.at("/0/time").asText()))
                .isAfter(Instant.now().minusSeconds(3600));
        assertThat(rest.get("/api/notifications?before=" + first.at("/1/id")).findValuesAsText("title"))
                .containsExactly("Duplicate rows skipped on public.t");
        assertThat(rest.get("/api/notifications?level=warning&entity=public.t&pipeline=" + shop.name))
                .hasSize(1);
        assertThat(rest.get("entities?limit=1").findValuesAsText("name")).containsExactly("public.a+b c/d");
        assertThat(rest.get("entities?before=public.a%2Bb+c/d").findValuesAsText("name"))
                .containsExactly("public.t");
        assertThat(rest.get("entities/public.a+b%20c%2Fd").path("state").asText())
                .isEqualTo("RUNNING");
    }

    @Test
    void theShellDoesWhatRestDoes() throws Exception {
        Rest rest = host.start(shop, "insertConflictStrategy: FAIL");
        String url = "--url=" + rest.url();
        rest.expectState("t", "STOPPED");
        assertThat(Outcome.of("status", url).exits(1).out())
                .containsPattern("public.t +STOPPED +FAIL")
                .contains("23505");

        Outcome.of("resume", shop.name, "public.t", "--once", "upsert", url).exits(0);
        shop.expect(ROWS, "a", "b");
        Outcome.of("set", shop.name, "public.t", "skip", url).exits(0);
        assertThat(Outcome.of("status", shop.name, url).exits(0).out())
                .contains("SKIP (set live, overrides the route)");
        assertThat(Outcome.of("set", shop.name, "public.t", "--reset", url)
                        .exits(0)
                        .out())
                .contains("strategy FAIL and");
        assertThat(Outcome.of("pause", shop.name, "public.a+b c/d", url)
                        .exits(0)
                        .out())
                .contains("is PAUSED");
        assertThat(Rest.json(Outcome.of("status", "--json", url).exits(0).out())
                        .at("/0/entities/0/state")
                        .asText())
                .isEqualTo("PAUSED");
        shop.target.execute("delete from t");
        Outcome.of("reload", shop.name, "public.t", url).exits(0);
        shop.expect(ROWS, "a", "b");

        assertThat(Outcome.of("pause", shop.name, "t", url).exits(2).err()).contains("Did you mean public.t?");
        assertThat(Outcome.of("set", shop.name, "public.t", "MERGE", url)
                        .exits(2)
                        .err())
                .contains("UPSERT, SKIP, FAIL");
        assertThat(Outcome.of("status", "--url", "nowhere").exits(2).err()).contains("as a URL");
        host.close();
        assertThat(Outcome.of("status", url).exits(1).err()).contains("Cannot reach");
    }

    @Test
    void aStandbyAnswersIsReadyAndTakesNoCommand() throws Exception {
        host.start(shop);
        try (Host second = new Host()) {
            Rest standby = second.load(shop, "route.yaml", shop.yaml());
            standby.expect("", "/phase", "STANDBY");

            assertThat(standby.get("entities")).hasSize(2);
            assertThat(standby.get("/health/ready").path("status").asText()).isEqualTo("UP");
            assertThat(standby.refused(409, "POST", T + "/pause", "")).contains("holds the lease");
        }
    }

    @Test
    void whereNoDuplicateCanAriseTheStrategyIsLeftOutAndCannotBeSet() throws Exception {
        Rest rest = host.start(shop, "product: " + AppendOnly.ID);

        assertThat(rest.get(T).path("entityType").toString()).isEqualTo("{\"type\":\"Target\"}");
        assertThat(rest.refused(409, "PUT", T, "{'entityType':{'type':'Target','insertConflictStrategy':'SKIP'}}"))
                .contains("does not apply");
    }

    @Test
    void theCatalogIsTheSameInTheShell() {
        JsonNode catalog = new Rest(host.start(), "").get("/api/catalog");

        assertThat(catalog.findValuesAsText("id")).contains("postgresql", "mysql", "mariadb");
        assertThat(Rest.json(Outcome.of("catalog", "--json").exits(0).out())).isEqualTo(catalog);
        assertThat(Outcome.of("catalog").exits(0).out()).containsPattern("postgresql +PostgreSQL +SUPPORTED");
        assertThat(Outcome.of("catalog", "MariaDB").exits(0).out()).contains("Reason", "REAL_SERVER");
        assertThat(Outcome.of("catalog", "postgress").exits(2).err()).contains("postgresql");
    }
}
