package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoDatabase;
import io.bactrian.ChangeBatch;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Operation;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.spi.ExceptionRecord.Resolution;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import io.bactrian.testkit.MongoServer;
import io.bactrian.testkit.Product;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A reload ends with the source's rows, or says which rows it has left. */
class ReloadTest extends PipelineTestSupport {
    private static final String TABLE = "create table t(id int primary key, v varchar(20))";
    private static final String RECORDS =
            "select resolution, count(*) from bactrian_exceptions group by resolution order by 1";

    private void reloadAndWait(String table, boolean delete) {
        long before = finished(table);
        pipeline().reload(nameOf(table), delete);
        eventually().until(() -> finished(table) > before);
        expectPhase(Phase.STREAMING);
    }

    private long finished(String table) {
        return pipeline().notifications().stream()
                .filter(said -> said.title().equals("Reload of " + nameOf(table) + " finished"))
                .count();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void deleteRemovesStaleRowsWithRecordsAndOnlyChangedRowsCountAsOverwritten(Product product) {
        databases(product, TABLE);
        source.execute("insert into t values (1, 'a'), (2, 'b')");
        start("recordOverwrites=true");
        target.execute("insert into t values (3, 'stale')", "update t set v = 'drift' where id = 2");
        reloadAndWait("t", false);
        expect("select * from t order by id", "1|a", "2|b", "3|stale");
        expect(RECORDS, "OVERWRITTEN|1");

        reloadAndWait("t", true);
        expect("select * from t order by id", "1|a", "2|b");
        expect(RECORDS, "OVERWRITTEN|1", "REMOVED|1");
        assertThat(target.rows("select existing_row from bactrian_exceptions where resolution = 'REMOVED'"))
                .singleElement()
                .asString()
                .contains("stale");
        assertThat(said("Reload of").get(1)).contains("2 row(s) copied", "1 row(s) that the source lacks");
        assertThat(entity("t").counts()).containsEntry(Count.OVERWRITTEN, 0L).containsEntry(Count.SKIPPED, 0L);
        assertThat(entity("t").warning()).isNull();
    }

    @Test
    void aReloadKeepsTheRowsThatAnOperatorHasChosen() {
        databases(TABLE);
        target.execute("insert into t values (1, 'own'), (2, 'own'), (3, 'own')");
        start(SKIP + "&recordOverwrites=true");
        source.execute("insert into t values (1, 'a')");
        expect(RECORDS, "SKIPPED|1");
        pipeline().strategy("public.t", InsertConflictStrategy.UPSERT);
        source.execute("insert into t values (2, 'b')");
        expect(RECORDS, "OVERWRITTEN|1", "SKIPPED|1");
        reloadAndWait("t", true);
        expect("select * from t order by id", "1|own", "2|b");

        try (Session session = pipeline().target().open()) {
            StateStore store = session.state(id);
            store.exceptions(Long.MAX_VALUE, 10)
                    .forEach(record -> store.resolve(
                            record.id(),
                            record.resolution(),
                            record.resolution() == Resolution.SKIPPED ? Resolution.DISMISSED : Resolution.UNDONE));
            session.commit();
        }
        target.execute("update t set v = 'own'", "insert into t values (3, 'own')");
        reloadAndWait("t", true);
        expect("select * from t order by id", "1|own", "2|own", "3|own");
        expect(RECORDS, "DISMISSED|1", "UNDONE|2");
    }

    @Test
    void anAutomaticReloadDoesNotGetPastATruncateThatIsToFail() throws Exception {
        databases(TABLE);
        source.execute("insert into t values (1, 'a')");
        start("onTruncate=FAIL", "snapshotMode=always");
        restart(() -> source.execute("truncate t", "insert into t values (2, 'b')"));
        expectStop("t", "onTruncate is FAIL");
        resume("t", Rules.Once.DISCARD);
        said("Reload of public.t finished");
        expect("select id from t order by id", "1", "2");
        assertThat(entity("t").warning()).contains("{id=1}");
    }

    /** With snapshotMode=always every start is an automatic reload. */
    @Test
    void staleRowsDecidesForEachTableOfAnAutomaticReload() throws Exception {
        List<String> tables = List.of("fresh", "seeded", "kept", "forced", "archive");
        databases(tables.stream()
                .map(name -> TABLE.replace(" t(", " " + name + "("))
                .toArray(String[]::new));
        tables.forEach(name -> source.execute("insert into " + name + " values (1, 'a'), (2, 'b')"));
        source.execute(
                "create table bag(n int)", "alter table bag replica identity full", "insert into bag values (1)");
        target.execute(
                "insert into seeded values (9, 'own')",
                "insert into forced values (9, 'own')",
                "create table bag(n int)",
                "insert into bag values (9)");
        route(
                sourceUri("snapshotMode=always"),
                route -> route.process(exchange -> exchange.getIn()
                                .setBody(exchange.getIn()
                                        .getBody(ChangeBatch.class)
                                        .filter(change -> change.operation() != Operation.DELETE)))
                        .to(targetUri("entity.public.kept.staleRows=KEEP&entity.public.forced.staleRows=DELETE")));
        expectPhase(Phase.STREAMING);
        source.execute("delete from archive where id = 2", "insert into archive values (3, 'c')");
        expect("select id from archive order by id", "1", "2", "3");
        restart(() -> target.execute("insert into fresh values (9, 'stale')", "insert into kept values (9, 'stale')"));
        tables.forEach(table -> said("Reload of " + nameOf(table)));

        expectSame("select * from fresh order by id", "select * from forced order by id");
        assertThat(entity("fresh").warning()).isNull();
        assertThat(entity("forced").warning()).isNull();
        assertThat(entity("seeded").warning()).contains("1 row(s) that the source lacks", "{id=9}");
        assertThat(entity("kept").warning()).contains("{id=9}");
        assertThat(entity("archive").warning()).contains("{id=2}");
        assertThat(entity("bag").warning()).contains("has no key");
        expect("select n from bag order by n", "1", "9");
        expect(RECORDS, "REMOVED|2");

        reloadAndWait("kept", true);
        said("Entity public.kept is equal");
        assertThat(entity("kept").warning()).isNull();
    }

    @Test
    void staleRowsGiveWayToAUniqueValueAndToForeignKeys() throws Exception {
        databases(
                "create table parent(id int primary key)",
                "create table child(id int primary key, parent int references parent)",
                "create table login(id int primary key, name text unique)");
        source.execute(
                "insert into parent values (1)",
                "insert into child values (1, 1)",
                "insert into login values (1, 'ann')");
        start(FAIL, "snapshotMode=always");
        restart(() -> target.execute(
                "insert into parent values (2)",
                "insert into child values (2, 2)",
                "update child set parent = 2",
                "update login set id = 2"));
        expect(RECORDS, "REMOVED|3");
        expectSame("select * from parent", "select * from child", "select * from login");
        eventually().until(() -> pipeline().entities().stream().allMatch(each -> each.warning() == null));
        assertThat(pipeline().entities()).extracting(EntityStatus::state).containsOnly(State.RUNNING);
    }

    @Test
    void anInterruptedReloadRemovesOnlyWhatTheSourceLacksOnceTheEntityRuns() throws Exception {
        databases(TABLE);
        source.execute("insert into t select g, 'a' from generate_series(1, 50) g");
        AtomicInteger batchesLeft = new AtomicInteger(Integer.MAX_VALUE);
        route(
                sourceUri("snapshotFetchSize=10"),
                route -> route.process(exchange -> {
                            if (batchesLeft.decrementAndGet() < 0) {
                                throw new IllegalStateException("not now");
                            }
                        })
                        .to(targetUri(FAIL)));
        expectPhase(Phase.STREAMING);
        target.execute("insert into t select -g, 'stale' from generate_series(1, 2500) g");
        batchesLeft.set(2);
        pipeline().reload("public.t", true);
        eventually().until(() -> entity("t").copy().rows() == 20);
        pipeline().pause("public.t");
        restart(() -> {
            source.execute("delete from t where id in (5, 45)", "insert into t values (0, 'new')");
            batchesLeft.set(Integer.MAX_VALUE);
        });
        expectPhase(Phase.STREAMING);
        assertThat(target.rows("select count(*) from t")).containsExactly("2550");

        resume("t", null);
        said("Reload of public.t finished");
        expectSame("select * from t order by id");
        expect(RECORDS, "REMOVED|2500");
    }

    @Test
    void staleDocumentsAreRemovedFromACollectionThatWasEmpty() throws Exception {
        databases(TABLE, TABLE.replace(" t(", " seeded("));
        source.execute("insert into t values (1, 'a')");
        MongoDatabase documents = MongoServer.replicaSet().newDatabase();
        closing(documents::drop);
        documents.createCollection("t");
        documents.getCollection("seeded").insertOne(new Document("_id", 9));
        route(
                sourceUri("snapshotMode=always"),
                route -> route.to("bactrian:mongodb:documents?connectionUriString=RAW("
                        + MongoServer.replicaSet().uri() + ")&database=" + documents.getName()));
        expectPhase(Phase.STREAMING);
        restart(() -> documents.getCollection("t").insertOne(new Document("_id", 9)));
        said("Reload of public.t finished");
        said("Reload of public.seeded finished");

        assertThat(documents.getCollection("t").find())
                .extracting(row -> row.get("_id"))
                .containsExactly(1);
        assertThat(entity("t").warning()).isNull();
        assertThat(documents.getCollection("seeded").countDocuments()).isOne();
        assertThat(entity("seeded").warning()).contains("1 row(s) that the source lacks");
    }

    @Test
    void aChangedRouteReloadsTheEntitiesThatItBearsOn() throws Exception {
        List<String> tables = List.of("moved", "masked", "dropped", "same");
        databases(Product.MARIADB, Product.POSTGRESQL);
        tables.forEach(name -> source.execute(
                TABLE.replace(" t(", " " + name + "("), "insert into " + name + " values (1, 'a'), (2, 'b')"));
        start("");
        String mask = "additionalProperties.column.mask.with.3.chars=" + nameOf("masked") + ".v";
        String elsewhere = "entity." + nameOf("moved") + ".table=elsewhere";
        startAnew(elsewhere, mask + "&tableExcludeList=" + nameOf("dropped"));
        expect("select * from elsewhere order by id", "1|a", "2|b");
        expect("select * from masked order by id", "1|***", "2|***");
        assertThat(pipeline().entities()).extracting(EntityStatus::name).doesNotContain(nameOf("dropped"));
        assertThat(entity("dropped").state()).isEqualTo(State.PAUSED);
        source.execute("delete from dropped where id = 1", "insert into same values (3, 'c')");
        expectSame("select * from same order by id");

        startAnew(elsewhere, mask);
        expectSame("select * from dropped");
        expectState("dropped", State.RUNNING);
        eventually().until(() -> finished("dropped") == 1);
        assertThat(tables.stream().map(this::finished)).containsExactly(1L, 1L, 1L, 0L);
    }

    @Test
    void aFilterThatComesWithAnUpgradeReloadsItsEntity() throws Exception {
        databases(TABLE);
        source.execute("insert into t values (1, 'a'), (2, 'b')");
        start("");
        context.getRouteController().stopRoute(id);
        target.execute("update bactrian_entities set details = replace(details, 'fact:route.', 'fact:unused.')");
        startAnew("where=RAW(${body[id]} == 2)", "");

        expect("select * from t", "2|b");
    }

    @Test
    void anArchiveKeepsItsRowsAlsoUnderAFilter() throws Exception {
        databases(TABLE);
        source.execute("insert into t values (1, 'a'), (2, 'b')");
        start("where=RAW(${body[id]} > 0)", "skippedOperations=d");
        source.execute("delete from t where id = 1", "insert into t values (3, 'c')");
        expect("select count(*) from t", "3");
        startAnew("where=RAW(${body[id]} >= 0)", "skippedOperations=d");

        eventually().until(() -> finished("t") == 1);
        expect("select count(*) from t", "3");
    }

    private void startAnew(String targetOptions, String sourceOptions) throws Exception {
        context.getRouteController().stopRoute(id);
        context.removeRoute(id);
        start(targetOptions, sourceOptions);
    }
}
