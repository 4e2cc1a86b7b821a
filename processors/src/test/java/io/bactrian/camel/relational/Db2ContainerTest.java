package io.bactrian.camel.relational;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.debezium.jdbc.JdbcConfiguration;
import io.debezium.jdbc.JdbcConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.containers.GenericContainer;

/**
 * A real Db2. See {@link ContainerOrigin}. IBM's image lacks Debezium's Capture tables and functions, so {@code
 * -Dbactrian.db2.image} names one that is built as Debezium's Db2 connector builds its own. The driver is taken from it.
 */
public class Db2ContainerTest extends RelationalSourceContract<ContainerOrigin> {
    private static GenericContainer<?> server;
    private static Driver driver;

    /** Debezium makes this by name. */
    public static final class Factory implements JdbcConnection.ConnectionFactory {
        @Override
        public Connection connect(JdbcConfiguration config) throws SQLException {
            Properties login = new Properties();
            login.setProperty("user", "db2inst1");
            login.setProperty("password", ContainerOrigin.PASSWORD);
            return driver.connect(
                    "jdbc:db2://" + server.getHost() + ":" + server.getFirstMappedPort() + "/TESTDB", login);
        }
    }

    @BeforeAll
    static void startTheServer(@TempDir Path folder) throws Exception {
        ContainerOrigin.require("db2");
        String image = System.getProperty("bactrian.db2.image");
        assumeTrue(image != null, "Run with -Dbactrian.db2.image");
        GenericContainer<?> container = new GenericContainer<>(image);
        container
                .withPrivilegedMode(true)
                .withEnv("LICENSE", "accept")
                .withEnv("DBNAME", "TESTDB")
                .withEnv("ARCHIVE_LOGS", "true")
                .withEnv("DB2INST1_PASSWORD", ContainerOrigin.PASSWORD);
        server = ContainerOrigin.started(container, 50000, "Setup has completed");
        Path jar = folder.resolve("jcc.jar");
        server.copyFileFromContainer("/opt/ibm/db2/V11.5/java/db2jcc4.jar", jar.toString());
        ClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
        driver = loader.loadClass("com.ibm.db2.jcc.DB2Driver")
                .asSubclass(Driver.class)
                .getConstructor()
                .newInstance();
    }

    @Override
    protected ContainerOrigin open() throws SQLException {
        return new ContainerOrigin(new Factory().connect(null)) {
            @Override
            public String uri() {
                return "bactrian:debezium-db2:shop?" + address(server)
                        + "&databaseUser=db2inst1&databaseDbname=TESTDB&tableIncludeList=" + schema() + "[.].*"
                        + "&additionalProperties.database.connection.factory.class=" + Factory.class.getName();
            }

            @Override
            public String schema() {
                return fold(id);
            }

            @Override
            public void create(String table, String columns) {
                run(
                        "create table " + schema() + "." + table + " (" + columns + ")",
                        "call asncdc.addtable('" + schema() + "', '" + fold(table) + "')",
                        "values asncdc.asncdcservices('start', 'asncdc')",
                        "values asncdc.asncdcservices('reinit', 'asncdc')");
            }
        };
    }
}
