package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.apply.Rules;
import io.bactrian.testkit.Product;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each change of a source's table does to the target. Each kind of change has a table of its own. */
@ResourceLock(value = MySqlSourceTest.BINLOG, mode = ResourceAccessMode.READ)
class SchemaChangesTest extends PipelineTestSupport {
    @ParameterizedTest(name = "{0} to {1}")
    @CsvSource({"POSTGRESQL,MYSQL", "MYSQL,POSTGRESQL", "MARIADB,MARIADB"})
    void aChangeIsAppliedWhereThatIsSafeAndOtherwiseStopsItsEntity(Product from, Product to) {
        databases(from, to);
        for (String table : new String[] {
            "added", "filled", "widened", "rounded", "dropped", "renamed", "blocked", "gone", "ignored", "replaced"
        }) {
            String create = "create table " + table
                    + "(id int primary key, n int not null default 7, s varchar(3), d decimal(4, 2))";
            source.execute(create, "insert into " + table + " values (1, 1, 'one', 1.25)");
            target.execute(create);
        }
        source.execute("alter table replaced add later varchar(3) default 'new'");
        start(FAIL + "&entity." + nameOf("ignored") + ".schemaEvolution=IGNORE");
        target.execute("insert into blocked values (2, 0, 'own', 0)");
        source.execute(
                "insert into blocked values (2, 2, 'two', 2)",
                "alter table blocked add soil varchar(9) default 'clay'",
                "alter table added add soil varchar(9)",
                "insert into added values (2, 2, 'two', 2, 'sand')",
                "alter table filled add soil varchar(9) default 'clay'",
                "alter table filled alter soil drop default",
                retype("widened", "n", "bigint"),
                retype("widened", "s", "varchar(9)"),
                retype("widened", "d", "decimal(8, 3)"),
                "insert into widened values (2, 5000000000, 'longer', 1234.567)",
                retype("rounded", "d", "decimal(4, 0)"),
                "alter table dropped drop s",
                "insert into dropped values (2, 2, 2)",
                "alter table renamed rename column s to word",
                "insert into renamed values (2, 2, 'two', 2)",
                "alter table ignored add soil varchar(9) default 'clay'",
                "alter table replaced drop s",
                "alter table replaced rename column later to s",
                "drop table gone",
                "create table later(id int primary key)",
                "insert into later values (1)");

        expectSame(
                "select * from added order by id",
                "select * from filled",
                "select * from widened where id = 2",
                "select * from later");
        expect("select s from replaced", "new");
        expect("select d from rounded", "1.00");
        expect("select id, s from dropped order by id", "1|one", "2|NULL");
        assertThat(said("Column dropped for " + nameOf("dropped")).get(0)).contains("column s.");
        assertThat(said("Table gone for " + nameOf("gone"))).hasSize(1);
        expect("select id from gone", "1");
        target.execute("insert into widened(id) values (9)");
        expect("select n from widened where id = 9", "7");

        expectStop("renamed", "word", "ename");
        target.execute("alter table renamed rename column s to word");
        resume("renamed", null);
        expectSame("select * from renamed order by id");

        // The copy for the new default waits, so that it does not take the conflict out of FAIL's hands.
        expectStop("blocked", "{id=2}");
        assertThat(pipeline().notifications())
                .filteredOn(notification -> notification.title().endsWith("is reloaded"))
                .extracting(notification -> notification.entity())
                .contains(nameOf("filled"), nameOf("rounded"))
                .doesNotContain(
                        nameOf("blocked"), nameOf("ignored"), nameOf("added"), nameOf("dropped"), nameOf("renamed"));
        resume("blocked", Rules.Once.SKIP);
        expect("select id, s, soil from blocked order by id", "1|one|clay", "2|own|NULL");
    }

    @Test
    void aTableThatIsAlteredBeforeItsFirstChangeIsReadAsItIsThen() {
        databases("create table t(id int primary key, s varchar(3))");
        start(FAIL);
        source.execute("alter table t alter s type varchar(9)", "insert into t values (1, 'longer')");
        expect("select s from t", "longer");
        source.execute("analyze t", "update t set s = 'longest'");
        expect("select s from t", "longest");
    }

    @Test
    void aTableThatIsRenamedOutOfTheSelectionSendsNoMore() {
        databases("create table t(id int primary key)", "create table marks(id int primary key)");
        source.execute("create table other(id int primary key)", "create publication theirs for all tables");
        start(FAIL, "publicationName=theirs&tableIncludeList=public.t,public.marks");
        source.execute("insert into other values (1)", "truncate other", "insert into t values (1)");
        expect("select id from t", "1");
        source.execute("alter table t rename to old", "insert into old values (2)", "insert into marks values (1)");
        expect("select id from marks", "1");
        expect("select id from t", "1");
        expect("select tablename from pg_tables where tablename in ('old', 'other')");
    }

    @Test
    void aTableThatIsChangedUnderAnotherNameForAMomentLosesNothing() {
        databases("create table t(id int primary key)");
        start(FAIL, "tableIncludeList=public.t");
        source.execute("insert into t values (1)");
        expect("select id from t", "1");
        source.execute("alter table t rename to aside; insert into aside values (2); alter table aside rename to t");
        expect("select id from t order by id", "1", "2");
    }

    private String retype(String table, String column, String type) {
        return "alter table " + table
                + (source.product() == Product.POSTGRESQL ? " alter " + column + " type " : " modify " + column + " ")
                + type;
    }
}
