package io.bactrian.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;

/** The servers in containers, which Testcontainers removes when the JVM has ended. */
final class Containers {
    private Containers() {}

    static Server start(ServerVersion version) {
        Product product = version.product;
        GenericContainer<?> container =
                product == Product.POSTGRESQL ? postgres(version.image) : mysql(product, version.image);
        container
                .withExposedPorts(product.port())
                .withStartupTimeout(Duration.ofMinutes(3))
                .start();
        return new Server(product, container.getHost(), container.getMappedPort(product.port()));
    }

    private static GenericContainer<?> postgres(String image) {
        List<String> command = new ArrayList<>(List.of("postgres"));
        Settings.POSTGRESQL.forEach((name, value) -> command.addAll(List.of("-c", name + "=" + value)));
        return new GenericContainer<>(image)
                .withEnv("POSTGRES_USER", Server.USER)
                .withEnv("POSTGRES_PASSWORD", Server.PASSWORD)
                .withCommand(command.toArray(String[]::new))
                .waitingFor(Wait.forLogMessage(".*ready to accept connections.*\\s", 2));
    }

    private static GenericContainer<?> mysql(Product product, String image) {
        return new GenericContainer<>(image)
                .withEnv("MYSQL_ROOT_PASSWORD", Server.PASSWORD)
                .withCopyToContainer(Transferable.of(Settings.mysqlUser()), "/docker-entrypoint-initdb.d/user.sql")
                .withCommand(Settings.mysql(product).toArray(String[]::new))
                .waitingFor(Wait.forLogMessage(".*port: 3306 .*\\s", 1));
    }
}
