package io.bactrian.catalog.internal.envelope;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.bactrian.Change;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Operation;
import io.bactrian.Shape;
import io.bactrian.internal.Values;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvelopesTest {
    private static final String SCHEMA = """
            {"type":"struct","fields":[{"type":"struct","field":"after","fields":[
              {"type":"int32","field":"id"},
              {"type":"bytes","name":"org.apache.kafka.connect.data.Decimal","parameters":{"scale":"2"},"field":"price"},
              {"type":"int32","name":"io.debezium.time.Date","field":"day"},
              {"type":"int64","name":"io.debezium.time.MicroTimestamp","field":"at"},
              {"type":"double","field":"ratio"},
              {"type":"string","field":"note"}]}]}""";
    private static final String ROW =
            "{\"id\":7,\"price\":\"MDk=\",\"day\":-1,\"at\":1700000000000001,\"ratio\":-0.0,\"note\":\"é\"}";

    private final Envelopes envelopes = new Envelopes(Destination.UNKNOWN);

    private static String envelope(String op, String before, String after) {
        return """
                {"before":%s,"after":%s,"op":"%s","source":{"connector":"postgresql","db":"db","schema":"public",
                 "table":"orders","txId":731,"lsn":99,"ts_ms":5}}""".formatted(before, after, op);
    }

    private static String withSchema(String payload) {
        return "{\"schema\":" + SCHEMA + ",\"payload\":" + payload + "}";
    }

    private Change decode(Object value) {
        return envelopes.decode("{\"id\":7}", value).orElseThrow();
    }

    @Test
    void aSchemaGivesEachValueItsTypeInEveryFormOfTheMessage() throws Exception {
        String text = withSchema(envelope("c", "null", ROW));
        for (Object message :
                List.of(text, text.getBytes(StandardCharsets.UTF_8), new ObjectMapper().readValue(text, Map.class))) {
            Change change = decode(message);
            assertThat(change.operation()).isEqualTo(Operation.INSERT);
            assertThat(change.entity()).isEqualTo("public.orders");
            assertThat(change.shape().key()).containsExactly("id");
            assertThat(change.shape()).isSameAs(decode(text).shape());
            assertThat(change.transaction().id()).isEqualTo("731");
            assertThat(change.row().values())
                    .containsExactly(
                            7L,
                            new BigDecimal("123.45"),
                            LocalDate.of(1969, 12, 31),
                            LocalDateTime.parse("2023-11-14T22:13:20.000001"),
                            -0.0,
                            "é");
        }
    }

    @Test
    void whatTheSourceDidNotSendIsAbsent() {
        String toasted = "{\"id\":7,\"day\":null,\"note\":\"__debezium_unavailable_value\"}";
        assertThat(decode(withSchema(envelope("u", "null", toasted))).row()).containsOnlyKeys("id", "day");
        assertThat(decode(envelope("u", "null", toasted)).row()).containsOnlyKeys("id", "day");
        assertThat(decode(envelope("d", "{\"id\":7,\"day\":0,\"note\":\"\"}", "null"))
                        .row())
                .containsOnlyKeys("id");
        assertThat(decode(envelope("d", "{\"id\":7,\"day\":0,\"note\":\"x\"}", "null"))
                        .row())
                .containsOnlyKeys("id", "day", "note");
        assertThat(decode(envelope("t", "null", "null")).operation()).isEqualTo(Operation.TRUNCATE);
    }

    @Test
    void withoutASchemaNumbersKeepTheirDigitsAndNullKeepsTheType() {
        Change first = decode(envelope("r", "null", "{\"id\":7,\"n\":0.12345678901234567890123}"));
        assertThat(first.row().get("n")).isEqualTo(new BigDecimal("0.12345678901234567890123"));
        assertThat(first.transaction().snapshot()).isTrue();
        assertThat(decode(envelope("c", "null", "{\"id\":8,\"n\":null}")).shape())
                .isSameAs(first.shape());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "DATE | -1 | 19675 | 2023-11-14",
                "TIMESTAMP | 6 | 1700000000000001 | 2023-11-14T22:13:20.000001",
                "TIMESTAMP | 3 | 1700000000001 | 2023-11-14T22:13:20.001",
                "TIMESTAMP | 6 | 1700000000001 | 1700000000001",
                "TIME | 6 | 43200000000 | 12:00",
                "TIME | 6 | 43200000 | 43200000",
                "BINARY | -1 | \"AP8=\" | \\x00ff",
                "DECIMAL | -1 | {\"scale\":2,\"value\":\"MDk=\"} | 123.45"
            })
    void withoutASchemaTheTargetsColumnDecidesUnlessTheUnitIsInDoubt(Kind kind, int scale, String json, String read) {
        TableColumn column = new TableColumn("v", ColumnType.of(kind, -1, scale), TableColumn.Access.WRITABLE, true);
        Envelopes guided = new Envelopes(new Destination() {
            @Override
            public List<String> key(Shape entity) {
                return List.of("V");
            }

            @Override
            public Optional<Table> table(Shape entity) {
                return Optional.of(new Table("", "orders", List.of(column), List.of(), List.of(), false, false));
            }
        });
        Change change = guided.decode(null, envelope("c", "null", "{\"v\":" + json + "}"))
                .orElseThrow();
        assertThat(Values.text(change.row().get("v"))).isEqualTo(read);
        assertThat(change.shape().key()).containsExactly("v");
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(
            strings = {
                "{\"schema\":null,\"payload\":null}",
                "{\"ts_ms\":1}",
                "{\"status\":\"END\",\"id\":\"1\",\"data_collections\":[]}",
                "{\"source\":{},\"ddl\":\"drop table t\"}",
                "{\"op\":\"m\",\"source\":{}}"
            })
    void aMessageThatIsNoChangeGivesNothing(String message) {
        assertThat(envelopes.decode(null, message)).isEmpty();
    }

    @Test
    void whatCannotBeReadIsRefusedWithoutItsValues() {
        Map.of(
                        "{\"id\":\"secret\"}",
                        "not a Debezium envelope",
                        "{\"id\":secret",
                        "not JSON",
                        envelope("c", "null", "\"secret\""),
                        "MongoDB",
                        envelope("x", "null", ROW),
                        "operations",
                        envelope("d", "null", "null"),
                        "lacks its row",
                        withSchema(envelope("c", "null", "{\"day\":\"secret\"}")),
                        "column day of public.orders")
                .forEach((message, words) -> assertThatThrownBy(() -> decode(message))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining(words)
                        .hasMessageNotContaining("secret"));
    }
}
