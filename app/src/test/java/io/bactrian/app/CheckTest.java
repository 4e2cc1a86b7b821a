package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoDatabase;
import io.bactrian.testkit.MongoServer;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckTest {
    private static final String TABLE = "create table t(id int primary key, v varchar(20))";

    @TempDir
    Path folder;

    /** Each finding as one line, with single spaces. */
    private static String check(int code, String route) {
        return Outcome.of("check", route).exits(code).out().replaceAll(" +", " ");
    }

    private static List<String> tables(Shop shop) {
        String schema = shop.target.product() == Product.POSTGRESQL ? "'public'" : "database()";
        return shop.target.rows(
                "select concat(table_name, '.', column_name) from information_schema.columns where table_schema = "
                        + schema + " order by 1");
    }

    @Test
    void saysWhatAStartWouldDoAndWritesNothing() {
        try (Shop shop = new Shop(folder).both(TABLE)) {
            shop.source.execute("alter table t add note text", "create table fresh(id int primary key)");

            assertThat(check(0, shop.route()))
                    .containsSubsequence(
                            "Source of", "INFO", "snapshot", "Target of", "The table fresh would be created.")
                    .contains("note would be added to public.t", "2 table(s), 0 error(s), 0 warning(s)");
            assertThat(check(1, shop.route("createTables: false", "schemaEvolution: fail")))
                    .contains(
                            "ERROR public.fresh: It would stop",
                            "createTables is false. Create it.",
                            "ERROR public.t",
                            "lacks the column note");
            assertThat(check(1, shop.route("entity.public.t.keyColumns: idd")))
                    .contains("ERROR public.t", "key column idd");
            assertThat(Outcome.of("check", shop.route("entity.public.tt.insertConflictStrategy: SKIP"))
                            .exits(2)
                            .err())
                    .contains("Did you mean public.t?");

            assertThat(tables(shop)).containsExactly("t.id", "t.v");
            assertThat(shop.slots()).isEmpty();
            assertThat(shop.source.rows("select pubname from pg_publication")).isEmpty();
        }
    }

    @Test
    void warnsOfTwoRoutesThatCanRemoveEachOthersRowsAndOfTwoThatCannotConverge() {
        try (Shop shop = new Shop(folder).both("create table t(id int primary key, origin text)")) {
            BiFunction<String, String, String> both = (one, other) -> {
                String second = shop.yaml(other)
                        .replace("id: " + shop.name, "id: second")
                        .replace(":shop\n", ":second\n");
                return shop.file("two.yaml", shop.yaml(one) + second.substring(second.indexOf("- route:")));
            };
            String careful = "onTruncate: FAIL\nstaleRows: KEEP";

            assertThat(check(1, both.apply(careful, "onTruncate: FAIL")))
                    .contains("WARNING public.t: The pipeline ", " writes to t too");
            check(0, both.apply(careful, careful));
            check(0, both.apply("constant.origin: EU", "constant.origin: US"));

            String back = shop.yaml()
                    .replace("id: " + shop.name, "id: back")
                    .replace("warehouse", "origin")
                    .replace(shop.source.name(), "\0")
                    .replace(shop.target.name(), shop.source.name())
                    .replace("\0", shop.target.name());
            assertThat(check(1, shop.file("ring.yaml", shop.yaml() + back)))
                    .contains("may not converge", "set versionColumn");
        }
    }

    @Test
    void findsKeysThatAreNotEnforcedAndModesThatAreRefused() {
        try (Shop shop = new Shop(folder)
                .both(
                        "create table parent(id int primary key)",
                        "create table child(id int primary key references parent)",
                        "create table log(v text)",
                        "create table loose(id int)")) {
            shop.source.execute("alter table loose add primary key (id)");

            assertThat(check(1, shop.route("insertConflictStrategy: SKIP", "applyMode: BATCH_OPTIMIZED")))
                    .contains("WARNING public.loose: SKIP cannot take effect", "Add a primary key")
                    .contains("ERROR public.parent", "entity.public.parent.applyMode=TRANSACTIONAL")
                    .contains("ERROR public.log", "REPLICA IDENTITY FULL", "entity.public.log.keyColumns")
                    .doesNotContain("public.child:");
        }
    }

    @ParameterizedTest
    @EnumSource
    void namesEachPairOfColumnsThatCouldLoseAValueAndNoOther(Product product) {
        boolean postgres = product == Product.POSTGRESQL;
        try (Shop shop = new Shop(folder, product)) {
            shop.source.execute(
                    "create table t(code varchar(9) primary key, name text, n bigint, price numeric(9, 4), f float8, at timestamp,"
                            + " ok_n int, ok_text varchar(5), ok_price numeric(5, 1), ok_at timestamp(0), ok_id uuid, ok_flag boolean, ok_day date)");
            if (postgres) {
                shop.target.execute(
                        "create collation loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
            }
            shop.target.execute("create table t(code varchar(9) "
                    + (postgres ? "collate loose" : "character set latin1") + " primary key,"
                    + " name varchar(20), n int, price decimal(9, 2), f float4, at date, ok_n decimal(10, 0), ok_text text, ok_price decimal(9, 2),"
                    + " ok_at " + (postgres ? "timestamp" : "datetime")
                    + ", ok_id char(36), ok_flag smallint, ok_day date)");

            String said = check(1, shop.route());

            assertThat(said)
                    .contains(
                            "longer than 20 characters",
                            "not between -2147483648 and 2147483647",
                            "more than 2 digits after the point",
                            "floating point would round it",
                            "it has a time of day",
                            "WARNING public.t: The unique column code")
                    .doesNotContain("ok_", "ERROR");
            assertThat(said.contains("a character that latin1 lacks")).isEqualTo(!postgres);
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachMissingPrivilegeComesWithAStatementThatMendsIt(Product product) {
        try (Shop shop = new Shop(folder, product).both(TABLE)) {
            shop.source.execute("alter table t add note int", "create table fresh(id int primary key)");
            shop.target.execute("insert into t values (1, 'local')");
            String user = shop.name + "_loader";
            if (product == Product.POSTGRESQL) {
                shop.target.execute(
                        "create role " + user + " login password 'two-humps'",
                        "revoke create on schema public from public");
            } else {
                shop.target.execute("create user " + user + " identified by 'two-humps'");
            }
            shop.target.execute("grant select, insert on t to " + user);
            String route = shop.file(
                    "route.yaml", shop.yaml().replace("username: " + shop.target.user(), "username: " + user));

            String said = check(1, route);

            assertThat(said)
                    .contains(
                            "state cannot be kept",
                            "GRANT UPDATE, DELETE ON",
                            "ERROR public.fresh",
                            "ERROR public.t: The column(s) note",
                            "4 error(s)");
            assertThat(tables(shop)).containsExactly("t.id", "t.v");
            assertThat(shop.target.rows("select v from t")).containsExactly("local");
            said.lines()
                    .filter(line -> line.contains("un: "))
                    .forEach(line -> shop.target.execute(line.replaceFirst(".*un: (.*);.*", "$1")));
            check(0, route);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"#a+b&c%41)d é", "x)&y=z 100% \uD83D\uDC2B", "#%zz&&b=c&", " ?a=b;'c' \\d"})
    void aPasswordMayHoldAnySign(String password) {
        try (Shop shop = new Shop(folder)) {
            shop.both(TABLE)
                    .source
                    .execute("create role " + shop.name + " superuser login password $p$" + password + "$p$");
            String yaml = shop.yaml("insertConflictStrategy: ' Skip '")
                    .replace(": " + shop.source.user() + "\n", ": " + shop.name + "\n")
                    .replace(shop.source.password(), "'" + password.replace("'", "''") + "'");

            check(0, shop.file("route.yaml", yaml));
            assertThat(check(1, shop.file("route.yaml", yaml.replace("assword: '", "assword: 'x"))))
                    .contains("2 error(s)");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void theTablesThatAPipelineCreatedFromMySqlGiveNoFinding(Product product) throws Exception {
        try (Shop shop = new Shop(folder, Product.MYSQL, product);
                Host host = new Host()) {
            shop.source.execute(
                    "create table t(id varchar(9) primary key, a tinyint, b int unsigned, c bigint unsigned, d decimal(9, 3),"
                            + " e float, f text, g enum('x', 'long'), h set('p', 'q'), i json, j varbinary(4), k blob, l bit(3), m year,"
                            + " n time(3), o datetime, p timestamp(2) null, q char(3), r boolean, s longtext)",
                    "insert into t (id) values ('a')");
            host.start(shop);

            String said = Outcome.of("check", shop.route()).out();
            assertThat(said).contains("snapshotLockingMode=minimal", "0 error(s)");
            assertThat(said.substring(said.indexOf("Target of"))).doesNotContain("WARNING");

            shop.source.execute("create table u(id int primary key, n int unsigned)");
            shop.target.execute("create table u(id int primary key, n int)");
            assertThat(check(1, shop.route()))
                    .contains("The column n is int unsigned", "not between -2147483648 and 2147483647");
        }
    }

    @Test
    void mongoDbIsCheckedAtEitherEndAndGetsNoCollection() {
        MongoServer server = MongoServer.replicaSet();
        MongoDatabase documents = server.newDatabase();
        documents.getCollection("people").insertOne(new Document("_id", 1));
        try (Shop shop = new Shop(folder)) {
            shop.source.execute(TABLE);
            String to = shop.yaml()
                    .replace(
                            "jdbc:warehouse",
                            "mongodb:documents?directConnection=true&hosts=" + server.host() + ":" + server.port()
                                    + "&database=" + documents.getName());
            String from = shop.yaml()
                    .replace("debezium-postgres", "debezium-mongodb")
                    .replaceFirst(
                            "(?s)databaseHostname.*?      steps",
                            "mongodbConnectionString: '" + server.uri() + "'\n        databaseIncludeList: "
                                    + documents.getName() + "\n      steps");

            assertThat(check(0, shop.file("to.yaml", to))).contains("1 table(s)", "privileges are not checked");
            assertThat(check(0, shop.file("from.yaml", from))).contains("The table people would be created");

            assertThat(documents.listCollectionNames()).containsExactly("people");
            assertThat(tables(shop)).isEmpty();
        } finally {
            documents.drop();
        }
    }

    @Test
    void aTargetThatIsOnlyWrittenToGetsNoFileAndNoState() {
        try (Shop shop = new Shop(folder).both(TABLE)) {
            String yaml = shop.yaml("insertConflictStrategy: FAIL", "stateStore: file:" + folder.resolve("state"))
                    .replace("bactrian:jdbc:warehouse", "bactrian:file:" + folder.resolve("out"));

            assertThat(check(1, shop.file("route.yaml", yaml)))
                    .contains("WARNING This target never refuses a duplicate", "0 error(s)");
            assertThat(folder.toFile().list()).containsExactly("route.yaml");
        }
    }

    @Test
    void aBlankIdAndAPlaceholderWithoutAValueAreRefused() {
        try (Shop shop = new Shop(folder)) {
            String route = shop.file("route.yaml", shop.yaml().replace("id: " + shop.name, "id:"));

            assertThat(Outcome.of("check", route).exits(2).err()).contains("needs an id");
            shop.file(
                    "route.yaml",
                    shop.yaml().replace("databaseUser: " + shop.source.user(), "databaseUser: '{{cdc.user}}'"));
            assertThat(Outcome.of("check", route).exits(2).err()).contains("line 15: {{cdc.user}} has no value");
        }
    }

    @Test
    void aServerOutOfReachIsAFindingAndTheOtherIsStillChecked() {
        try (Shop shop = new Shop(folder).both(TABLE);
                Proxy proxy = shop.target.newProxy()) {
            proxy.refuse();
            String yaml = shop.yaml()
                    .replace(shop.target.jdbcUrl(), shop.target.jdbcUrl(proxy))
                    .replace("databasePassword: two-humps", "databasePassword: two-humps-wrong");

            assertThat(check(1, shop.file("route.yaml", yaml)))
                    .containsSubsequence(
                            "password authentication failed",
                            "Cannot connect to \"warehouse\"",
                            "Check the host",
                            "2 error(s)")
                    .doesNotContain("humps");
        }
    }

    @Test
    void knowsAPipelineThatHasRunAndASlotOrAStateThatIsGone() throws Exception {
        try (Shop shop = new Shop(folder).both(TABLE)) {
            try (Host host = new Host()) {
                host.start(shop)
                        .ask(
                                200,
                                "PUT",
                                "entities/public.t",
                                "{'entityType':{'type':'Target','insertConflictStrategy':'FAIL'}}");

                assertThat(check(0, shop.route())).contains("FAIL was set live");
            }
            shop.target.execute("alter table bactrian_format rename to hidden");
            assertThat(check(1, shop.route())).containsPattern("ERROR .*slot bactrian_" + shop.name);

            shop.target.execute("alter table hidden rename to bactrian_format");
            Shop.eventually()
                    .ignoreExceptions()
                    .untilAsserted(
                            () -> shop.source.rows("select pg_drop_replication_slot('bactrian_" + shop.name + "')"));
            assertThat(check(1, shop.route())).containsPattern("ERROR .*slot.*bactrian remove");
        }
    }
}
