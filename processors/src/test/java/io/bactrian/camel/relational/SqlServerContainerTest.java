package io.bactrian.camel.relational;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.UUID;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.testcontainers.containers.GenericContainer;

/** A real SQL Server. See {@link ContainerOrigin}. */
class SqlServerContainerTest extends RelationalSourceContract<ContainerOrigin> {
    private static GenericContainer<?> server;

    @BeforeAll
    static void startTheServer() {
        ContainerOrigin.require("sqlserver");
        GenericContainer<?> container = new GenericContainer<>("mcr.microsoft.com/mssql/server:2022-latest");
        container
                .withEnv("ACCEPT_EULA", "Y")
                .withEnv("MSSQL_AGENT_ENABLED", "true")
                .withEnv("MSSQL_SA_PASSWORD", ContainerOrigin.PASSWORD);
        server = ContainerOrigin.started(container, 1433, "Recovery is complete");
    }

    @Override
    protected ContainerOrigin open() throws SQLException {
        String url = "jdbc:sqlserver://" + server.getHost() + ":" + server.getFirstMappedPort() + ";encrypt=false";
        ContainerOrigin database =
                new ContainerOrigin(DriverManager.getConnection(url, "sa", ContainerOrigin.PASSWORD)) {
                    @Override
                    public String uri() {
                        return "bactrian:debezium-sqlserver:shop?" + address(server)
                                + "&databaseUser=sa&databasePassword=" + PASSWORD + "&databaseNames=" + id
                                + "&additionalProperties.database.encrypt=false";
                    }

                    @Override
                    public String fold(String name) {
                        return name;
                    }

                    @Override
                    public String schema() {
                        return "dbo";
                    }

                    /** The first table makes the capture job, which fails while the agent is starting. */
                    @Override
                    public void create(String table, String columns) {
                        run("create table " + table + " (" + columns + ")");
                        eventually()
                                .ignoreExceptions()
                                .untilAsserted(() ->
                                        run("exec sys.sp_cdc_enable_table @source_schema = 'dbo', @source_name = '"
                                                + table + "', @role_name = null"));
                    }
                };
        database.run("create database " + id, "use " + id, "exec sys.sp_cdc_enable_db");
        return database;
    }

    @Test
    void itsOwnTypesArriveInBothPhases() {
        origin.create(
                "kinds",
                "id int primary key, tiny tinyint, cash money, guid uniqueidentifier, words nvarchar(max), d date, ts datetime2(6), tz datetimeoffset(3)");
        UUID guid = UUID.randomUUID();
        String row = ", 255, -922337203685477.5808, '" + guid
                + "', N'é🐫', '0001-01-01', '9999-12-31 23:59:59.999999', '2025-01-01 12:00:00.123 +02:00')";
        origin.execute("insert into kinds values (1" + row);
        start(FAIL);
        origin.execute("insert into kinds values (2" + row, "update kinds set id = id + 2");
        String values = "|255|-922337203685477.5808|" + guid + "|é🐫|0001-01-01|9999-12-31 23:59:59.999999|t";
        expect(
                "select id, tiny, cash, guid, words, d, ts, tz = '2025-01-01 10:00:00.123Z' from kinds order by 1",
                "3" + values,
                "4" + values);
    }
}
