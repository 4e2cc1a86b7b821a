package io.bactrian.camel.relational;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bactrian.testkit.Requirement;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/**
 * A database of a real server in a container. The images are large, and under their vendors' own terms, which whoever names
 * one in {@code -Dbactrian.containers=sqlserver,oracle,db2} accepts.
 */
abstract class ContainerOrigin implements Origin {
    protected static final String PASSWORD = "Two-humps-2";

    protected final Connection connection;

    protected ContainerOrigin(Connection connection) {
        this.connection = connection;
    }

    /** Skips the test unless this server is asked for and can run. */
    static void require(String vendor) {
        assumeTrue(
                List.of(System.getProperty("bactrian.containers", "").split(","))
                        .contains(vendor),
                "Run with -Dbactrian.containers=" + vendor);
        assumeTrue(Requirement.docker(), "It needs Docker");
    }

    /** Starts a container, which Testcontainers removes when the JVM has ended. */
    static GenericContainer<?> started(GenericContainer<?> container, int port, String readyLine) {
        container
                .withExposedPorts(port)
                .waitingFor(Wait.forLogMessage(".*" + readyLine + ".*\\s", 1))
                .withStartupTimeout(Duration.ofMinutes(20))
                .start();
        return container;
    }

    static String address(GenericContainer<?> container) {
        return "databaseHostname=" + container.getHost() + "&databasePort=" + container.getFirstMappedPort();
    }

    @Override
    public String fold(String name) {
        return name.toUpperCase(Locale.ROOT);
    }

    /** Commits each statement by itself. */
    protected void run(String... sql) {
        try (Statement statement = connection.createStatement()) {
            for (String each : sql) {
                statement.execute(each);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void execute(String... sql) {
        try {
            connection.setAutoCommit(false);
            run(sql);
            connection.commit();
            connection.setAutoCommit(true);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
