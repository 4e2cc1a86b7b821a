package io.bactrian.camel;

import static io.bactrian.InsertConflictStrategy.FAIL;
import static io.bactrian.InsertConflictStrategy.SKIP;
import static io.bactrian.InsertConflictStrategy.UPSERT;
import static io.bactrian.testkit.Product.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.spi.RefusalException;
import io.bactrian.testkit.Product;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.camel.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DataIntegrityViolationException;

/** The strategies around the user's own {@code sql:} and {@code jdbc:} endpoints. */
class WrappedStatementsTest extends DirectTestSupport {
    private static final String INSERT = "sql:insert into customers (id, name) values (:#id, :#name)";
    private static final List<Map<String, Object>> BATCH =
            List.of(customer(2, "Bo"), customer(1, "Anna"), customer(3, "Cy"), customer(2, "Bob"));

    /** A body that is no map. */
    public record Customer(int number, String called) {}

    private void around(String uri, InsertConflictStrategy strategy) {
        route(route -> route.process(
                DuplicateKeyProcessor.around(uri).strategy(strategy).build()));
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, true", "POSTGRESQL, false", "MARIADB, true", "MYSQL, true", "MYSQL, false"})
    void eachStrategyHolds(Product product, boolean batch) {
        on(product);
        around(INSERT + "?batch=" + batch, FAIL);
        assertThat(failure(BATCH))
                .isInstanceOfSatisfying(
                        DuplicateKeyException.class, e -> assertThat(e.key()).isEqualTo(Map.of("id", 1L)));
        expect("1|Ann|mine");

        around(INSERT + "?batch=" + batch, SKIP);
        Message skipped = send(BATCH);
        assertThat(counts(skipped)).containsExactly(2, 0, 2);
        assertThat(skipped.getBody()).isSameAs(BATCH);
        assertThat(skipped.getHeaders())
                .containsEntry("CamelSqlUpdateCount", 2)
                .doesNotContainKey("CamelSqlParameters");
        expect("1|Ann|mine", "2|Bo|NULL", "3|Cy|NULL");
        assertThat(failure(List.of(customer(4, "Di"), customer(5, "much too long"))))
                .isInstanceOf(RefusalException.class)
                .hasMessageContaining("{id=5}")
                .hasCauseInstanceOf(DataIntegrityViolationException.class);

        database.execute("delete from customers where id > 1");
        around(INSERT + "?batch=" + batch, UPSERT);
        assertThat(counts(send(BATCH))).containsExactly(2, 2, 0);
        assertThat(counts(send(BATCH))).containsExactly(0, 4, 0);
        expect("1|Anna|mine", "2|Bob|NULL", "3|Cy|NULL");
    }

    @Test
    void anOverwriteSetsWhatTheStatementWouldHave() {
        on(POSTGRESQL);
        around(
                "sql:insert into Customers (name, \"id\", kept) values (upper(:#${body.called}) || '%, (', :#${body.number}, default)",
                UPSERT);
        assertThat(counts(send(new Customer(1, "al")))).containsExactly(0, 1, 0);
        expect("1|AL%, (|mine");

        around("sql:insert into customers values (cast(:#number as int), :#called, null, 'fixed')", UPSERT);
        send(row("called", "Alf", "name", "unused"), Map.of("number", "1"));
        expect("1|Alf|fixed");

        around("sql:insert into public.customers (id, name) values (#, #)?batch=true", UPSERT);
        assertThat(counts(send(List.of(List.of(1, "Ada"), List.of(2, "Bo"))))).containsExactly(1, 1, 0);
        expect("1|Ada|fixed", "2|Bo|NULL");
    }

    @Test
    void textFromAFileReachesAColumnOfNumbers() {
        on(POSTGRESQL);
        route(route ->
                route.process(DuplicateKeyProcessor.around("sql:insert into customers values (:#id, :#name)?batch=true")
                        .table("customers")
                        .keyColumns("id")
                        .strategy(SKIP)
                        .build()));
        assertThat(counts(send(List.of(customer("01", "Anna"), customer("2", "Bo")))))
                .containsExactly(1, 0, 1);
        assertThat(send(customer("2", "Bob")).getHeaders()).containsEntry("CamelSqlUpdateCount", 0);
        expect("1|Ann|mine", "2|Bo|NULL");
    }

    @Test
    void aUriKeepsTheSignsOfItsStatement() {
        on(POSTGRESQL);
        String uri = "sql:insert into customers (id, name) values (:#id, 'a+b %c &é')";
        to(uri);
        send(row("id", 2));
        to("bactrian:" + uri);
        send(row("id", 3));
        expect("1|Ann|mine", "2|a+b %c &é|NULL", "3|a+b %c &é|NULL");
    }

    @Test
    void aStatementOfAnotherFormGoesByTheBodysFields() {
        on(POSTGRESQL);
        String select = "bactrian:sql:insert into customers (id, name) select :#id, :#name";
        to(select);
        assertThat(failure(BATCH)).hasMessageContaining("Set the option table");
        to(select + "?table=customers&keyColumns=id&template.queryTimeout=30");
        assertThat(counts(send(BATCH))).containsExactly(2, 2, 0);
        expect("1|Anna|mine", "2|Bob|NULL", "3|Cy|NULL");
    }

    @Test
    void upsertUriRunsInTheSameTransaction() {
        on(POSTGRESQL);
        String upsert = "upsertUri=RAW(sql:update customers set name = name || :#name where id = :#id?batch=true)";
        for (String uri : List.of("bactrian:" + INSERT + "?batch=true&", "bactrian:jdbc:warehouse?table=customers&")) {
            database.execute("delete from customers where id > 1", "update customers set name = 'Ann'");
            to(uri + upsert);
            assertThat(failure(List.of(customer(2, "Bo"), customer(1, "Annabella"))))
                    .isInstanceOf(RefusalException.class);
            expect("1|Ann|mine");
            assertThat(counts(send(BATCH))).containsExactly(2, 2, 0);
            expect("1|AnnAnna|mine", "2|BoBob|NULL", "3|Cy|NULL");
        }
    }

    @Test
    void aGeneratedKeyGivesWayToTheUniqueColumnAndStillReachesTheRoute() {
        on(POSTGRESQL);
        database.execute("create table members (id serial primary key, email text unique, name text)");
        around("sql:insert into members (email, name) values (:#email, :#name) returning name", UPSERT);
        assertThat(send(List.of(
                                row("email", "a", "name", "A"),
                                row("email", "b", "name", "B"),
                                row("email", "a", "name", "C")))
                        .getBody())
                .isEqualTo(List.of(Map.of("name", "A"), Map.of("name", "B")));
        around("sql:insert into members (email, name) values (:#email, :#name)?batch=true", SKIP);
        Message sent = send(
                List.of(row("email", "c", "name", "D"), row("email", "a", "name", "E")),
                Map.of("CamelSqlRetrieveGeneratedKeys", true));
        assertThat(sent.getHeader("CamelBactrianSkippedKeys")).isEqualTo(List.of(Map.of("email", "a")));
        assertThat(sent.getHeader("CamelSqlGeneratedKeyRows", List.class)).hasSize(1);
        assertThat(database.rows("select email, name from members order by 1")).containsExactly("a|C", "b|B", "c|D");
    }

    @Test
    void theStatementKeepsItsConnectionsTimeZoneAndSoDoesTheKey() {
        on(POSTGRESQL);
        database.execute("create table ticks (at timestamptz primary key, zone text)");
        around("sql:insert into ticks values (:#at, current_setting('TimeZone'))?batch=true", SKIP);
        List<Map<String, Object>> hours = IntStream.range(0, 4)
                .mapToObj(hour -> row("at", Timestamp.from(Instant.ofEpochSecond(1_700_000_000L + 3600 * hour))))
                .toList();
        send(hours.subList(2, 4));
        assertThat(counts(send(hours))).containsExactly(2, 0, 2);
        assertThat(database.rows("select zone, count(*) from ticks group by 1"))
                .containsExactly(database.rows("show timezone").get(0) + "|4");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aJdbcEndpointsBodyIsTheStatement(Product product) {
        on(product);
        around("jdbc:warehouse", SKIP);
        Message sent = send("INSERT INTO customers (id, name) VALUES (1, 'Anna'), (2, 'O''Neil?');");
        assertThat(counts(sent)).containsExactly(1, 0, 1);
        assertThat(sent.getHeaders()).containsEntry("CamelJdbcUpdateCount", 1);
        assertThat(failure("delete from customers")).hasMessageContaining("is no insert");

        around("jdbc:warehouse?useHeadersAsParameters=true", UPSERT);
        assertThat(counts(send("insert into customers (name, id) values (:?name, :?id)", customer(1, "Al"))))
                .containsExactly(0, 1, 0);
        expect("1|Al|mine", "2|O'Neil?|NULL");
    }

    @Test
    void envelopesGoThroughTheStatementToo() {
        on(POSTGRESQL);
        around("sql:insert into customers (id, name, kept) values (:#no, upper(:#called), :#note)", SKIP);
        String envelope = "{\"op\":\"%s\",\"before\":%s,\"after\":%s,\"source\":{\"table\":\"clients\"}}";
        send(envelope.formatted("c", "null", "{\"no\":2,\"called\":\"bo\",\"note\":\"n\"}"));
        send(envelope.formatted(
                "u", "{\"no\":1}", "{\"no\":3,\"called\":\"cy\",\"note\":\"__debezium_unavailable_value\"}"));
        expect("2|BO|n", "3|CY|mine");
        send(envelope.formatted("d", "{\"no\":2}", "null"));
        expect("3|CY|mine");
    }

    @Test
    void whatCannotWorkIsRefused() {
        on(POSTGRESQL);
        Map.of(
                        INSERT + " on conflict do nothing", "settles duplicates by itself",
                        INSERT + "?constant.kept=x", "constant.kept cannot be used",
                        INSERT + "?applyMode=BULK", "applyMode cannot be used",
                        INSERT + "?bach=true", "Unknown option bach",
                        INSERT + "?upsertUri=nothing:secret", "upsertUri, which begins with nothing.")
                .forEach((uri, words) -> assertThat(PipelineTestSupport.refusal(() -> {
                            on(POSTGRESQL);
                            try {
                                to("bactrian:" + uri);
                            } finally {
                                stop();
                            }
                        }))
                        .contains(words));
        on(POSTGRESQL);
        database.execute("create table others (id int primary key)");
        to("bactrian:" + INSERT + "?table=others");
        assertThat(failure(BATCH)).hasMessageContaining("inserts into public.customers");
        to("bactrian:" + INSERT);
        assertThat(failure(row("id", 2))).hasMessageContaining("Cannot find key [name]");
        expect("1|Ann|mine");
    }
}
