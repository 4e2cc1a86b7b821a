package io.bactrian.camel.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.camel.PipelineTestSupport;
import io.bactrian.internal.source.Phase;
import io.bactrian.testkit.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL through Kafka and two worker processes into PostgreSQL, where any repeat or gap would stop an entity. */
class ScaleOutTest extends PipelineTestSupport {
    private final KafkaBroker kafka = KafkaBroker.shared();
    private final AtomicBoolean loading = new AtomicBoolean(true);

    @TempDir
    Path folder;

    @Test
    void aWorkerIsKilledUnderLoadAndNothingIsLostOrRepeated() throws Exception {
        databases(
                "create table accounts (id int primary key, balance bigint)",
                "create table entries (id int primary key, amount int)",
                "create table trail (step int)",
                "alter table trail replica identity full");
        target.execute("alter table entries add worker text default current_setting('application_name')");
        source.execute("insert into accounts select n, 0 from generate_series(1, 500) n");
        Process doomed = worker("doomed");
        Process survivor = worker("survivor");
        route(
                sourceUri(""),
                route -> route.to("bactrian:kafka:" + id + "?brokers=" + kafka.address()
                        + "&topicPartitions=4&stateStore=file:" + folder.resolve("state")));
        expectPhase(Phase.STREAMING);
        closing(() -> loading.set(false));
        CompletableFuture<Void> load = CompletableFuture.runAsync(this::load, work -> new Thread(work).start());

        // Both are writing side by side, and the one that is killed is inside a transaction.
        patiently()
                .until(() -> target.rows(
                                "select count(distinct worker) from (select worker from entries order by id desc limit 200) newest")
                        .equals(List.of("2")));
        patiently()
                .pollInterval(Duration.ofMillis(1))
                .until(() -> !target.rows(
                                "select 1 from pg_locks join pg_stat_activity using (pid) where application_name = 'doomed' and relation = 'entries'::regclass and mode = 'RowExclusiveLock'")
                        .isEmpty());
        doomed.destroyForcibly().waitFor();
        String newest = source.rows("select max(id) from entries").get(0);
        patiently()
                .until(() -> Integer.parseInt(target.rows("select count(*) from entries where id > " + newest)
                                .get(0))
                        > 300);
        loading.set(false);
        load.get();

        for (String rows : List.of(
                "select id, balance from accounts", "select id, amount from entries", "select step from trail")) {
            String checksum = "select count(*), md5(string_agg(t::text, ',' order by t)) from (" + rows + ") t";
            List<String> expected = source.rows(checksum);
            patiently()
                    .untilAsserted(() -> assertThat(target.rows(checksum))
                            .as(() -> rows + log("survivor"))
                            .isEqualTo(expected));
        }
        assertThat(target.rows("select error from bactrian_exceptions")).isEmpty();
        assertThat(target.rows("select distinct state from bactrian_entities")).containsExactly("RUNNING");
        assertThat(survivor.isAlive()).isTrue();
    }

    private static ConditionFactory patiently() {
        return eventually().pollInterval(Duration.ofMillis(100)).atMost(Duration.ofMinutes(3));
    }

    private Process worker(String name) throws IOException {
        // The class path may be longer than one argument can be.
        Path options = Files.writeString(
                folder.resolve(name + ".options"),
                "-cp \"" + System.getProperty("java.class.path").replace("\\", "\\\\") + "\"");
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + options,
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                Worker.class.getName(),
                id,
                "bactrian:kafka:" + id + ".*?brokers=" + kafka.address()
                        + "&sessionTimeoutMs=3000&heartbeatIntervalMs=200&metadataMaxAgeMs=300",
                targetUri(FAIL),
                target.jdbcUrl() + (target.jdbcUrl().contains("?") ? "&" : "?") + "ApplicationName=" + name,
                target.user(),
                target.password());

        Process process = builder.redirectErrorStream(true)
                .redirectOutput(folder.resolve(name).toFile())
                .start();
        closing(() -> process.destroyForcibly().waitFor());
        return process;
    }

    private String log(String worker) {
        try {
            return "\n" + Files.readString(folder.resolve(worker));
        } catch (IOException e) {
            return e.toString();
        }
    }

    /** The server paces it, so that it does not starve the workers of a small machine. */
    private void load() {
        Random random = new Random(1);
        try (Connection connection = source.dataSource().getConnection();
                Statement statement = connection.createStatement()) {
            for (int step = 0; loading.get(); step++) {
                statement.execute("""
                        update accounts set balance = balance + %2$d where id %% 100 = %2$d;
                        insert into entries select n, %2$d from generate_series(%1$d * 10, %1$d * 10 + 9) n;
                        delete from entries where id = %1$d * 10 - 25;
                        update entries set id = -id where id = %1$d * 10 - 33;
                        insert into trail values (%1$d %% 7);
                        select pg_sleep(0.02)""".formatted(step, random.nextInt(100)));
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
