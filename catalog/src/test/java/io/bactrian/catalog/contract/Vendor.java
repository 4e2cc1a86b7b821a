package io.bactrian.catalog.contract;

import static org.awaitility.Awaitility.await;

import io.bactrian.testkit.Requirement;
import io.bactrian.testkit.UrlDataSource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Assumptions;
import org.testcontainers.containers.GenericContainer;

/**
 * A server that cannot be installed freely. Its tests run only when the property {@code vendors} names it, which also
 * accepts its image's licence.
 */
public final class Vendor {
    private static final Map<String, DataSource> RUNNING = new ConcurrentHashMap<>();

    private Vendor() {}

    /** A database in a container. In {@code url}, {@code %s} stands for its host and port. */
    public static Subject container(
            String id, Supplier<GenericContainer<?>> image, int port, String url, String user, String password) {
        requireChosen(id);
        Assumptions.assumeTrue(Requirement.docker(), id + " needs Docker");
        return Subject.shared(id, RUNNING.computeIfAbsent(id, unused -> {
            GenericContainer<?> container =
                    image.get().withExposedPorts(port).withStartupTimeout(Duration.ofMinutes(15));
            container.start();
            DataSource dataSource = new UrlDataSource(
                    url.formatted(container.getHost() + ":" + container.getMappedPort(port)), user, password);
            await().atMost(Duration.ofMinutes(15))
                    .pollInterval(Duration.ofSeconds(2))
                    .ignoreExceptions()
                    .untilAsserted(() -> dataSource.getConnection().close());
            return dataSource;
        }));
    }

    /** An empty schema of the tester's own, for a product that has no image. */
    public static Subject external(String id) {
        requireChosen(id);
        String url = System.getenv("BACTRIAN_TEST_URL");
        Assumptions.assumeTrue(
                url != null, id + " needs BACTRIAN_TEST_URL, BACTRIAN_TEST_USER and BACTRIAN_TEST_PASSWORD");
        return Subject.shared(
                id,
                new UrlDataSource(url, System.getenv("BACTRIAN_TEST_USER"), System.getenv("BACTRIAN_TEST_PASSWORD")));
    }

    private static void requireChosen(String id) {
        Assumptions.assumeTrue(
                List.of(System.getProperty("vendors", "").split(",")).contains(id), "runs with -Dvendors=" + id);
    }
}
