package io.bactrian.catalog.internal.mysql;

import io.bactrian.catalog.contract.TypeCases;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

abstract class MySqlTypeCases extends TypeCases {
    @Override
    protected Stream<Case> cases() {
        return Stream.of(numbers(), texts(), times()).flatMap(List::stream);
    }

    private static List<Case> numbers() {
        return List.of(
                same("tinyint(1)", true),
                same("tinyint(1)", 2L),
                refused("tinyint(1)", 128L),
                same("int unsigned", 4294967295L),
                refused("int unsigned", -1L),
                refused("int unsigned", "1.5"),
                same("bigint", Long.MIN_VALUE),
                same("bigint unsigned", new BigDecimal("18446744073709551615")),
                same("decimal(65, 30)", new BigDecimal("9".repeat(35) + "." + "1".repeat(30))),
                same("decimal(65, 30)", new BigDecimal("1e-30")),
                refused("decimal(5, 2)", new BigDecimal("0.001")),
                refused("decimal(5, 2)", Double.NaN),
                same("float", 1.2345678f),
                same("float", Float.MAX_VALUE),
                refused("float", 0.1 + 0.2),
                same("double", 0.1 + 0.2),
                same("double", -Double.MAX_VALUE),
                refused("double", Double.POSITIVE_INFINITY),
                refused("double(5, 2)", 0.125),
                same("year", 2024L),
                refused("year", 24L),
                same("bit(64)", "1" + "0".repeat(63)),
                same("bit(3)", "001"),
                turns("bit(3)", 5L, "101"),
                refused("bit(3)", "1"));
    }

    private static List<Case> texts() {
        return List.of(
                same("varchar(9)", ""),
                same("varchar(9)", "\0'\\\t\n🐫 "),
                same("varchar(9)", "\\N"),
                refused("varchar(9)", "123456789 "),
                same("char(3)", "a"),
                same("tinytext character set latin1", "é".repeat(255)),
                refused("tinytext character set latin1", "é".repeat(256)),
                refused("tinyblob", new byte[256]),
                refused("tinytext", "a".repeat(255) + " "),
                refused("tinytext", "é".repeat(128)),
                same("varchar(9) character set latin1", "é"),
                refused("varchar(9) character set latin1", "🐫"),
                same("enum('a', 'it''s', '1')", "it's"),
                same("enum('a', 'it''s', '1')", "1"),
                refused("enum('a', 'it''s', '1')", "A"),
                refused("enum('a', 'it''s', '1')", 2L),
                same("set('a', 'b')", "a,b"),
                same("set('a', 'b')", ""),
                refused("set('a', 'b')", "b,a"),
                same("blob", new byte[] {0, -1, '\\', '\''}),
                same("blob", new byte[0]),
                same("binary(2)", new byte[] {1, 0}),
                refused("binary(2)", new byte[] {1}),
                same("json", "{\"a\": [1, \"🐫\"]}"),
                refused("json", "{"),
                same("point", HexFormat.of().parseHex("000000000101000000000000000000f03f0000000000000040")),
                refused("point", new byte[] {1}));
    }

    private static List<Case> times() {
        LocalDateTime gap = LocalDateTime.parse("2025-03-30T02:30:00.000001");
        return List.of(
                same("date", LocalDate.of(1582, 10, 10)),
                same("date", "0000-00-00"),
                refused("date", LocalDate.of(10_000, 1, 1)),
                refused("date", LocalDate.of(-1, 1, 1)),
                refused("date", "infinity"),
                refused("date", gap),
                same("time(6)", gap.toLocalTime()),
                same("time(6)", "-838:59:59.000000"),
                refused("time(6)", "839:00:00"),
                refused("time", "25:00:00.5"),
                same("datetime(6)", gap),
                turns("datetime(6)", gap.atOffset(ZoneOffset.UTC), gap),
                refused("datetime", gap),
                turns("timestamp(6) null", gap, gap.atOffset(ZoneOffset.UTC)),
                refused("timestamp(6) null", gap.withYear(1900)));
    }
}
