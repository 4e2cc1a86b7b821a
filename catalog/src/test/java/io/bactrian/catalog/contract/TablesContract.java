package io.bactrian.catalog.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.Catalog;
import io.bactrian.catalog.contract.Subject.Gap;
import io.bactrian.catalog.jdbc.Fit;
import io.bactrian.internal.Values;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Describing and creating tables, and the values that a created table holds. */
abstract class TablesContract extends Bench {
    @Test
    void recognizesTheProduct() {
        assumeTrue(!subject.standIn(), "it is another product");
        assertThat(Catalog.load().entry(subject.dataSource()).id()).isEqualTo(subject.id());
    }

    @Test
    void findsATableByItsOwnSpellingOrAFoldedOne() {
        Table table = table("id int not null primary key, name varchar(9)");
        assertThat(session.describe(table.id())).contains(table);
        assertThat(session.describe(table.name().toLowerCase(Locale.ROOT))).contains(table);
        assertThat(session.describe("t%")).isEmpty();
        assertThat(session.describe("nowhere." + table.name())).isEmpty();
        assertThat(table.uniqueIndexes()).singleElement().satisfies(key -> {
            assertThat(key.plain()).isTrue();
            assertThat(key.columns()).containsExactly(table.columns().get(0).name());
        });
    }

    @Test
    void namesAreAlwaysQuoted() {
        String name = unique("Order Lines; '-- ?");
        session.create(
                name,
                List.of(new Column("select", ID.type()), new Column("Unit cost?", NAME.type())),
                List.of("select"));
        session.addColumn(describe(name), new Column("from]`", NAME.type()));
        Table table = describe(name);
        session.write(insert(table, rows(40, i -> row(i, "a", "b"))));
        session.write(update(table, false, row("c", "d", 1), row("e", "f", 2)));
        assertThat(table.name()).isEqualTo(name);
        assertThat(find(table, 0, 2)).containsExactly("a", "e");
    }

    @Test
    void foreignKeysAreSeenFromBothEnds() {
        assumeTrue(subject.has(Gap.FOREIGN_KEYS), "the product has no foreign keys");
        Table before = table("a int not null, b int not null, primary key (a, b)");
        Table child = table("id int not null primary key, y int, x int, foreign key (x, y) references " + before.name()
                + " (a, b) on delete cascade");
        Table parent = describe(before.name());
        assertThat(parent.foreignKeys())
                .isEqualTo(child.foreignKeys())
                .singleElement()
                .satisfies(key -> {
                    assertThat(List.of(key.child(), key.parent())).containsExactly(child.id(), parent.id());
                    assertThat(key.childColumns().toString()).isEqualToIgnoringCase("[x, y]");
                    assertThat(key.parentColumns().toString()).isEqualToIgnoringCase("[a, b]");
                    assertThat(List.of(key.deleteCascades(), key.updateCascades()))
                            .containsExactly(true, false);
                });
    }

    @Test
    void aCreatedTextKeyTellsAllTextsApart() {
        assumeTrue(subject.has(Gap.EXACT_TEXT), "the product pads text");
        Table table = created(List.of("name"), new Column("name", ColumnType.of(Kind.TEXT)), ID);
        session.write(insert(
                table,
                row("oak", 1),
                row("OAK", 2),
                row("oak ", 3),
                row("öak", 4),
                row("🐫", 5),
                row("🐪", 6),
                row("", 7)));
        assertThat(find(table, "OAK", "oak ", "öak", "🐪", "", "Oak")).containsExactly(2L, 3L, 4L, 6L, 7L, "none");
    }

    static Stream<Arguments> values() {
        return Stream.of(
                values(Kind.BOOLEAN, -1, -1, true, false),
                values(Kind.SMALLINT, -1, -1, -32767L, 32767L),
                values(Kind.INTEGER, -1, -1, -2147483647L, 2147483647L),
                values(Kind.BIGINT, -1, -1, -Long.MAX_VALUE, Long.MAX_VALUE),
                values(Kind.DECIMAL, 12, 2, new BigDecimal("-9999999999.99"), new BigDecimal("0.01")),
                values(
                        Kind.DECIMAL,
                        -1,
                        -1,
                        new BigDecimal("98765432109876543210.00000000000000000000000000000000000017")),
                values(Kind.REAL, -1, -1, 0.1f, 1.2345678f, -3.4e38f),
                values(Kind.DOUBLE, -1, -1, 0.1 + 0.2, -1.7e120, 4.9e-120),
                values(Kind.TEXT, 3, -1, "🐫🐫🐫", "'\\\""),
                values(Kind.TEXT, -1, -1, "tab\t\r\n\\N NULL é", "x".repeat(70_000)),
                values(Kind.BINARY, -1, -1, new byte[] {0, -1, '\\', '\''}, new byte[70_000]),
                values(Kind.BITS, 4, -1, "0010", "1111"),
                values(Kind.DATE, -1, -1, LocalDate.of(1969, 12, 31), LocalDate.of(9999, 12, 31)),
                values(Kind.TIME, -1, 6, LocalTime.MIDNIGHT, LocalTime.of(23, 59, 59, 999_999_000)),
                values(
                        Kind.TIMESTAMP,
                        -1,
                        6,
                        LocalDateTime.parse("2025-03-30T02:30:00.000001"),
                        LocalDateTime.parse("2040-01-01T00:00")),
                values(
                        Kind.INSTANT,
                        -1,
                        6,
                        OffsetDateTime.parse("2025-10-26T00:30:00.000001Z"),
                        OffsetDateTime.parse("2025-10-26T01:30Z")),
                values(Kind.UUID, -1, -1, UUID.fromString("00000000-0000-4000-8000-00000000000a")),
                values(Kind.JSON, -1, -1, "{\"b\": 1.10,  \"a\": null}", "null"),
                values(Kind.OTHER, -1, -1, "{\"a,b\",NULL}"));
    }

    private static Arguments values(Kind kind, int size, int scale, Object... values) {
        return arguments(ColumnType.of(kind, size, scale), List.of(values));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("values")
    void aCreatedColumnHoldsItsValuesUnchanged(ColumnType type, List<Object> values) {
        Table table = created(List.of("id"), ID, new Column("v", type));
        session.write(insert(table, rows(values.size() + 1, i -> row(i, i < values.size() ? values.get(i) : null))));
        List<Object> found =
                find(table, IntStream.rangeClosed(0, values.size()).boxed().toArray());
        assertThat(found.get(values.size())).isNull();
        // A product that lacks the type holds its text, or a time at UTC.
        TableColumn original = new TableColumn("v", type, TableColumn.Access.WRITABLE, true);
        assertThat(found.subList(0, values.size()).stream().map(value -> Values.identity(Fit.to(original, value))))
                .containsExactlyElementsOf(values.stream().map(Values::identity).toList());
    }

    @Test
    void aValueThatDoesNotFitIsRefusedByItsColumn() {
        Table table = table("id int not null primary key, code varchar(3), price decimal(5, 2)");
        assertThat(refusal(insert(table, row(1, "abc ", 1)))).hasMessageMatching("(?i)column code .* longer than 3 .*");
        assertThat(refusal(insert(table, row(1, "a", new BigDecimal("1.005")))))
                .hasMessageMatching("(?i)column price .*");
        assertThat(refusal(insert(table, row(new BigDecimal("1.5"), "a", 1)))).hasMessageMatching("(?i)column id .*");
    }
}
