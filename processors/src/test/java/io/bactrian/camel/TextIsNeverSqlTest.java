package io.bactrian.camel;

import static io.bactrian.testkit.Product.POSTGRESQL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a message holds is data, except where the route asks for statements. */
class TextIsNeverSqlTest extends DirectTestSupport {
    private static final String ONE = "insert into customers (id, name) values (2, 'Bo')";
    private static final String TWO = ONE + "; delete from customers where id = 1";

    private void refusesText() {
        for (String text : List.of(ONE, TWO)) {
            for (Object body : List.of(
                    text, text.getBytes(UTF_8), new ByteArrayInputStream(text.getBytes(UTF_8)), List.of(text))) {
                assertThat(failure(body)).hasMessageContainingAll("never run as SQL", "a list of maps");
            }
        }
        expect("1|Ann|mine");
    }

    @Test
    void aTableTakesNoStatement() {
        on(POSTGRESQL);
        to("bactrian:jdbc:warehouse?table=customers");
        refusesText();
        route(route -> route.process(
                DuplicateKeyProcessor.into(warehouse).table("customers").build()));
        refusesText();
        route(route -> route.process(DuplicateKeyProcessor.into(warehouse).build()));
        refusesText();
    }

    @Test
    void aFieldThatIsNamedAsAParameterIsAField() {
        on(POSTGRESQL);
        to(
                "bactrian:jdbc:warehouse?table=customers&upsertUri=RAW(sql:update customers set name = :#name where id = :#id)");
        assertThat(failure("""
                {"op":"c","after":{"id":2,"?":"delete from customers"},"source":{"table":"customers"}}""")).hasMessageContaining("lacks the column ?");
        expect("1|Ann|mine");
    }

    @Test
    void aStatementInAMessageIsExactlyOneInsert() {
        on(POSTGRESQL);
        for (String uri : List.of("jdbc:warehouse", "sql:unused?useMessageBodyForSql=true&table=customers")) {
            to("bactrian:" + uri);
            for (String text : List.of(
                    TWO,
                    "with gone as (delete from customers) " + ONE,
                    "insert into customers (id) select 2; delete from customers",
                    "call purge()",
                    "insert into customers (id, name) values (2, $$'$$); delete from customers; --')",
                    "insert into customers (id, name) values (2, /* /* */ ' */ 'a'); delete from customers; -- ')",
                    "insert into customers (id, name) values (2, e'\\''); delete from customers; -- ')",
                    ONE + " -- x\r; delete from customers")) {
                assertThat(failure(text)).as(text).hasMessageContaining("Nothing of it was run");
            }
            expect("1|Ann|mine");
        }
        database.execute("create table if not exists payments (id int)");
        assertThat(failure("insert into payments values (1)")).hasMessageContaining("inserts into public.payments");
        send("/* don't */ insert into customers (id, name) values (2, 'a; \\\"b'); -- it's one\r\n");
        expect("1|Ann|mine", "2|a; \\\"b|NULL");
    }

    @Test
    void neitherAHeaderNorADuplicateRowBecomesAStatement() {
        on(POSTGRESQL);
        to("bactrian:sql:insert into customers (id) values (:#id)");
        assertThat(attempt(row("id", 2), Map.of("CamelSqlQuery", TWO)).getException())
                .hasMessageContaining("header CamelSqlQuery");
        expect("1|Ann|mine");
        assertThat(PipelineTestSupport.refusal(
                        () -> to("bactrian:jdbc:warehouse?table=customers&upsertUri=jdbc:warehouse")))
                .contains("would run them as SQL");
    }
}
