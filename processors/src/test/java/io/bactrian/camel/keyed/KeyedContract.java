package io.bactrian.camel.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.camel.PipelineTestSupport;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.source.Phase;
import io.bactrian.testkit.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a pipeline does on every keyed store. Its subclasses read through the vendor's own client. */
abstract class KeyedContract extends PipelineTestSupport {
    @TempDir
    Path folder;

    /** The target's endpoint, ending where an option may follow. */
    protected abstract String uri();

    /** The rows of a table, each as its columns that are not NULL, in text. */
    protected abstract List<Map<String, String>> read(String table);

    /** Readies the store to refuse the row of {@code refused} whose id is 2, and gives that row's name. */
    protected abstract String provokeRefusal();

    /** What the store says then. */
    protected abstract String refusalWords();

    /** The values of the table {@code kinds}, as {@link #read} gives them. */
    protected abstract Map<String, String> kinds();

    private void expectRows(String table, String columns, String... rows) {
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(read(table).stream()
                                .map(row -> Stream.of(columns.split(","))
                                        .map(column -> row.getOrDefault(column, "NULL"))
                                        .map(text -> text.length() > 40 ? "#" + text.length() : text)
                                        .collect(Collectors.joining("|"))))
                        .as(() -> table + pipeline().status() + pipeline().entities())
                        .containsExactlyInAnyOrder(rows));
    }

    @Test
    protected void rowsArePutAndDeletedByKey() throws Exception {
        source = closing(Server.postgres().newDatabase());
        source.execute(
                "create table orders (id int primary key, name text, big text)",
                "alter table orders alter big set storage external",
                "create table triples (a text, b text, c int, primary key (a, b, c))",
                "create table east (id int primary key)",
                "create table west (id int primary key)",
                "create table refused (id int primary key, name text)",
                "create table keyless (line text)",
                "alter table keyless replica identity full",
                "create table kinds (id bigint primary key, price numeric, yes boolean, day date, at timestamptz, doc jsonb)",
                "insert into kinds values (9007199254740993, 1.25, true, '2025-03-30', '2025-10-26 00:30:00.000001Z', '{\"a\": [1]}')",
                "insert into orders values (1, 'a', repeat('x', 9000)), (2, 'b', null), (3, 'c', 'small'), (4, 'd', 'small')",
                "insert into triples values ('x', 'yz', 1), ('xy', 'z', 1), ('x:y', 'z', 1), ('x', 'y:z', 1)",
                "insert into east values (1), (2); insert into west values (1)");
        String refusedName = provokeRefusal();
        route(
                sourceUri(""),
                route -> route.to(
                        uri() + "stateStore=file:" + folder + "&insertConflictStrategy=FAIL&table=RAW(${table})"
                                + "&entity.public.east.table=stock&entity.public.east.constant.region=e&entity.public.west.table=stock&entity.public.west.constant.region=w"));
        expectPhase(Phase.STREAMING);
        assertThat(said("insertConflictStrategy does not apply"))
                .first()
                .asString()
                .contains("never refuses a duplicate");
        assertThat(read("kinds")).containsExactly(kinds());
        expectRows("triples", "a,b", "x|yz", "xy|z", "x:y|z", "x|y:z");

        // One write takes all of this, and the refusal at its end makes it start over after the move was sent.
        restart(() -> source.execute(
                "do $$ begin for i in 1..200 loop update orders set name = i where id in (1, 2); end loop; end $$",
                "update orders set id = 5 where id = 1; update orders set big = null where id = 3",
                "delete from orders where id = 4; insert into orders values (4, 'again'), (6, 'gone'); delete from orders where id = 6",
                "delete from triples where a = 'x:y'; truncate east",
                "insert into refused values (1, 'a')",
                "insert into refused values (2, " + refusedName + "), (3, 'c')",
                "insert into keyless values ('line')"));
        expectRows("orders", "id,name,big", "5|200|#9000", "2|200|NULL", "3|c|NULL", "4|again|NULL");
        expectRows("triples", "a,b", "x|yz", "xy|z", "x|y:z");
        expectRows("stock", "region,id", "w|1");
        expectStop("refused", "key {id=2} was refused", refusalWords());
        expectStop("keyless", "Set keyColumns");

        restart(() -> source.execute(
                "alter table orders add extra int",
                "update orders set extra = 7 where id = 2",
                "truncate triples",
                "insert into refused values (4, 'd')"));
        expectRows("orders", "id,extra", "5|NULL", "2|7", "3|NULL", "4|NULL");
        expectRows("triples", "a");
        resume("refused", Rules.Once.DISCARD);
        expectRows("refused", "id", "1", "3", "4");
    }
}
