package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.source.Phase;
import io.bactrian.testkit.Server;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a pipeline does on every database of documents. Its subclasses read and write through the vendor's own client. */
abstract class DocumentPipelineContract extends PipelineTestSupport {
    private static final List<String> TABLES = List.of("over", "kept", "strict");

    @TempDir
    Path folder;

    /** The target, with at least one option. */
    protected abstract String uri();

    /** Writes the document of a numeric key as another program would, with a name and the field {@code note}. */
    protected abstract void put(String table, int key, String name);

    /** A field of the document whose key has these values; null if there is no such document. */
    protected abstract String field(String table, String field, Object... key);

    /** The option {@code stateStore}, with an ampersand in front, or nothing. */
    protected String state() {
        return "&stateStore=file:" + folder;
    }

    protected void source(String... statements) {
        source = closing(Server.postgres().newDatabase());
        source.execute(statements);
    }

    protected void run(String options) {
        route(sourceUri(""), route -> route.to(uri() + "&" + options));
        expectPhase(Phase.STREAMING);
    }

    protected void expectName(String table, String name, Object... key) {
        eventually()
                .untilAsserted(() -> assertThat(field(table, "name", key))
                        .as(() -> table
                                + List.of(key)
                                + pipeline().status()
                                + pipeline().entities())
                        .isEqualTo(name));
    }

    @Test
    protected void eachStrategyHoldsAndEachKeyStaysInOrder() throws Exception {
        source(
                "create table pairs (a text, b text, name text, primary key (a, b))",
                "insert into pairs values ('x', 'yz', '1'), ('xy', 'z', '2'), ('x:y', 'z', '3'), ('x', 'y:z', '4'), ('x~3Ay', 'z', '5'), ('', 'a/b #?%', '6')");
        for (String table : TABLES) {
            source.execute("create table " + table + " (id int primary key, name text)");
            put(table, 2, "theirs");
        }
        run(
                "entity.public.kept.insertConflictStrategy=SKIP&entity.public.strict.insertConflictStrategy=FAIL&entity.public.pairs.insertConflictStrategy=FAIL&applyThreads=2"
                        + state());
        source.execute(TABLES.stream()
                .map(table -> "insert into " + table + " values (1, 'a'), (2, 'b'), (3, 'c');")
                .collect(Collectors.joining()));
        expectName("over", "b", 2);
        assertThat(field("over", "note", 2)).isEqualTo("only here");
        expectName("kept", "c", 3);
        assertThat(field("kept", "name", 2)).isEqualTo("theirs");
        assertThat(said("Duplicate rows skipped on public.kept"))
                .singleElement()
                .asString()
                .startsWith("1 duplicate row(s) skipped.")
                .contains("keys={id=2}");
        expectStop("strict", "key {id=2} exists and the strategy is FAIL");
        assertThat(field("strict", "name", 1)).isNull();

        restart(() -> source.execute(
                "do $$ begin for i in 1..200 loop update over set name = i where id in (1, 2); end loop; end $$",
                "alter table over add extra int",
                "update over set id = 4, extra = 9 where id = 3",
                "delete from over where id = 2",
                "update strict set name = 'later' where id = 3"));
        expectName("over", null, 2);
        expectName("over", "c", 4);
        eventually()
                .untilAsserted(() -> assertThat(Arrays.asList(
                                field("over", "name", 1), field("over", "name", 3), field("over", "extra", 4)))
                        .containsExactly("200", null, "9"));
        resume("strict", Rules.Once.UPSERT);
        expectName("strict", "later", 3);
        expectName("strict", "b", 2);
        for (String row : source.rows("select * from pairs")) {
            String[] values = row.split("\\|");
            assertThat(field("pairs", "name", values[0], values[1])).isEqualTo(values[2]);
        }
    }

    @Test
    protected void aWriteThatWasCutOffIsNoConflict() {
        source(
                "create table strict (id int primary key, name text)",
                "create table kept (id int primary key, name text)",
                "insert into strict values (1, 'a'), (2, 'b')");
        put("kept", 1, "theirs");
        StateDatabase state = closing(StateDatabase.boundAs("state", context));
        run(FAIL + "&entity.public.kept.insertConflictStrategy=SKIP&stateStore=state");
        state.dieAfterTheNextRows();
        source.execute(
                "insert into strict values (3, 'c'); update strict set id = 4 where id = 1; delete from strict where id = 2; insert into kept values (1, 'x'), (2, 'y')");
        eventually().until(state::died);
        source.execute("insert into strict values (5, 'e')");
        expectName("strict", "e", 5);
        eventually()
                .untilAsserted(() -> assertThat(
                                IntStream.rangeClosed(1, 4).mapToObj(key -> field("strict", "name", key)))
                        .containsExactly(null, null, "c", "a"));
        eventually()
                .untilAsserted(() -> assertThat(Arrays.asList(field("kept", "name", 1), field("kept", "name", 2)))
                        .containsExactly("theirs", "y"));
        assertThat(said("Duplicate rows skipped"))
                .singleElement()
                .asString()
                .startsWith("up to 1 duplicate row(s) skipped.")
                .contains("keys={id=1}");
    }
}
