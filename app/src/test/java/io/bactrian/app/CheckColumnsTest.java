package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.testkit.Product;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What check says of columns, by their declarations, their dates and the mapping options. */
class CheckColumnsTest {
    @TempDir
    Path folder;

    private static String target(int code, String route) {
        String said = Outcome.of("check", route).exits(code).out().replaceAll(" +", " ");
        return said.substring(said.indexOf("Target of"));
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void anIdenticalTableGivesNoFindingAndANarrowerOneStillDoes(Product product) {
        try (Shop shop = new Shop(folder, product, product)
                .both(
                        "create table t (id int auto_increment primary key, a tinyint(1), b text, c enum('S', 'it''s'), d set('x', 'y'),"
                                + " e timestamp not null default current_timestamp, f year, g tinytext character set latin1, h geometry, i json)")) {
            assertThat(target(0, shop.route()))
                    .contains("already has tables for " + shop.source.name() + ".t.")
                    .doesNotContain("The column");
            shop.target.execute("alter table t modify b tinytext, modify c enum('S')");
            assertThat(target(1, shop.route()))
                    .contains("The column b is text", "The column c is enum", "2 warning(s)");
        }
    }

    @Test
    void zeroDatesAreNamedUnderTheTargetsNames() {
        try (Shop shop = new Shop(folder, Product.MYSQL, Product.POSTGRESQL)) {
            shop.source.execute(
                    "set sql_mode = 'ALLOW_INVALID_DATES'",
                    "create table OrderLine (LineId int primary key, Shipped datetime not null, Due date, Fine date, Kept date)",
                    "insert into OrderLine values (1, '0000-00-00', '2020-02-30', '2020-02-29', '0000-00-00'), (2, now(), null, null, null)");
            shop.target.execute(
                    "create table order_line (line_id int primary key, shipped timestamp, due date, fine date, kept text)");
            assertThat(target(1, shop.route("names: SNAKE")))
                    .contains(
                            "Shipped holds 0000-00-00 00:00:00",
                            "Due holds 2020-02-30",
                            "set invalidDates=NULL",
                            "2 warning(s)")
                    .doesNotContain("would be created", "would be added");
            String route = shop.route("names: SNAKE", "invalidDates: NULL", "where: \"${body[LineId]} > 1\"");
            assertThat(target(0, route)).contains("Such values become NULL");
            assertThat(Outcome.of("rehearse", route).exits(0).out()).contains("OrderLine -> order_line: 1 row(s)");
        }
    }

    @Test
    void infinityIsNamedOnlyIfTheTargetLacksIt() {
        for (Product product : new Product[] {Product.POSTGRESQL, Product.MARIADB}) {
            try (Shop shop = new Shop(folder, product)) {
                shop.source.execute(
                        "create table t (id int primary key, until timestamptz)",
                        "insert into t values (1, 'infinity')");
                boolean lacks = product == Product.MARIADB;
                assertThat(target(lacks ? 1 : 0, shop.route()).contains("until holds infinity"))
                        .isEqualTo(lacks);
            }
        }
    }
}
