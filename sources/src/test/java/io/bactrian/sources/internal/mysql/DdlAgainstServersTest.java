package io.bactrian.sources.internal.mysql;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Server;
import io.debezium.config.Configuration;
import io.debezium.connector.mysql.MySqlConnectorConfig;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** After each statement, the definition that {@link Ddl} has worked out is the one in the server's own catalog. */
class DdlAgainstServersTest {
    private static final String BOTH = """
            create table n(a bool, b int1 unsigned, c middleint zerofill, d integer(4), e serial, f dec, g fixed(7,2), h real, i double precision, j float(30), k float(7,2), l bit, m bit(9), o year)
            create table s(a char, b national char varying(5), c nchar(2), d long, e long varbinary, f text(70), g char(3) byte, h varchar(3) ascii, i char(2) binary, j varchar(4) collate latin1_bin, k tinytext charset binary, l json, m set('a ', 'b'), p point, q blob(300)) default charset = utf8 comment 'charset latin1'
            create table d(a date not null, b time(3), c datetime(6) default current_timestamp(6) on update current_timestamp(6), e timestamp(2) null, constraint u unique key (a), check (b is not null)) partition by key (a) partitions 2
            create table t(id int key, a int, b varchar(9), period int, system_time int, `key` int, index (a), foreign key (a) references t(id) on delete set null) collate latin1_swedish_ci
            create table copy (like t)
            alter table copy change a b int, change b a varchar(9)
            alter table copy rename column a to b, rename column b to a, add c char(2) after b
            alter table copy modify id bigint after c, add x int first, add y int after id, modify a int first
            alter table copy drop column period, drop column `key`, add column period text, add (p int, q int, unique (p))
            alter table copy default charset utf8mb4, add r varchar(3)
            alter table copy convert to character set utf8mb4 collate utf8mb4_bin
            alter table copy alter column p set default 3, algorithm = copy, lock = shared, force
            alter table copy drop primary key, modify q int not null, add unique by_q (q)
            alter table copy rename index by_q to k, change q q2 int not null
            drop index k on copy
            create unique index two using btree on copy (id desc, q2)
            alter table copy add constraint pk primary key (x, b(3))
            alter table copy drop primary key
            alter table copy add z int, engine InnoDB row_format = dynamic, order by id, z
            /*!50100 alter table copy add v int */ /* 99999 , add w int */ # add u int
            alter table d add f int remove partitioning
            alter table d drop constraint u
            """;
    private static final String MARIADB = """
            alter table t add column if not exists extra int, add if not exists a text
            alter online table t wait 5 modify column if exists b varchar(30) default '', change if exists none other int
            alter table if exists t nowait add primary key if not exists (a), drop if exists none, drop index if exists none
            alter table t add note text after system_time, add index if not exists by_b (b)
            alter table t add index (a, b), algorithm = nocopy
            set statement lock_wait_timeout = 5 for alter table t add u uuid, add i inet6 invisible, add g int as (id) persistent
            alter table t rename column if exists note to remark, page_compressed = 0
            create or replace table n(id int not null, s date not null, e date not null, v varchar(3) charset utf8mb4 collate uca1400_ai_ci, period for p(s, e))
            create or replace unique index one on n(id) wait 1
            /*M!100500 alter table n drop period for p */
            """;
    private static final String MYSQL = """
            alter table t add g int generated always as (id + 1) virtual invisible, add p point srid 4326, add j json default (json_array())
            alter table t add unique ((id + 2)), add constraint c check (id > 0) not enforced, alter column g set visible
            alter table t add i int, algorithm = instant
            """;

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void theDefinitionsAreTheCatalogs(Product product) throws SQLException {
        try (Database database = Server.of(product).newDatabase();
                MySqlSql sql = new MySqlSql(database.dataSource().getConnection(), "the server")) {
            sql.execute("alter database " + database.name() + " charset utf8mb4");
            DebeziumOptions options = selecting(database.name());
            MySqlCatalog catalog = new MySqlCatalog(sql, options);
            RecordedEffects effects = new RecordedEffects();
            SoftAssertions softly = new SoftAssertions();
            for (String statement :
                    (BOTH + (sql.isMariaDb() ? MARIADB : MYSQL)).lines().toList()) {
                sql.execute(statement);
                assertThat(effects.run(
                                new LoggedStatement(statement, database.name(), 0, sql.isMariaDb(), false, true)))
                        .as(statement)
                        .noneMatch(note -> note.startsWith("unknown"));
                for (MySqlCatalog.Entry entry : catalog.tables().values()) {
                    MySqlTable own =
                            requireNonNull(effects.tables.get(entry.table().tableName()));
                    softly.assertThat(describe(own)).as(statement).containsExactlyElementsOf(describe(entry.table()));
                }
                softly.assertAll();
            }
        }
    }

    private static List<String> describe(MySqlTable table) {
        return table.columns().stream()
                .map(column -> List.of(
                                column.toColumn(),
                                column.reading(),
                                column.type(),
                                column.charset(),
                                column.required(),
                                column.counted(),
                                column.generated(),
                                table.key().indexOf(column.name()),
                                table.charset())
                        .toString())
                .toList();
    }

    private static DebeziumOptions selecting(String database) {
        Configuration config = Configuration.from(Map.of(
                "connector.class", "MySqlConnector",
                "topic.prefix", "test",
                "database.hostname", "unused",
                "database.user", "unused",
                "database.server.id", "1",
                "database.include.list", database));
        return DebeziumOptions.of("debezium-mysql:test", Map.of(), Set.of(), unused -> config)
                .parsedBy(MySqlConnectorConfig::new, MySqlConnectorConfig.ALL_FIELDS);
    }
}
