package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoDatabase;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.MongoServer;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Proxy;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code schemaEvolution=FOLLOW} from PostgreSQL, and the statements that the other settings give in its place. */
class FollowTest extends PipelineTestSupport {
    private static final String FOLLOW = FAIL + "&schemaEvolution=FOLLOW";

    /** Each table has two rows at the source, and the same definition in the target. */
    private void tables(String... names) {
        for (String name : names) {
            String create = "create table " + name + "(id int primary key, s varchar(9) not null, n int not null)";
            source.execute(create, "insert into " + name + " values (1, 'one', 1), (2, 'two', 2)");
            target.execute(create);
        }
    }

    private List<String> reloaded() {
        return pipeline().notifications().stream()
                .filter(notification -> notification.title().endsWith("is reloaded"))
                .map(notification -> notification.entity())
                .toList();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void eachKindOfMigrationIsFollowed(Product to) {
        databases(to);
        tables("renamed", "swapped", "relaxed", "dropped", "typed", "parsed", "rekeyed", "serial", "moved", "mixed");
        start(FOLLOW);

        source.execute(
                "alter table renamed rename s to word",
                "insert into renamed values (3, 'three', 3)",
                "alter table swapped rename s to x; alter table swapped rename n to s; alter table swapped rename x to n",
                "alter table relaxed alter s drop not null",
                "insert into relaxed values (3, null, 3)",
                "alter table dropped drop s",
                "insert into dropped values (3, 3)",
                "alter table typed alter n type text using n || ' years'",
                "insert into typed values (3, 'three', 'young')",
                "alter table parsed alter s type int using length(s)",
                "alter table rekeyed drop constraint rekeyed_pkey, add primary key (id, s)",
                "insert into rekeyed values (1, 'twin', 3)",
                "alter table serial drop constraint serial_pkey, add chip serial primary key",
                "insert into serial values (1, 'twin', 3)",
                "delete from serial where id = 2",
                "alter table moved rename to arrived",
                "delete from arrived where id = 1",
                "update mixed set s = 'before'; alter table mixed rename s to word; alter table mixed rename to blended;"
                        + " update blended set word = 'after' where id = 2");

        expectSame(
                "select id, word, n from renamed order by id",
                "select id, s, n from swapped order by id",
                "select * from relaxed order by id",
                "select * from typed order by id",
                "select * from parsed order by id",
                "select * from rekeyed order by id, s",
                "select * from serial order by chip",
                "select * from arrived",
                "select id, word, n from blended order by id");
        expect("select id, s from dropped order by id", "1|one", "2|two", "3|NULL");
        eventually().untilAsserted(() -> assertThat(differences()).isEmpty());
        assertThat(pipeline().entities()).hasSize(10).allMatch(entity -> entity.state() == State.RUNNING);
        assertThat(said("Schema change followed for public.renamed"))
                .containsExactly("The source has renamed the column s to word.");
        assertThat(reloaded())
                .doesNotContain(
                        "public.renamed", "public.relaxed", "public.dropped", "public.arrived", "public.blended");
    }

    @Test
    void alterationsWaitTheirTurnInTheBacklogAndAcrossARestart() throws Exception {
        databases();
        tables("t", "away", "marks");
        start(FOLLOW);
        target.execute("insert into t values (3, 'own', 0)");
        source.execute("insert into t values (3, 'three', 3)");
        expectStop("t", "{id=3}");

        source.execute(
                "update t set s = 'a' where id = 1",
                "alter table t rename s to word",
                "update t set word = 'b' where id = 2",
                "alter table t rename to u",
                "insert into u values (4, 'c', 4)");
        expectState("u", State.HELD);
        restart(() -> source.execute(
                "alter table u rename word to term",
                "insert into u values (5, 'd', 5)",
                "alter table away rename s to first",
                "insert into away values (3, 'x', 3)",
                "alter table away rename first to second",
                "alter table away rename to between_them",
                "insert into between_them values (4, 'y', 4)",
                "alter table between_them rename to back",
                "delete from marks"));
        expect("select id from marks");
        expectSame("select id, second, n from back order by id");
        expect("select s from t order by id", "one", "two", "own");

        target.execute("delete from t where id = 3");
        resume("t", null);
        expectSame("select id, term, n from u order by id");
        expect("select count(*) from information_schema.columns where table_name in ('t', 'u', 'back')", "6");
        assertThat(reloaded()).isEmpty();
        eventually()
                .untilAsserted(() -> assertThat(pipeline().entities())
                        .extracting(entity -> entity.name())
                        .containsExactlyInAnyOrder("public.u", "public.back", "public.marks"));
    }

    @Test
    void anAlterationWhoseAnswerIsLostTakesEffectOnce() {
        databases(Product.MARIADB);
        tables("t");
        Proxy proxy = closing(target.newProxy());
        context.getRegistry().unbind("warehouse");
        context.getRegistry().bind("warehouse", DataSource.class, target.dataSource(proxy));
        start(FOLLOW);

        proxy.loseAnswerTo("rename column");
        source.execute(
                "update t set s = 'old' where id = 1",
                "alter table t rename s to word; update t set word = 'new' where id = 2");
        expectSame("select * from t order by id", "select word from t order by id");
        assertThat(proxy.isArmed()).isFalse();
        proxy.loseAnswerTo("rename table");
        source.execute("alter table t rename to u; delete from u where id = 1");
        expectSame("select * from u");
        assertThat(proxy.isArmed()).isFalse();
        assertThat(said("Schema change followed")).hasSize(2);
        assertThat(reloaded()).isEmpty();
    }

    @Test
    void aRenameThatWasInterruptedIsTakenBackIfTheSourceHasMovedOn() throws Exception {
        databases();
        tables("t", "busy");
        Proxy proxy = closing(target.newProxy());
        context.getRegistry().unbind("warehouse");
        context.getRegistry().bind("warehouse", DataSource.class, target.dataSource(proxy));
        start(FOLLOW);

        try (Connection holder = target.dataSource().getConnection();
                Statement lock = holder.createStatement()) {
            holder.setAutoCommit(false);
            lock.execute("select from busy for update");
            source.execute(
                    "alter table t rename s to word; alter table t rename to u; delete from u where id = 1; delete from busy");
            expect(
                    "select count(*) from pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()",
                    "1");
            expect("select word from u order by id", "one", "two");
            source.execute("alter table u rename to v");
            proxy.cut();
        }

        expectSame("select id, word, n from v");
        assertThat(reloaded()).isEmpty();
        assertThat(pipeline().entities())
                .extracting(entity -> entity.name())
                .containsExactlyInAnyOrder("public.v", "public.busy");
    }

    @Test
    void theMappingHoldsForNewNamesAndAPartitionedTargetGetsNewPartitions() {
        databases(
                "create table rain(month int, id int, primary key (month, id)) partition by list (month)",
                "create table rain_1 partition of rain for values in (1)");
        source.execute(
                "create table \"Pet\"(id int primary key, \"NickName\" text, age int, born int)",
                "insert into \"Pet\" values (1, 'rex', 3, 2020)");
        start(FOLLOW + "&names=SNAKE&rename.born=since");

        source.execute(
                "alter table \"Pet\" rename \"NickName\" to \"ShortName\"",
                "alter table \"Pet\" rename age to years",
                "alter table \"Pet\" rename to \"HousePet\"",
                "create table rain_2 partition of rain for values in (2)",
                "insert into rain values (2, 1)");
        expect("select id, short_name, years, since from house_pet", "1|rex|3|2020");
        expect("select * from rain_2", "2|1");
        assertThat(reloaded()).isEmpty();
    }

    @Test
    void aRenamedTableKeepsItsTargetToItselfAndSaysWhatItsRecordsNoLongerSpare() {
        databases();
        tables("moved", "skipped");
        target.execute("insert into skipped values (1, 'own', 0)");
        start("schemaEvolution=FOLLOW&" + SKIP);

        source.execute(
                "create schema other", "alter table moved set schema other", "alter table skipped rename to spared");
        said("Schema change followed for other.moved");
        source.execute("truncate other.moved", "insert into other.moved values (3, 'three', 3)");

        expect("select id from moved", "3");
        expectStop("spared", "protectSkipped");
        resume("spared", null);
        expect("select s from spared order by id", "own", "two");
    }

    @Test
    void aRenamedKeyColumnStopsOnceIfRecordsHaveTheOldName() {
        databases();
        tables("plain", "skipped");
        target.execute("insert into skipped values (1, 'own', 0)");
        start("schemaEvolution=FOLLOW&" + SKIP);

        for (String table : List.of("skipped", "plain")) {
            source.execute(
                    "alter table " + table + " rename id to code", "insert into " + table + " values (3, 'three', 3)");
        }

        expectSame("select code, s from plain order by code");
        expectStop("skipped", "from [id] to [code]", "protectSkipped");
        resume("skipped", null);
        expect("select code, s from skipped order by code", "1|own", "2|two", "3|three");
    }

    @Test
    void aRenameDoesNotUncoverAMaskedColumn() {
        databases();
        tables("t");
        start(FOLLOW, "additionalProperties.column.mask.with.3.chars=public.t.s");

        source.execute("alter table t rename s to word; insert into t values (3, 'secret', 3)");

        expectStop("t", "no mask covers it", "public.t.word");
        expect("select s from t", "***", "***");
    }

    @Test
    void rowsThatTheSourceLacksAreNotGivenUpForANewKey() {
        databases();
        tables("t");
        target.execute("insert into t values (9, 'own', 9)");
        start(FOLLOW);

        source.execute("alter table t drop constraint t_pkey, add chip serial primary key");
        expectStop("t", "may hold rows that the source lacks");
        expect("select count(*) from t", "3");
        runTheRemedy("t");
        expectSame("select * from t order by chip");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void withoutFollowTheStopGivesStatementsThatWork(Product to) {
        databases(to);
        tables("renamed", "relaxed", "dropped", "typed", "rekeyed", "serial");
        start(FAIL);

        source.execute(
                "alter table renamed rename s to word",
                "insert into renamed values (3, 'three', 3)",
                "alter table relaxed alter s drop not null",
                "insert into relaxed values (3, null, 3)",
                "alter table dropped drop s",
                "insert into dropped values (3, 3)",
                "alter table typed alter n type text",
                "insert into typed values (3, 'three', 'young')",
                "alter table rekeyed drop constraint rekeyed_pkey, add primary key (id, s)",
                "insert into rekeyed values (1, 'twin', 3)",
                "alter table serial drop constraint serial_pkey, add chip serial primary key",
                "insert into serial values (1, 'twin', 3)",
                "delete from serial where id = 2");
        List.of("renamed", "relaxed", "dropped", "typed", "rekeyed", "serial").forEach(this::runTheRemedy);

        expectSame(
                "select id, word, n from renamed order by id",
                "select * from relaxed order by id",
                "select id, n from dropped order by id",
                "select * from typed order by id",
                "select * from rekeyed order by id, s",
                "select * from serial order by chip");
    }

    private void runTheRemedy(String table) {
        expectState(table, State.STOPPED);
        Matcher remedy =
                Pattern.compile("[Rr]un (.*); and resume").matcher(entity(table).error());
        assertThat(remedy.find()).as(entity(table).error()).isTrue();
        target.execute(remedy.group(1).split("; "));
        resume(table, null);
    }

    @Test
    void mongoDbFollowsRenamesAndKeysOrSaysHow() {
        databases();
        tables("renamed", "rekeyed", "manual");
        MongoServer server = MongoServer.replicaSet();
        MongoDatabase documents = server.newDatabase();
        route(
                sourceUri(""),
                route -> route.to("bactrian:mongodb:documents?directConnection=true&hosts=" + server.host() + ":"
                        + server.port() + "&database=" + documents.getName()
                        + "&schemaEvolution=FOLLOW&entity.public.manual.schemaEvolution=ADD_COLUMNS"));
        expectPhase(Phase.STREAMING);

        source.execute(
                "alter table renamed rename s to word",
                "alter table renamed rename n to \"a.b\"",
                "alter table renamed rename id to code",
                "alter table renamed rename to moved",
                "update moved set word = 'new' where code = 2",
                "alter table rekeyed drop constraint rekeyed_pkey, add primary key (s)",
                "alter table manual rename s to word");

        expectDocuments(
                documents,
                "moved",
                "{_id: 1, code: 1, word: 'one', 'a.b': 1}",
                "{_id: 2, code: 2, word: 'new', 'a.b': 2}");
        expectDocuments(
                documents, "rekeyed", "{_id: 'one', id: 1, s: 'one', n: 1}", "{_id: 'two', id: 2, s: 'two', n: 2}");
        expectStop("manual", "db.getCollection(\"manual\").updateMany({}, {\"$rename\": {\"s\": \"word\"}})");
        documents.getCollection("manual").updateMany(new Document(), Document.parse("{$rename: {s: 'word'}}"));
        resume("manual", null);
        source.execute("delete from manual where id = 1");
        expectDocuments(documents, "manual", "{_id: 2, id: 2, word: 'two', n: 2}");
    }

    private static void expectDocuments(MongoDatabase database, String collection, String... documents) {
        eventually()
                .untilAsserted(() -> assertThat(database.getCollection(collection)
                                .find()
                                .map(document -> new TreeMap<>(document).toString())
                                .into(new ArrayList<>()))
                        .containsExactlyInAnyOrderElementsOf(List.of(documents).stream()
                                .map(json -> new TreeMap<>(Document.parse(json)).toString())
                                .toList()));
    }
}
