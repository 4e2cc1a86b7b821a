package io.bactrian.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.CatalogEntry.Support;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.spi.Session;
import io.bactrian.testkit.Server;
import io.bactrian.testkit.UrlDataSource;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogTest {
    private static final Catalog CATALOG = Catalog.load();

    /** A user's own target. */
    public static final class Own implements TargetProvider {
        @Override
        public CatalogEntry entry() {
            return CatalogEntry.sql("own", "Own", "It is ours.", CatalogEntry.Evidence.DOCUMENTATION);
        }
    }

    private static List<String> ids(Support support) {
        return CATALOG.entries().stream()
                .filter(entry -> entry.support() == support)
                .map(CatalogEntry::id)
                .toList();
    }

    @Test
    void listsEveryTarget() {
        assertThat(ids(Support.SUPPORTED)).hasSize(20);
        assertThat(ids(Support.PER_OBJECT)).containsExactly("mongodb", "snowflake", "vertica");
        assertThat(ids(Support.NOT_APPLICABLE)).hasSize(15).contains("kafka", "redshift");
    }

    @Test
    void theManualsTableIsTheCatalog() throws IOException {
        String table = CATALOG.entries().stream()
                .map(entry -> Stream.of(
                                "`" + entry.id() + "`",
                                entry.name(),
                                entry.support().name(),
                                entry.reason(),
                                entry.transactions() ? "yes" : "no",
                                entry.camelScheme().isEmpty() ? "-" : "`" + entry.camelScheme() + "`",
                                entry.bulkLoader().isEmpty() ? "-" : entry.bulkLoader(),
                                entry.evidence().name().toLowerCase(Locale.ROOT).replace('_', ' '))
                        .collect(Collectors.joining(" | ", "| ", " |\n")))
                .collect(Collectors.joining());
        Path expected = Files.writeString(Path.of("target", "catalog.md"), table);
        assertThat(Files.readString(Path.of("..", "docs", "targets.md")).contains("---|\n" + table + "\n"))
                .as("docs/targets.md holds the rows of catalog/%s", expected)
                .isTrue();
    }

    @Test
    void aTargetIsFoundByIdOrNameAndAnUnknownOneIsRefused() {
        assertThat(CATALOG.entry(" SQL server").id()).isEqualTo("sqlserver");
        assertThatThrownBy(() -> CATALOG.entry("postgres"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("postgresql");
        assertThatThrownBy(() -> JdbcTarget.of("x", new UrlDataSource("", "", ""), "kafka"))
                .hasMessageContaining("not written through JDBC");
    }

    @Test
    void aUserAddsATargetThroughTheServiceLoader(@TempDir Path folder) throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("META-INF/services")).resolve(TargetProvider.class.getName()),
                Own.class.getName());
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()}, before)) {
            Thread.currentThread().setContextClassLoader(loader);
            assertThat(Catalog.load().entry("own").name()).isEqualTo("Own");
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgresql  | PostgreSQL                 | 17.2 PostgreSQL 17.2 on x86_64
            cockroachdb | PostgreSQL                 | 13.0.0 CockroachDB CCL v24.3.0
            yugabytedb  | PostgreSQL                 | 15.12-YB-2025.1.0.0-b0
            redshift    | PostgreSQL                 | 8.0.2 PostgreSQL 8.0.2 on i686, Redshift 1.0.1
            redshift    | Redshift                   | 8.0.2
            mysql       | MySQL                      | 8.4.0
            mariadb     | MySQL                      | 5.5.5-10.11.6-MariaDB
            mariadb     | MariaDB                    | 11.4.2-MariaDB
            singlestore | MySQL                      | 5.7.32 memsql_version
            singlestore | SingleStore                | 8.9.3
            sqlserver   | Microsoft SQL Server       | 16.00.4135
            oracle      | Oracle                     | Oracle Database 23ai
            db2         | DB2/LINUXX8664             | SQL110590
            ibm-i       | DB2 UDB for AS/400         | 07.05.0000 V7R5m0
            ibm-i       | AS                         | QSQ07050
            informix    | Informix Dynamic Server    | 14.10.FC9
            hana        | HDB                        | 2.00.076
            ase         | Adaptive Server Enterprise | 16.0
            snowflake   | Snowflake                  | 9.1.0
            vertica     | Vertica Database           | 24.01.0000
            gridgain    | Apache Ignite              | 2.17.0
                        | Apache Ignite              | 3.0.0
                        | DB2                        | DSN12015
            h2          | H2                         | 2.3.232
            hsqldb      | HSQL Database Engine       | 2.7.4
            derby       | Apache Derby               | 10.16.1.1
            sqlite      | SQLite                     | 3.50.3
            """)
    void atMostOneDialectRecognizesAProduct(String id, String product, String version) {
        assertThat(CATALOG.dialects().stream().filter(dialect -> dialect.recognizes(new Fingerprint(product, version))))
                .extracting(dialect -> dialect.entry().id())
                .isEqualTo(Stream.ofNullable(id).toList());
    }

    @Test
    void anUnknownProductIsRefusedByNameUnlessATargetIsNamed() {
        DataSource acme = renamed(DataSource.class, Server.postgres().system().dataSource());
        assertThatThrownBy(JdbcTarget.of("warehouse", acme, null)::open)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("warehouse", "Dromedary", "not in the catalog");
        try (Session named = JdbcTarget.of("warehouse", acme, "postgresql").open()) {
            assertThat(named.describe("nothing")).isEmpty();
        }
    }

    /** A real server that gives another product's name. */
    private static <T> T renamed(Class<T> type, Object real) {
        return type.cast(Proxy.newProxyInstance(
                CatalogTest.class.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "getDatabaseProductName" -> "Dromedary";
                    case "getConnection", "getMetaData" ->
                        renamed(method.getReturnType(), method.invoke(real, arguments));
                    default -> method.invoke(real, arguments);
                }));
    }

    @Test
    void aMissingDriverIsNamedWithoutThePassword() {
        DataSource none = new UrlDataSource("jdbc:nothing://loader:s3cret@127.0.0.1/db?password=s3cret", "", "");
        assertThatThrownBy(JdbcTarget.of("warehouse", none, null)::open)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("driver on the class path")
                .satisfies(error -> assertThat(error + " " + error.getCause()).doesNotContain("s3cret"));
    }
}
