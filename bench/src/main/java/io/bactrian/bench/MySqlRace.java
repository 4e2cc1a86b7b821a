package io.bactrian.bench;

import io.bactrian.bench.Race.Outcome;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Requirement;
import io.bactrian.testkit.Server;
import io.bactrian.testkit.Sql;
import io.bactrian.testkit.UrlDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One contender's run of a stream from MySQL, into a second MySQL or into PostgreSQL. Both targets commit durably. */
final class MySqlRace {
    private static final String TABLE = "create table t0(id bigint primary key, customer int, status varchar(20),"
            + " total decimal(12, 2), quantity int, created timestamp(6), paid bit(1), note text)";
    private static final String ROW = "g, g % 10007, 'new', g % 100000 / 100, g % 10,"
            + " timestamp '2024-01-01 00:00:00' + interval g second, g % 2 = 0, left(sha2(g, 256), 32)";

    /** The workload of the same name, in MySQL's dialect: {@code body} is transaction number {@code i}. */
    record Load(long transactions, String body, long changes, long lastId) {
        static Load inserts(long rows) {
            return new Load(
                    rows / 1000,
                    "insert into t0 with recursive ids(g) as (select i * 1000 - 999 union all select g + 1 from ids"
                            + " where g < i * 1000) select " + ROW + " from ids;",
                    rows,
                    rows);
        }

        static Load mixed(long changes) {
            String update = " update t0 set quantity = quantity + 1, status = 'changed' where id = (i + %d) div %d;";
            return new Load(
                    changes / 4,
                    "insert into t0 select " + ROW + " from (select i as g) one;" + update.formatted(1, 2)
                            + update.formatted(2, 3) + update.formatted(6, 7),
                    changes,
                    changes / 4);
        }
    }

    private final Stage stage;
    private final Load load;
    private final Server origin = Server.mysql();
    private final UrlDataSource source = fresh(origin);

    MySqlRace(Stage stage, Load load) {
        this.stage = stage;
        this.load = load;
        new Sql(source)
                .execute("create procedure fill() begin declare i bigint default 1; while i <= " + load.transactions
                        + " do start transaction; " + load.body + " commit; set i = i + 1; end while; end");
    }

    Outcome bactrianIntoMySql() {
        return intoMySql(this::bactrian);
    }

    Outcome replicaIntoMySql() {
        return intoMySql(target -> new MySqlReplica(origin.system(), new Sql(target)));
    }

    Outcome bactrianIntoPostgres() {
        return intoPostgres(this::bactrian);
    }

    Outcome sinkIntoPostgres() {
        return intoPostgres(this::sink);
    }

    private Outcome intoMySql(Function<UrlDataSource, Replicator> contender) {
        Server second = Server.secondMysql();
        UrlDataSource target = fresh(second);
        new Sql(target)
                .execute("set global server_id = 2, global innodb_flush_log_at_trx_commit = 1, global sync_binlog = 1");
        return run(target, process(second), contender);
    }

    private Outcome intoPostgres(Function<UrlDataSource, Replicator> contender) {
        UrlDataSource target = stage.target.fresh("db");
        new Sql(target).execute(Workload.inserts(0).create());
        return run(target, stage.target.process(), contender);
    }

    private Outcome run(UrlDataSource target, ProcessHandle server, Function<UrlDataSource, Replicator> contender) {
        try (Replicator process = contender.apply(target);
                Gauge gauge = new Gauge(target)) {
            process.freeze();
            new Sql(source).execute("call fill()");
            long expected = Checksum.of(source, 1, "true");
            process.thaw();
            return new Stopwatch(process(origin), server, process)
                    .time(
                            load.changes,
                            () -> gauge.highestId() == load.lastId,
                            () -> Checksum.of(target, 1, "true") == expected);
        }
    }

    private Replicator bactrian(UrlDataSource target) {
        Bactrian.Step from = new Bactrian.Step(
                "bactrian:debezium-mysql:source",
                Map.of(
                        "databaseHostname", origin.host(),
                        "databasePort", origin.port(),
                        "databaseUser", source.user(),
                        "databasePassword", source.password(),
                        "databaseIncludeList", "db"));
        Bactrian.Step to = new Bactrian.Step("bactrian:jdbc:target", Map.of());
        return new Bactrian(stage, "bench", from, to, List.of(Bactrian.pool(target))).awaitPhase("STREAMING").process;
    }

    private Replicator sink(UrlDataSource target) {
        Child peer = Contender.launchSink(
                stage, target, false, """
                connector.class=io.debezium.connector.mysql.MySqlConnector
                schema.history.internal=io.debezium.relational.history.MemorySchemaHistory
                include.schema.changes=false
                database.server.id=77
                database.include.list=db
                database.port=%d
                database.user=%s
                database.password=%s
                """.formatted(origin.port(), source.user(), source.password()));
        peer.await(
                "the peer streams",
                Duration.ofMillis(100),
                () -> !readers(origin).isEmpty());
        return peer;
    }

    private static List<String> readers(Server server) {
        return server.system().rows("select id from performance_schema.processlist where command like 'Binlog Dump%'");
    }

    /** An empty table in the database {@code db}, with no reader left of an earlier race. */
    private static UrlDataSource fresh(Server server) {
        Database system = server.system();
        readers(server).forEach(id -> system.execute("kill " + id));
        system.execute(
                "set global time_zone = '+00:00', global innodb_buffer_pool_size = 512 * 1024 * 1024,"
                        + " global innodb_redo_log_capacity = 1024 * 1024 * 1024,"
                        // A frozen reader must not lose its connection.
                        + " global net_write_timeout = 600",
                "drop database if exists db",
                "create database db",
                "use db",
                TABLE);
        return new UrlDataSource(
                Product.MYSQL.jdbcUrl(server.host(), server.port(), "db"), system.user(), system.password());
    }

    private static ProcessHandle process(Server server) {
        try {
            String id = Files.readString(
                    Path.of(server.system().rows("select @@pid_file").get(0)));
            return ProcessHandle.of(Long.parseLong(id.strip())).orElseThrow();
        } catch (IOException e) {
            throw Requirement.missing("Counting the processor time of MySQL needs an installed one. Set MYSQL_HOME");
        }
    }
}
