package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bactrian.testkit.Database;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.core.ConditionFactory;

/** A source, a target and the route file of a pipeline between them. */
public final class Shop implements AutoCloseable {
    private static final AtomicInteger NAMES = new AtomicInteger();

    /** A slot's name is the whole server's, so no two pipelines share one. */
    public final String name = "shop" + NAMES.incrementAndGet();

    public final Database source;
    public final Database target;
    private final Path folder;

    public Shop(Path folder, Product product) {
        this(folder, Product.POSTGRESQL, product);
    }

    public Shop(Path folder, Product from, Product product) {
        this.folder = folder;
        this.source = Server.of(from).newDatabase();
        this.target = Server.of(product).newDatabase();
    }

    public Shop(Path folder) {
        this(folder, Product.POSTGRESQL);
    }

    public static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(90)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(50));
    }

    public Shop both(String... sql) {
        source.execute(sql);
        target.execute(sql);
        return this;
    }

    /** Each option is a line such as {@code insertConflictStrategy: SKIP}. */
    public String yaml(String... options) {
        boolean postgres = source.product() == Product.POSTGRESQL;
        return """
                - beans:
                    - name: warehouse
                      type: com.zaxxer.hikari.HikariDataSource
                      properties:
                        jdbcUrl: "%s"
                        username: %s
                        password: %s
                - route:
                    id: %s
                    from:
                      uri: bactrian:debezium-%s:shop
                      parameters:
                        databaseHostname: %s
                        databasePort: %d
                        databaseUser: %s
                        databasePassword: %s
                        %s: %s
                      steps:
                        - to:
                            uri: bactrian:jdbc:warehouse
                """.formatted(
                                target.jdbcUrl(),
                                target.user(),
                                target.password(),
                                name,
                                postgres ? "postgres" : "mysql",
                                source.host(),
                                source.port(),
                                source.user(),
                                source.password(),
                                postgres ? "databaseDbname" : "databaseIncludeList",
                                source.name())
                + (options.length == 0
                        ? ""
                        : "            parameters:\n"
                                + String.join("\n", options).indent(14));
    }

    public String route(String... options) {
        return file("route.yaml", yaml(options));
    }

    public String file(String file, String text) {
        try {
            return Files.writeString(folder.resolve(file), text).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void expect(String query, String... rows) {
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(target.rows(query)).containsExactly(rows));
    }

    public List<String> slots() {
        return source.rows("select slot_name from pg_replication_slots where database = current_database()");
    }

    @Override
    public void close() {
        try (source) {
            target.close();
        }
    }
}
