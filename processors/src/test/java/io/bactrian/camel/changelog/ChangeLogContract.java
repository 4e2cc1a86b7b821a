package io.bactrian.camel.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bactrian.camel.PipelineTestSupport;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** What every target that gets a log of changes promises. The state is kept in the database "warehouse". */
abstract class ChangeLogContract extends PipelineTestSupport {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** The target, with a first option. */
    abstract String endpoint();

    /** The envelopes of an entity that the target holds, as a reader gets them. */
    abstract List<String> log(String entity) throws Exception;

    /** Whether what is sent again takes the place of the first attempt. */
    boolean replaces() {
        return false;
    }

    static JsonNode json(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new AssertionError(text, e);
        }
    }

    static JsonNode payload(String text) {
        JsonNode message = json(text);
        return message.has("payload") ? message.get("payload") : message;
    }

    void startLog(String options) {
        route(sourceUri(""), route -> route.to(endpoint() + "&stateStore=warehouse" + options));
    }

    /** Each envelope once, in the order of first arrival. A repeat must be the very same. */
    private List<JsonNode> distinct(String table) throws Exception {
        Map<String, String> byId = new LinkedHashMap<>();
        for (String text : log("public." + table)) {
            String first = byId.putIfAbsent(payload(text).at("/source/sequence").asText(), text);
            assertThat(first).as("an earlier message of the same id").isIn(null, replaces() ? null : text);
        }
        assertThat(List.copyOf(byId.keySet())).isSorted();
        return byId.values().stream().map(ChangeLogContract::payload).toList();
    }

    void expectLog(String table, String... lines) {
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(distinct(table))
                        .as(() -> pipeline().status() + " " + pipeline().entities())
                        .map(event -> event.get("op").asText() + " "
                                + (event.get("after").isNull() ? event.get("before") : event.get("after")))
                        .containsExactly(lines));
    }

    @Test
    void everyChangeArrivesInOrderThroughAReplayAPauseAndARefusal() throws Exception {
        databases(
                "create table orders (id int primary key, note text)",
                "create table notes (id int primary key, note text)");
        source.execute("insert into orders values (1, 'één\n\"two\"'), (2, 'gone')");

        // The snapshot is sent, but the state never learns of it. When it can again, the source has other rows.
        AtomicBoolean first = new AtomicBoolean(true);
        route(
                sourceUri(""),
                route -> route.process(exchange -> {
                            if (first.getAndSet(false)) {
                                target.execute(
                                        "create function refuse() returns trigger language plpgsql as $$ begin raise 'down' using errcode = '40001'; end $$",
                                        "create constraint trigger refuse after delete on bactrian_journal deferrable initially deferred for each row execute function refuse()");
                            }
                        })
                        .to(endpoint() + "&stateStore=warehouse"));
        expectPhase(Phase.WAITING);
        restart(() -> {
            source.execute("delete from orders where id = 2");
            target.execute("drop trigger refuse on bactrian_journal");
        });
        expectPhase(Phase.STREAMING);
        String[] orders = {
            "r {\"id\":1,\"note\":\"één\\n\\\"two\\\"\"}",
            "r {\"id\":2,\"note\":\"gone\"}",
            "d {\"id\":2}",
            "c {\"id\":3,\"note\":null}",
            "u {\"id\":3,\"note\":\"paused\"}",
            "t null",
            "c {\"id\":4,\"note\":\"last\"}"
        };
        expectLog("orders", List.of(orders).subList(0, 3).toArray(String[]::new));
        assertThat(log("public.orders").size() > 3)
                .as("whether there are repeats")
                .isEqualTo(!replaces());

        pipeline().pause("public.orders");
        source.execute(
                "insert into orders values (3, null)",
                "update orders set note = 'paused' where id = 3",
                "truncate orders");
        source.execute(
                "insert into notes values (1, 'a')",
                "insert into notes values (2, '__debezium_unavailable_value'), (3, 'c')");
        expectStop("notes", "{id=2}", "column note");
        expectLog("notes", "c {\"id\":1,\"note\":\"a\"}");
        expectLog("orders", List.of(orders).subList(0, 3).toArray(String[]::new));

        resume("orders", null);
        source.execute("insert into orders values (4, 'last')");
        expectLog("orders", orders);
        resume("notes", Rules.Once.DISCARD);
        expectLog("notes", "c {\"id\":1,\"note\":\"a\"}", "c {\"id\":3,\"note\":\"c\"}");
        expectState("notes", State.RUNNING);
        expect("select resolution from bactrian_exceptions order by id", "STOPPED", "DISCARDED");
    }

    @Test
    void optionsThatWouldBreakTheOrderAreRefused() {
        for (String option : List.of("applyThreads=2", "subtasks=3", "commitScope=GLOBAL")) {
            assertThat(refusal(() -> context.getEndpoint(endpoint() + "&" + option)))
                    .contains(option, "commit order");
        }
    }
}
