package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.ChangeBatch;
import io.bactrian.internal.CopyLine;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From PostgreSQL to PostgreSQL, a row that nothing touches is copied as the source wrote it. */
class UnparsedRowsTest extends PipelineTestSupport {
    private static final int ROWS = 1500;

    private static final List<String> TEXTS = List.of(
            "''", "'\\.'", "'\\N'", "'\\'", "'NULL'", "E'a\\tb\\nc\\rd'", "E'\\b\\f\\x0b'", "'é🐫 '", "'\"{,}'");

    private static final Map<String, List<String>> VALUES = new TreeMap<>(Map.ofEntries(
            Map.entry("text", TEXTS),
            Map.entry("varchar(9)", TEXTS),
            Map.entry("char(9)", TEXTS),
            Map.entry("mood", List.of("'ok'", "E'a\\tb'")),
            Map.entry("boolean", List.of("true", "false")),
            Map.entry("bigint", List.of("0", "-9223372036854775808")),
            Map.entry("numeric", List.of("1.100", "'NaN'", "'-Infinity'", "1e-40")),
            Map.entry("numeric(5,2)", List.of("999.99", "-0.01")),
            Map.entry("real", List.of("0.1", "'NaN'", "'-0'", "1e-45")),
            Map.entry("float8", List.of("0.30000000000000004", "'Infinity'", "1.7976931348623157e308")),
            Map.entry("bytea", List.of("''", "'\\x00095c0aff'")),
            Map.entry("bit(3)", List.of("b'010'")),
            Map.entry("date", List.of("'0044-03-15 BC'", "'infinity'", "'0012-01-02'", "'20000-01-01'")),
            Map.entry("time", List.of("'24:00'", "'00:00:00.000001'")),
            Map.entry("timestamp(3)", List.of("'2025-03-30 02:30:00.001'", "'-infinity'")),
            Map.entry("timestamptz", List.of("'1800-01-01 00:00+00:53:28'", "'0001-01-01 00:00Z BC'")),
            Map.entry("interval", List.of("'-1 day +2 hours'", "'-1 year -1 second'")),
            Map.entry("uuid", List.of("'ffffffff-0000-1000-8000-000000000000'")),
            Map.entry("json", List.of("E'{\"a\" :\\n\"\\\\t\"}'", "'null'")),
            Map.entry("jsonb", List.of("'[1.0, \"\\\\\"]'")),
            Map.entry("text[]", List.of("array['a\\b', null, E'\\t']", "'[2:2]={x}'"))));

    private static String table(String name) {
        return VALUES.keySet().stream()
                .map(type -> '"' + type + "\" " + type)
                .collect(Collectors.joining(", ", "create table " + name + "(id int primary key, ", ")"));
    }

    private void insert(int first, long seed) {
        Random dice = new Random(seed);
        source.execute(IntStream.range(first, first + ROWS)
                .mapToObj(id -> VALUES.values().stream()
                        .map(values -> dice.nextInt(6) == 0 ? "null" : values.get(dice.nextInt(values.size())))
                        .collect(Collectors.joining(", ", "(" + id + ", ", ")")))
                .collect(Collectors.joining(", ", "insert into t values ", "")));
    }

    /** Lines are kept only while they are taken, so a target that parsed them would get few. */
    @Test
    void everyTypeArrivesAsItWasFromTheSnapshotAndTheLog() {
        databases("create type mood as enum ('ok', E'a\\tb')", table("t"));
        insert(0, 1);
        AtomicInteger lines = new AtomicInteger();
        route(
                sourceUri("snapshotFetchSize=100"),
                route -> route.process(exchange ->
                                lines.addAndGet((int) exchange.getIn().getBody(ChangeBatch.class).changes().stream()
                                        .filter(change -> CopyLine.of(change.after()) != null)
                                        .count()))
                        .to(targetUri(FAIL)));
        expectPhase(Phase.STREAMING);
        for (int round = 1; round <= 2; round++) {
            insert(round * ROWS, round + 1);
            expect("select count(*) from t", Integer.toString((round + 1) * ROWS));
        }

        expectSame("select t::text from t order by id");
        assertThat(lines).hasValue(3 * ROWS);
        assertThat(differences()).isEmpty();
    }

    /** COPY would round or cut the last row's value without a word. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            numeric(6,3)     | numeric(6,2)     | 1               | 1.005
            timestamp        | timestamp(0)     | '2025-01-01'    | '2025-01-01 00:00:00.5'
            varchar(4)       | varchar(3)       | 'a'             | 'abc '
            text             | name             | 'a'             | repeat('a', 70)
            float8           | real             | 0.5             | 0.30000000000000004
            numeric(6,3)[]   | numeric(6,2)[]   | array[1]        | array[1.005]
            """)
    void aNarrowerColumnStillStopsTheEntity(String from, String to, String fits, String unfit) {
        databases();
        source.execute(
                "create table t(id int primary key, v " + from + ")",
                "insert into t select g, " + fits + " from generate_series(1, 99) g",
                "insert into t values (100, " + unfit + ")");
        target.execute("create table t(id int primary key, v " + to + ")");
        start(FAIL);

        expectState("t", State.STOPPED);
        expect("select count(*) from t where id = 100", "0");
    }

    @Test
    void aRefusedLineIsDecidedLikeAnyRow() {
        databases("create table t(id int primary key, v text)");
        target.execute("insert into t values (40, 'local')");
        start(SKIP);
        source.execute("insert into t select g, 'a' from generate_series(1, 100) g");

        expect("select v, count(*) from t group by v order by v", "a|99", "local|1");
        assertThat(said("Duplicate rows skipped")).singleElement().asString().contains("#39", "{id=40}");
    }
}
