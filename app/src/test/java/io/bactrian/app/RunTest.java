package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.testkit.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunTest {
    private static final String TABLE = "create table t(id int primary key, v text)";

    @TempDir
    Path folder;

    @Test
    void runsWithAQuietLogThroughAnOutageStopsOnSigtermAndIsRemoved() throws Exception {
        try (Shop shop = new Shop(folder).both(TABLE);
                Proxy proxy = shop.target.newProxy()) {
            shop.target.execute("insert into t values (1, 'local')");
            String route = shop.file(
                    "route.yaml",
                    shop.yaml("insertConflictStrategy: SKIP")
                            .replace(shop.target.jdbcUrl(), shop.target.jdbcUrl(proxy)));
            try (Jvm run = new Jvm(folder, "run", route, "--port", "0")) {
                Rest rest = new Rest(run.url(), shop.name).streaming();
                proxy.refuse();
                shop.source.execute("insert into t values (1, 'a'), (2, 'b')");
                rest.expect("", "/phase", "WAITING");
                assertThat(rest.send("GET", "/health/live", "").statusCode()).isEqualTo(200);
                assertThat(rest.send("GET", "/health/ready", "").statusCode()).isEqualTo(503);
                assertThat(rest.refused(409, "POST", "entities/public.t/pause", ""))
                        .contains("WAITING");
                proxy.restore();
                shop.expect("select v from t order by id", "local", "b");
                assertThat(Outcome.of("remove", route, "--yes").exits(1).err()).contains("is running");

                Outcome outcome = run.terminate().exits(0);

                assertThat(outcome.out()).isEmpty();
                assertThat(outcome.err())
                        .containsPattern("WARN.*1 duplicate row")
                        .doesNotContain(shop.source.password(), "\tat ", "Hikari", "debezium");
                assertThat(shop.target.rows("select count(owner) from bactrian_pipelines"))
                        .containsExactly("0");
            }
            assertThat(Outcome.of("remove", route).exits(0).out())
                    .contains("replication slot bactrian_" + shop.name, "publication", "--yes");
            assertThat(shop.slots()).hasSize(1);
            Outcome.of("remove", route, "--yes").exits(0);
            assertThat(shop.slots()).isEmpty();
            assertThat(shop.target.rows("select tablename from pg_tables where schemaname = 'public'"))
                    .containsExactly("t");
            assertThat(Outcome.of("remove", route).exits(0).out()).contains("nothing to remove");
        }
    }

    @Test
    void aFileAsWindowsSavesItWorksWithAnyPasswordAndAFailedPipelineKeepsAnswering() throws Exception {
        String password = "a+b&c%41)d é";
        try (Shop shop = new Shop(folder).both("create table \"café\"(id int primary key)")) {
            shop.source.execute(
                    "create role " + shop.name + " superuser login password '" + password + "'",
                    "insert into \"café\" values (1)");
            String yaml = shop.yaml("entity.public.café.insertConflictStrategy: ' fail '")
                    .replace(": " + shop.source.user() + "\n", ": " + shop.name + "\n")
                    .replace("password: " + shop.source.password(), "password: \"" + password + "\"")
                    .replace(
                            "databasePassword: " + shop.source.password(), "databasePassword: \"{{source.password}}\"");
            String route = shop.file("route.yml", "\uFEFF# Übersicht\r\n" + yaml.replace("\n", "\r\n"));
            String values = shop.file("values.properties", "source.password=" + password + "\r\n");
            try (Jvm run = new Jvm(folder, "run", route, "--port", "0", "--properties", values)) {
                new Rest(run.url(), shop.name)
                        .streaming()
                        .expect("entities/public.caf%C3%A9", "/entityType/insertConflictStrategy", "FAIL");
                shop.expect("select id from \"café\"", "1");
                run.terminate().exits(0);
            }
            Shop.eventually()
                    .ignoreExceptions()
                    .untilAsserted(
                            () -> shop.source.rows("select pg_drop_replication_slot('bactrian_" + shop.name + "')"));
            try (Jvm run = new Jvm(folder, "run", route, "--port", "0", "--properties", values)) {
                Rest rest = new Rest(run.url(), shop.name);
                rest.expect("", "/phase", "FAILED");
                assertThat(rest.get("").path("error").asText()).contains("slot");
                assertThat(rest.send("GET", "/health/live", "").statusCode()).isEqualTo(503);
                assertThat(Outcome.of("status", "--url", rest.url()).exits(1).out())
                        .contains("FAILED", "slot");
                assertThat(run.terminate().exits(0).err()).doesNotContain("c%41");
            }
        }
    }

    @Test
    void runsAJavaRouteWithTheBeansOfAnotherFile() throws Exception {
        try (Shop shop = new Shop(folder).both(TABLE)) {
            shop.source.execute("insert into t values (1, 'a'), (2, 'b')");
            String beans =
                    shop.file("beans.yaml", shop.yaml().substring(0, shop.yaml().indexOf("- route:")));
            String java = shop.file("Even.java", """
                    import io.bactrian.ChangeBatch;

                    public class Even extends org.apache.camel.builder.RouteBuilder {
                        public void configure() {
                            from("bactrian:debezium-postgres:shop?databaseHostname=%s&databasePort=%d&databaseUser=%s&databasePassword=%s&databaseDbname=%s")
                                .routeId("%s")
                                .setBody(exchange -> exchange.getIn().getBody(ChangeBatch.class).filter(change -> (Long) change.row().get("id") %% 2 == 0))
                                .to("bactrian:jdbc:warehouse");
                        }
                    }
                    """.formatted(
                            shop.source.host(),
                            shop.source.port(),
                            shop.source.user(),
                            shop.source.password(),
                            shop.source.name(),
                            shop.name));
            try (Jvm run = new Jvm(folder, "run", java, beans, "--port", "0")) {
                new Rest(run.url(), shop.name).streaming();
                shop.expect("select v from t", "b");
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Strategy: SKIP                   | Strategy: SKIPP                     | Did you mean SKIP?
            ' password: two-humps'           | ' password: two-humps-wrong'        | password authentication failed
            ' password: two-humps'           | ' pasword: two-humps'               | has no property pasword
            """)
    void aMistakeIsAFewLinesWithNoPassword(String right, String wrong, String cause) throws Exception {
        try (Shop shop = new Shop(folder).both(TABLE);
                Jvm run = new Jvm(
                        folder,
                        "run",
                        shop.file(
                                "route.yaml",
                                shop.yaml("insertConflictStrategy: SKIP").replace(right, wrong)),
                        "--port",
                        "0")) {
            Outcome outcome = run.end().exits(2);

            assertThat(outcome.err()).contains(cause).doesNotContain("humps", "\tat ");
            assertThat(outcome.err().lines()).hasSizeLessThan(5);
            assertThat(shop.slots()).isEmpty();
        }
    }

    @Test
    void aPortInUseIsNamed() throws Exception {
        try (Shop shop = new Shop(folder);
                ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            assertThat(Outcome.of("run", shop.route(), "--port", String.valueOf(taken.getLocalPort()))
                            .exits(2)
                            .err())
                    .contains("port " + taken.getLocalPort(), "--port");
        }
    }
}
