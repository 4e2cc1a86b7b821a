package io.bactrian.camel.relational;

import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.images.builder.Transferable;

/** A real Oracle. See {@link ContainerOrigin}. Each test has a schema of its own. */
class OracleContainerTest extends RelationalSourceContract<ContainerOrigin> {
    private static final String SETUP = """
            shutdown immediate
            startup mount
            alter database archivelog;
            alter database open;
            alter pluggable database all open;
            alter database add supplemental log data;
            create user c##cdc identified by "%s" container = all;
            grant dba, logmining, set container, unlimited tablespace to c##cdc container = all;
            grant execute on dbms_logmnr to c##cdc container = all;
            """.formatted(ContainerOrigin.PASSWORD);

    private static GenericContainer<?> server;

    @BeforeAll
    static void startTheServer() {
        ContainerOrigin.require("oracle");
        GenericContainer<?> container = new GenericContainer<>("gvenzl/oracle-free:23-full");
        container
                .withEnv("ORACLE_PASSWORD", ContainerOrigin.PASSWORD)
                .withCopyToContainer(Transferable.of(SETUP), "/container-entrypoint-initdb.d/setup.sql");
        server = ContainerOrigin.started(container, 1521, "DATABASE IS READY TO USE");
    }

    @Override
    protected ContainerOrigin open() throws SQLException {
        String url = "jdbc:oracle:thin:@//" + server.getHost() + ":" + server.getFirstMappedPort() + "/FREEPDB1";
        ContainerOrigin database =
                new ContainerOrigin(DriverManager.getConnection(url, "system", ContainerOrigin.PASSWORD)) {
                    @Override
                    public String uri() {
                        return "bactrian:debezium-oracle:shop?" + address(server)
                                + "&databaseUser=RAW(c##cdc)&databasePassword=" + PASSWORD
                                + "&databaseDbname=FREE&databasePdbName=FREEPDB1&tableIncludeList=" + schema()
                                + "[.].*";
                    }

                    @Override
                    public String schema() {
                        return fold(id);
                    }

                    @Override
                    public void create(String table, String columns) {
                        run(
                                "create table " + schema() + "." + table + " ("
                                        + columns.replace(" int ", " number(9) ") + ")",
                                "alter table " + schema() + "." + table + " add supplemental log data (all) columns");
                    }
                };
        database.run("create user " + id + " no authentication default tablespace users quota unlimited on users");
        return database;
    }

    @Test
    void anUnchangedLobStaysAndATruncateArrives() {
        origin.create("docs", "id int primary key, v varchar2(9), body clob");
        target.execute("create table docs (id int primary key, v text, body text)");
        origin.execute("insert into " + name("docs")
                + " values (1, 'old', to_clob(rpad('x', 4000, 'x')) || rpad('y', 4000, 'y'))");
        start(FAIL);
        origin.execute("update " + name("docs") + " set v = 'new'");
        expect("select v, length(body) from docs", "new|8000");
        origin.execute("truncate table " + name("docs"));
        expect("select id from docs");
    }
}
