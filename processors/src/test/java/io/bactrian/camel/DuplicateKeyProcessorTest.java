package io.bactrian.camel;

import static io.bactrian.InsertConflictStrategy.FAIL;
import static io.bactrian.InsertConflictStrategy.SKIP;
import static io.bactrian.InsertConflictStrategy.UPSERT;
import static io.bactrian.testkit.Product.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.spi.RefusalException;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Proxy;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.Message;
import org.apache.camel.component.mock.MockEndpoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DataIntegrityViolationException;

/** Bodies that are written to a table, with no change source. */
class DuplicateKeyProcessorTest extends DirectTestSupport {
    private static final List<Map<String, Object>> BATCH =
            List.of(customer("2", "Bo"), customer("1", "Anna"), customer(3, "Cy"), customer("02", "Bob"));

    private void into(InsertConflictStrategy strategy) {
        route(route -> route.process(DuplicateKeyProcessor.into(warehouse)
                .table("customers")
                .strategy(strategy)
                .build()));
    }

    private static String envelope(String op, String before, String after) {
        return """
                {"op":"%s","before":%s,"after":%s,
                 "source":{"connector":"postgresql","schema":"public","table":"customers","txId":7}}""".formatted(op, before, after);
    }

    @ParameterizedTest
    @EnumSource
    void eachStrategyMeetsTheTargetsRowsAndTheBatchesOwn(Product product) {
        on(product);
        into(FAIL);
        assertThat(failure(BATCH)).isInstanceOfSatisfying(DuplicateKeyException.class, e -> {
            assertThat(e.table()).endsWith(".customers");
            assertThat(e.key()).isEqualTo(Map.of("id", 1L));
            assertThat(e.incomingRow()).containsEntry("name", "Anna");
            assertThat(e.existingRow()).containsEntry("name", "Ann");
            assertThat(e.getMessage())
                    .contains("key {id=1} exists and the strategy is FAIL", "onException")
                    .doesNotContain("Anna", "resume");
        });
        expect("1|Ann|mine");

        into(SKIP);
        Message skipped = send(BATCH);
        assertThat(counts(skipped)).containsExactly(2, 0, 2);
        assertThat(skipped.getHeader("CamelBactrianSkippedKeys"))
                .isEqualTo(List.of(Map.of("id", 1L), Map.of("id", 2L)));
        assertThat(skipped.getBody()).isSameAs(BATCH);
        expect("1|Ann|mine", "2|Bo|NULL", "3|Cy|NULL");

        database.execute("delete from customers where id > 1");
        into(UPSERT);
        assertThat(counts(send(BATCH))).containsExactly(2, 2, 0);
        expect("1|Anna|mine", "2|Bob|NULL", "3|Cy|NULL");
        assertThat(database.rows("select table_name from information_schema.tables where table_name like 'bactrian%'"
                        + (product == POSTGRESQL ? "" : " and table_schema = database()")))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void onlyAProvenDuplicateIsSkipped(Product product) {
        on(product);
        Map<String, Object> sameMail = row("id", 2, "name", "Bo", "email", "ann@x");
        into(UPSERT);
        assertThat(failure(sameMail)).isInstanceOf(DuplicateKeyException.class).hasMessageContaining("unique index");
        into(SKIP);
        assertThat(counts(send(sameMail))).containsExactly(0, 0, 1);
        assertThat(failure(List.of(customer(3, "Cy"), customer(4, "much too long"))))
                .isInstanceOf(RefusalException.class)
                .hasMessageContainingAll("{id=4}", "column name")
                .hasMessageNotContaining("resume");
        expect("1|Ann|mine");
    }

    @Test
    void aSkipIsAnnouncedAndATableWithoutAKeyIsWarnedOfOnce() {
        on(POSTGRESQL);
        database.execute("create table if not exists heap (id int)");
        to("bactrian:jdbc:warehouse?table=heap&insertConflictStrategy=skip&notifyUri=mock:told");
        send(row("id", 1));
        send(row("id", 1));
        to("bactrian:jdbc:warehouse?table=customers&insertConflictStrategy=skip&notifyUri=mock:told");
        Message skipped = send(BATCH.subList(0, 2));
        MockEndpoint told = context.getEndpoint("mock:told", MockEndpoint.class);
        PipelineTestSupport.eventually().until(() -> told.getExchanges().size() == 2);
        assertThat(told.getExchanges().stream().map(exchange -> exchange.getIn().getBody(String.class)))
                .anySatisfy(text -> assertThat(text).contains("SKIP cannot take effect on heap"))
                .anySatisfy(text -> assertThat(text)
                        .contains("Duplicate rows skipped on customers")
                        .endsWith(
                                "1 duplicate row(s) skipped. Skipped rows (batch index and key values): [#1 transactionId="
                                        + skipped.getExchange().getExchangeId() + " keys={id=1}]"));
    }

    @Test
    void envelopesAreAppliedAsChangesAndOtherJsonAsRows() {
        on(POSTGRESQL);
        to("bactrian:jdbc:warehouse?entity.public.customers.insertConflictStrategy=SKIP");
        assertThat(counts(send(envelope("c", "null", "{\"id\":1,\"name\":\"Anna\"}"))))
                .containsExactly(0, 0, 1);
        send(envelope("r", "null", "{\"id\":2,\"name\":\"Bo\"}").getBytes(StandardCharsets.UTF_8));
        Message both = send(List.of(
                envelope("u", "{\"id\":1}", "{\"id\":5,\"name\":\"Eve\"}"),
                envelope("d", "{\"id\":2,\"name\":null}", "null")));
        assertThat(both.getHeaders()).containsEntry("CamelBactrianUpdated", 1).containsEntry("CamelBactrianDeleted", 1);
        assertThat(counts(send(null, Map.of("kafka.KEY", "{\"id\":2}")))).containsExactly(0, 0, 0);
        expect("5|Eve|mine");
        send(new ByteArrayInputStream(envelope("t", "null", "null").getBytes(StandardCharsets.UTF_8)));
        assertThat(failure(envelope("c", "null", "{\"id\":1}").replace("public", "other")))
                .hasMessageContaining("the changes are of other.customers");

        to("bactrian:jdbc:warehouse?table=customers");
        send("[{\"id\":1,\"name\":\"Al\"},{\"ID\":2,\"name\":null}]");
        expect("1|Al|NULL", "2|NULL|NULL");
    }

    @Test
    void duplicatesCanGoToAnotherEndpointAfterTheCommit() {
        on(POSTGRESQL);
        List<Object> seen = new ArrayList<>();
        route(route -> route.process(exchange ->
                seen.add(List.of(exchange.getIn().getBody(), database.rows("select count(*) from customers")))));
        String other = context.getRoutes().get(0).getEndpoint().getEndpointUri();
        to("bactrian:jdbc:warehouse?table=customers&upsertUri=" + other);
        assertThat(counts(send(BATCH))).containsExactly(2, 2, 0);
        assertThat(seen).containsExactly(List.of(BATCH.get(1), List.of("3")), List.of(BATCH.get(3), List.of("3")));
        expect("1|Ann|mine", "2|Bo|NULL", "3|Cy|NULL");
    }

    @Test
    void aColumnThatWasJustAddedIsSeen() {
        on(POSTGRESQL);
        into(UPSERT);
        assertThat(failure(row("id", 1, "city", "Rome")))
                .hasMessageContainingAll("column city", "schemaEvolution=IGNORE");
        database.execute("alter table customers add city text");
        assertThat(counts(send(row("id", 1, "city", "Rome")))).containsExactly(0, 1, 0);
        to("bactrian:jdbc:warehouse?table=customers&schemaEvolution=IGNORE");
        send(row("id", 1, "name", "Al", "other", new Object()));
        expect("1|Al|mine");
    }

    @Test
    void threadsThatRaceForTheSameKeysInsertEachOnce() {
        on(POSTGRESQL);
        into(SKIP);
        List<Map<String, Object>> rows =
                IntStream.range(2, 30).mapToObj(id -> customer(id, "x")).toList();
        List<CompletableFuture<Message>> sent = Stream.generate(
                        () -> CompletableFuture.supplyAsync(() -> send(rows), work -> new Thread(work).start()))
                .limit(4)
                .toList();
        assertThat(sent.stream()
                        .mapToInt(each -> (int) counts(each.join()).get(0))
                        .sum())
                .isEqualTo(rows.size());
    }

    @Test
    void badInputIsNamed() {
        on(POSTGRESQL);
        into(SKIP);
        assertThat(counts(send(List.of()))).containsExactly(0, 0, 0);
        assertThat(failure(null)).hasMessageContaining("must be a Map");
        assertThat(failure(List.of(customer(2, "Bo"), 7))).hasMessageContaining("java.lang.Integer");
        assertThat(failure("{\"id\":")).hasMessageContaining("not JSON");
        assertThat(failure(row("id", 2, "name", new Object()))).hasMessageContaining("field name");
        assertThat(failure(row("id", 2, "name); drop table customers; --", "x")))
                .hasMessageContaining("lacks the column");
        Map.of(
                        "", "Set the option table",
                        "table=costumers", "no table costumers",
                        "table=customers&keyColumns=idd", "key column idd",
                        "table=customers&recordOverwrites=true", "needs a change source",
                        "table=customers&pipeline=shop", "no running bactrian: source",
                        "entity.costumers.insertConflictStrategy=FAIL", "entity costumers")
                .forEach((options, words) -> {
                    to("bactrian:jdbc:warehouse" + (options.isEmpty() ? "" : "?" + options));
                    assertThat(failure(customer(2, "Bo"))).hasMessageContaining(words);
                });
        expect("1|Ann|mine");
        assertThat(PipelineTestSupport.refusal(() -> route(route -> route.process(DuplicateKeyProcessor.into(warehouse)
                        .option("insertConflictStrategie", "FAIL")
                        .build()))))
                .contains("Did you mean insertConflictStrategy");
    }

    @Test
    void anOutageIsAnExceptionThatTheRouteCanRetry() {
        on(POSTGRESQL);
        try (Proxy proxy = database.newProxy()) {
            proxy.refuse();
            route(route -> route.onException(Exception.class)
                    .onWhen(ErrorPredicate.outage("postgresql"))
                    .maximumRedeliveries(1)
                    .redeliveryDelay(0)
                    .onRedelivery(exchange -> proxy.restore())
                    .end()
                    .process(DuplicateKeyProcessor.into(database.dataSource(proxy))
                            .table("customers")
                            .build()));
            assertThat(send(customer(2, "Bo")).getHeaders()).containsEntry("CamelRedeliveryCounter", 1);
        }
        expect("1|Ann|mine", "2|Bo|NULL");
    }

    @ParameterizedTest
    @EnumSource
    void theClassifierIsAPredicateForAStockEndpoint(Product product) {
        on(product);
        route(route -> route.onException(Exception.class)
                .onWhen(ErrorPredicate.duplicateKey(product.name(), "customers"))
                .handled(true)
                .setBody(exchange -> "duplicate")
                .end()
                .to("sql:insert into customers (id, name) values (:#id, :#name)"));
        assertThat(send(customer(1, "Anna")).getBody()).isEqualTo("duplicate");
        assertThat(failure(customer(null, "Nobody"))).isInstanceOf(DataIntegrityViolationException.class);
    }
}
