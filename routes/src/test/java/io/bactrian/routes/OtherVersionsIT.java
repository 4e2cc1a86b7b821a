package io.bactrian.routes;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.testkit.KafkaBroker;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import org.apache.camel.component.kafka.KafkaEndpoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** PostgreSQL through Kafka to PostgreSQL, on other libraries than Bactrian is built with. The BOM leaves them alone. */
@ResourceLock("bactrian_publish")
class OtherVersionsIT extends ExampleSupport {
    @TempDir
    Path folder;

    @Test
    void theNewestCamelDebeziumAndKafkaClient() throws Exception {
        Path jars = Application.built("camel-latest", "dependency");
        assertThat(names(jars))
                .contains("camel-api-4.22.3.jar", "debezium-connector-postgres-3.6.1.Final.jar")
                .anyMatch(name -> name.startsWith("kafka-clients-4.3."));
        replicates(jars + "/*");
    }

    @Test
    void theOlderKafkaClientThatCamelBrings() throws Exception {
        Path jars = Application.built("camel-main", "dependency");
        assertThat(names(jars)).contains("kafka-clients-3.9.1.jar");
        replicates(jars + "/*" + File.pathSeparator + jarOf(KafkaEndpoint.class));
    }

    private void replicates(String classPath) throws Exception {
        Shop shop = closing(new Shop());
        String types = "create type mood as enum ('sad', 'glad'); create domain price as numeric(9, 2);"
                + " create domain moment as timestamptz; create table typed (id int primary key, m mood, p price, at moment, day date)";
        shop.source.execute(types, "insert into typed values (1, 'sad', 1.50, '2025-03-30 02:30+02', 'infinity')");
        shop.warehouse.execute(types);
        shop.properties.setProperty("kafka.brokers", KafkaBroker.shared().address());
        shop.properties.setProperty("kafka.prefix", shop.source.name());
        // A consumer group belongs to one target.
        shop.properties.setProperty("camel.component.kafka.groupId", shop.source.name());
        shop.properties.setProperty(
                "camel.main.routesIncludePattern",
                "file:" + Path.of("examples/through-kafka.yaml").toAbsolutePath());
        Application.write(shop.properties, folder.resolve("application.properties"));
        Application application = closing(
                Application.java(folder, "-cp", "." + File.pathSeparator + classPath, "org.apache.camel.main.Main"));
        AutoCloseable report = () -> System.out.println(application.output());
        closing(report);

        expectSameTypedRows(shop, application);
        shop.source.execute(
                "insert into typed values (2, 'glad', 2.25, '0044-03-15 12:00+00 BC', '-infinity')",
                "update typed set m = 'glad', p = p + 1 where id = 1");
        expectSameTypedRows(shop, application);
        shop.collide();
        shop.expect("orders", "1|copied", "2|new", "3|new");
        shop.expect("customers", "1|copied", "2|kept", "3|new");
        assertThat(application.output()).doesNotContain("NoSuchMethodError", "NoClassDefFoundError");
    }

    private static void expectSameTypedRows(Shop shop, Application application) {
        String query = "select t::text from typed t order by id";
        Shop.eventually()
                .failFast(() -> assertThat(application.isAlive())
                        .as(application::output)
                        .isTrue())
                .untilAsserted(() -> assertThat(shop.warehouse.rows(query))
                        .as(application::output)
                        .isEqualTo(shop.source.rows(query)));
    }

    private static Path jarOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    private static List<String> names(Path jars) {
        return Resources.in(jars.toString(), ".jar").stream()
                .map(jar -> jar.getFileName().toString())
                .toList();
    }
}
