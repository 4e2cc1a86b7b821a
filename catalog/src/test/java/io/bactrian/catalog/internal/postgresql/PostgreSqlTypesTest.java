package io.bactrian.catalog.internal.postgresql;

import io.bactrian.catalog.contract.Subject;
import io.bactrian.catalog.contract.TypeCases;
import io.bactrian.testkit.Sql;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

class PostgreSqlTypesTest extends TypeCases {
    @Override
    protected Subject subject() {
        Subject subject = PostgreSqlTest.newSubject();
        new Sql(subject.dataSource())
                .execute(
                        "create extension citext",
                        "create type \"Mood (x)\" as enum ('ok')",
                        "create type pair as (a int, b text)",
                        "create domain code as varchar(3) check (value <> 'bad')");
        return subject;
    }

    @Override
    protected Stream<Case> cases() {
        return Stream.of(numbers(), texts(), times(), others()).flatMap(List::stream);
    }

    private static List<Case> numbers() {
        return List.of(
                turns("boolean", 1L, true),
                refused("boolean", 2L),
                turns("smallint", true, 1L),
                refused("smallint", 32768L),
                turns("int", new BigDecimal("7.00"), 7L),
                turns("int", "7", 7L),
                refused("int", 1.5),
                refused("int", "x"),
                same("bigint", Long.MIN_VALUE),
                refused("bigint", new BigDecimal("9223372036854775808")),
                same("numeric", new BigDecimal("1.100")),
                same("numeric", Double.NaN),
                same("numeric", Double.NEGATIVE_INFINITY),
                turns("numeric(5, 2)", 0.1, new BigDecimal("0.10")),
                refused("numeric(5, 2)", 1000L),
                refused("numeric(5, 2)", new BigDecimal("0.001")),
                refused("numeric(5, 2)", Double.POSITIVE_INFINITY),
                same("real", Float.MIN_VALUE),
                same("real", Float.NaN),
                turns("real", 0.1, 0.1f),
                refused("real", 0.1 + 0.2),
                refused("real", 16777217L),
                refused("real", 1e39),
                same("float8", -0.0),
                same("float8", Double.MAX_VALUE),
                turns("float8", 0.1f, 0.1),
                refused("float8", Long.MAX_VALUE),
                refused("money", new BigDecimal("1.005")));
    }

    private static List<Case> texts() {
        return List.of(
                same("text", ""),
                same("text", "NULL"),
                same("text", "\\."),
                same("text", "\"{a,\\b}\"\t\r\n🐫"),
                turns("text", 7L, "7"),
                refused("text", "a\0b"),
                refused("text", "\ud800"),
                refused("text", new byte[] {-1}),
                same("varchar(2)", "🐫🐫"),
                refused("varchar(2)", "ab "),
                turns("char(3)", "a", "a  "),
                refused("char(3)", "abcd"),
                same("code", "abc"),
                refused("code", "abcd"),
                refused("code", "bad"),
                same("citext", "Oak"),
                refused("name", "é".repeat(32)),
                refused("\"char\"", "ab"),
                same("bytea", new byte[] {0, '\\', -1}),
                same("bytea", new byte[0]),
                turns("bytea", "\\x", new byte[] {'\\', 'x'}),
                refused("bytea", 1L),
                same("bit(3)", "010"),
                refused("bit(3)", "01"),
                refused("bit(3)", "0101"),
                same("varbit(3)", "0"),
                same("json", "{\"a\":  1}"),
                same("jsonb", "{\"a\": 1.10}"),
                refused("jsonb", "{"),
                refused("jsonb", "\"\\u0000\""),
                turns(
                        "uuid",
                        "00000000-0000-4000-8000-00000000000A",
                        UUID.fromString("00000000-0000-4000-8000-00000000000a")),
                refused("uuid", "x"));
    }

    private static List<Case> times() {
        LocalDateTime gap = LocalDateTime.parse("2025-03-30T02:30:00.000001");
        return List.of(
                same("date", LocalDate.of(-43, 3, 15)),
                same("date", LocalDate.of(0, 2, 29)),
                same("date", LocalDate.of(1582, 10, 10)),
                same("date", LocalDate.of(12345, 1, 1)),
                same("date", "infinity"),
                refused("date", gap),
                refused("date", "today"),
                refused("date", "0000-00-00"),
                refused("date", LocalDate.MAX),
                same("time", "24:00:00"),
                same("time", LocalTime.NOON),
                refused("time", "838:59:59"),
                refused("time(0)", gap.toLocalTime()),
                same("timestamp", gap),
                same("timestamp", gap.withYear(-5)),
                same("timestamp", "-infinity"),
                turns("timestamp", gap.atOffset(ZoneOffset.UTC), gap),
                turns("timestamp", "2020-01-02 03:04:05", LocalDateTime.of(2020, 1, 2, 3, 4, 5)),
                refused("timestamp", gap.plusNanos(1)),
                refused("timestamp(3)", gap),
                same("timestamptz", gap.withYear(1500).atOffset(ZoneOffset.UTC)),
                same("timestamptz", gap.withYear(-5).atOffset(ZoneOffset.UTC)),
                turns("timestamptz", gap, gap.atOffset(ZoneOffset.UTC)));
    }

    private static List<Case> others() {
        return List.of(
                same("text[]", "{\"a,b\",NULL,\"NULL\",\"\"}"),
                same("int[]", "[0:1]={1,2}"),
                refused("int[]", "{x}"),
                same("varchar(2)[]", "{ab}"),
                refused("varchar(2)[]", "{\"ab \"}"),
                same("char(2)[]", "{ab}"),
                turns("numeric(3, 1)[]", "{1}", "{1.0}"),
                refused("numeric(3, 1)[]", "{1.25}"),
                refused("numeric(3, 1)[]", "{100}"),
                same("interval", "-1 years +3 days -00:00:00.5"),
                refused("interval second(0)", "00:00:00.5"),
                refused("interval year", "3 days"),
                same("timetz", "12:00:00+05:30"),
                same("int4range", "[1,5)"),
                same("inet", "10.0.0.1"),
                same("point", "(0.1,2)"),
                same("pair", "(,)"),
                same("\"Mood (x)\"", "ok"),
                refused("\"Mood (x)\"", "OK"));
    }
}
