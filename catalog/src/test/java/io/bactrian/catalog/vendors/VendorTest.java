package io.bactrian.catalog.vendors;

import io.bactrian.catalog.contract.Contract;
import io.bactrian.catalog.contract.Subject;
import io.bactrian.catalog.contract.Subject.Gap;
import io.bactrian.catalog.contract.Vendor;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.images.builder.Transferable;

/** The contract on the servers that only run in a container, or at their vendor's. See {@link Vendor}. */
@EnabledIfSystemProperty(named = "vendors", matches = ".+", disabledReason = "runs with -Dvendors=ID,...")
class VendorTest {
    private static final String PASSWORD = "Two_humps_2";

    @Nested
    class SqlServerTest extends Contract {
        @Override
        protected Subject subject() {
            return Vendor.container(
                            "sqlserver",
                            () -> new GenericContainer<>("mcr.microsoft.com/mssql/server:2022-latest")
                                    .withEnv(Map.of("ACCEPT_EULA", "Y", "MSSQL_SA_PASSWORD", PASSWORD)),
                            1433,
                            "jdbc:sqlserver://%s;encrypt=false",
                            "sa",
                            PASSWORD)
                    .plain()
                    .without(Gap.SAVEPOINTS, Gap.EXACT_TEXT);
        }
    }

    @Nested
    class OracleTest extends Contract {
        @Override
        protected Subject subject() {
            String grant =
                    "alter session set container = FREEPDB1;\ngrant select on sys.dba_pending_transactions to public;\n";
            return Vendor.container(
                            "oracle",
                            () -> new GenericContainer<>("gvenzl/oracle-free:23-slim-faststart")
                                    .withEnv(Map.of(
                                            "ORACLE_PASSWORD",
                                            PASSWORD,
                                            "APP_USER",
                                            "test",
                                            "APP_USER_PASSWORD",
                                            PASSWORD))
                                    .withCopyToContainer(
                                            Transferable.of(grant), "/container-entrypoint-startdb.d/grant.sql"),
                            1521,
                            "jdbc:oracle:thin:@%s/FREEPDB1",
                            "test",
                            PASSWORD)
                    .without(Gap.LOADER, Gap.LOCKS, Gap.EXACT_TEXT);
        }
    }

    @Nested
    class Db2Test extends Contract {
        @Override
        protected Subject subject() {
            return Vendor.container(
                            "db2",
                            () -> new GenericContainer<>("icr.io/db2_community/db2:11.5.9.0")
                                    .withPrivilegedMode(true)
                                    .withEnv(Map.of(
                                            "LICENSE",
                                            "accept",
                                            "DBNAME",
                                            "test",
                                            "DB2INST1_PASSWORD",
                                            PASSWORD,
                                            "ARCHIVE_LOGS",
                                            "false")),
                            50000,
                            "jdbc:db2://%s/test",
                            "db2inst1",
                            PASSWORD)
                    .plain()
                    .without(Gap.EXACT_TEXT);
        }
    }

    @Nested
    class InformixTest extends Contract {
        @Override
        protected Subject subject() {
            return Vendor.container(
                            "informix",
                            () -> new GenericContainer<>("icr.io/informix/informix-developer-database:latest")
                                    .withPrivilegedMode(true)
                                    .withEnv(Map.of(
                                            "LICENSE",
                                            "accept",
                                            "DB_LOCALE",
                                            "en_US.utf8",
                                            "RUN_FILE_POST_INIT",
                                            "test.sh"))
                                    .withCopyToContainer(
                                            Transferable.of("echo 'create database test with log' | dbaccess", 0755),
                                            "/opt/ibm/config/test.sh"),
                            9088,
                            "jdbc:informix-sqli://%s/test:INFORMIXSERVER=informix;DELIMIDENT=y;DB_LOCALE=en_US.utf8",
                            "informix",
                            "in4mix")
                    .plain()
                    .without(Gap.SAVEPOINTS, Gap.EXACT_TEXT);
        }
    }

    @Nested
    class CockroachDbTest extends Contract {
        @Override
        protected Subject subject() {
            return Vendor.container(
                            "cockroachdb",
                            () -> new GenericContainer<>("cockroachdb/cockroach:v24.3.0")
                                    .withCommand("start-single-node", "--insecure"),
                            26257,
                            "jdbc:postgresql://%s/defaultdb",
                            "root",
                            "")
                    .plain();
        }
    }

    @Nested
    class YugabyteDbTest extends Contract {
        @Override
        protected Subject subject() {
            return Vendor.container(
                            "yugabytedb",
                            () -> new GenericContainer<>("yugabytedb/yugabyte:latest")
                                    .withCommand(
                                            "bin/yugabyted",
                                            "start",
                                            "--background=false",
                                            "--callhome=false",
                                            "--tserver_flags=yb_enable_read_committed_isolation=true"),
                            5433,
                            "jdbc:postgresql://%s/yugabyte",
                            "yugabyte",
                            "yugabyte")
                    .plain()
                    .without(Gap.ONE_OF_EQUAL_ROWS);
        }
    }

    @Nested
    class SingleStoreTest extends Contract {
        @Override
        protected Subject subject() {
            return Vendor.container(
                            "singlestore",
                            () -> new GenericContainer<>("ghcr.io/singlestore-labs/singlestoredb-dev:latest")
                                    .withEnv("ROOT_PASSWORD", PASSWORD),
                            3306,
                            "jdbc:mariadb://%s/test?createDatabaseIfNotExist=true",
                            "root",
                            PASSWORD)
                    .plain()
                    .without(Gap.SAVEPOINTS, Gap.UNIQUE, Gap.FOREIGN_KEYS, Gap.ONE_OF_EQUAL_ROWS, Gap.EXACT_TEXT);
        }
    }

    /** The contract's own tables need {@code EnableNewPrimaryKeysByDefault}. */
    @Nested
    class VerticaTest extends Contract {
        @Override
        protected Subject subject() {
            return Vendor.external("vertica")
                    .plain()
                    .without(Gap.SAVEPOINTS, Gap.UNIQUE, Gap.FOREIGN_KEYS, Gap.ONE_OF_EQUAL_ROWS);
        }
    }

    @Nested
    class HanaTest extends Contract {
        @Override
        protected Subject subject() {
            return Vendor.external("hana").plain().without(Gap.SAVEPOINTS, Gap.ONE_OF_EQUAL_ROWS);
        }
    }

    @Nested
    class AseTest extends Contract {
        @Override
        protected Subject subject() {
            return Vendor.external("ase").plain().without(Gap.SAVEPOINTS, Gap.FOREIGN_KEYS, Gap.EXACT_TEXT);
        }
    }

    @Nested
    class IbmITest extends Contract {
        @Override
        protected Subject subject() {
            return Vendor.external("ibm-i").plain().without(Gap.SAVEPOINTS, Gap.EXACT_TEXT);
        }
    }

    @Nested
    class SnowflakeTest extends Contract {
        @Override
        protected Subject subject() {
            return Vendor.external("snowflake")
                    .plain()
                    .without(Gap.SAVEPOINTS, Gap.UNIQUE, Gap.FOREIGN_KEYS, Gap.ONE_OF_EQUAL_ROWS);
        }
    }
}
