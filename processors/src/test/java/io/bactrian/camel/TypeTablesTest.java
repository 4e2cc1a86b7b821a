package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.Product;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every type, from each source to each target, through the snapshot and the stream, into a created and an existing table. */
@ResourceLock(value = MySqlSourceTest.BINLOG, mode = ResourceAccessMode.READ)
class TypeTablesTest extends PipelineTestSupport {
    private static final List<String> TABLES = List.of("created", "existing", "keyless");
    private static final int ROWS = 8;

    private final List<TypeCase> types = new ArrayList<>();
    private boolean sameFamily;

    static Stream<Arguments> pairs() {
        return Stream.of(Product.values())
                .flatMap(from -> Stream.of(Product.values()).map(to -> Arguments.of(from, to)));
    }

    @ParameterizedTest(name = "{0} to {1}")
    @MethodSource("pairs")
    void valuesArriveUnchangedOrStopTheirEntity(Product from, Product to) throws SQLException {
        databases(from, to);
        sameFamily = (from == Product.POSTGRESQL) == (to == Product.POSTGRESQL);
        createTables(from, to);
        insert(0);
        List<TypeCase> unfit = sameFamily
                ? List.of()
                : types.stream().filter(type -> !type.own().isEmpty()).toList();
        for (int i = 0; i < unfit.size(); i++) {
            write("create table unfit" + i + "(id int primary key, odd "
                    + unfit.get(i).declaration() + ")");
        }
        start(FAIL);
        insert(100);
        insert(200);
        TABLES.forEach(table -> write("update " + table + " set id = id + 100 where id >= 200"));
        for (int i = 0; i < unfit.size(); i++) {
            write("insert into unfit" + i + " values (41, " + unfit.get(i).own().get(0) + ")");
        }

        for (String table : TABLES) {
            eventually()
                    .failFast(() -> assertThat(entity(table).state())
                            .as("%s", entity(table))
                            .isEqualTo(State.RUNNING))
                    .untilAsserted(() -> assertThat(target.rows("select id from " + table + " where id >= 300"))
                            .hasSize(ROWS));
            assertSame(table);
        }
        for (int i = 0; i < unfit.size(); i++) {
            expectStop("unfit" + i, "{id=41}", "odd");
        }
        assertThat(differences())
                .allMatch(difference -> difference.entity().contains("unfit"))
                .hasSize(unfit.size());
    }

    private void assertSame(String table) throws SQLException {
        List<String> sent = cells(source, table);
        List<String> held = cells(target, table);
        List<String> lost = sent.stream().filter(cell -> !held.contains(cell)).toList();
        assertThat(sent).hasSizeGreaterThan(3 * types.size());
        assertThat(held.stream().filter(cell -> !sent.contains(cell))).as(table).containsExactlyElementsOf(lost);
    }

    private void createTables(Product from, Product to) {
        types.addAll(from == Product.POSTGRESQL ? TypeCases.POSTGRESQL : TypeCases.MYSQL);
        int common = types.size();
        if (from == Product.MARIADB) {
            types.addAll(TypeCases.MARIADB);
        } else if (from == Product.MYSQL) {
            types.addAll(TypeCases.MYSQL_ONLY);
            if (!source.rows("select version()").get(0).startsWith("8.")) {
                types.add(TypeCases.VECTOR);
            }
        } else if (from == Product.POSTGRESQL) {
            (sameFamily ? List.of(source, target) : List.of(source))
                    .forEach(database -> database.execute(
                            "create type mood as enum ('glad', 'so, so', '')",
                            "create domain positive as int check (value > 0)",
                            "create type pair as (n int, s text)"));
        }
        TABLES.forEach(table ->
                write("create table " + table + (table.equals("keyless") ? "(id int, " : "(id int primary key, ")
                        + list(i -> "c" + i + " " + types.get(i).declaration()) + ")"));
        if (from == Product.POSTGRESQL) {
            write("alter table keyless replica identity full");
        }
        target.execute(lenient(
                target,
                "create table existing(id int primary key, "
                        + list(i -> "c" + i + " "
                                + (!sameFamily
                                        ? types.get(i).foreign()
                                        : i < common || from == to
                                                ? types.get(i).declaration()
                                                : types.get(i).form() == TypeCase.Form.BYTES ? "blob" : "text"))
                        + ")"));
    }

    private String list(IntFunction<String> item) {
        return IntStream.range(0, types.size()).mapToObj(item).collect(Collectors.joining(", "));
    }

    /** Row n holds each type's nth value, or NULL. */
    private void insert(int firstId) {
        write(TABLES.stream()
                .flatMap(table -> IntStream.range(0, ROWS)
                        .mapToObj(row -> "insert into " + table + " values (" + (firstId + row) + ", "
                                + list(i -> types.get(i).valuesFor(sameFamily).stream()
                                        .skip(row)
                                        .findFirst()
                                        .orElse("null"))
                                + ")"))
                .toArray(String[]::new));
    }

    private void write(String... sql) {
        source.execute(lenient(source, sql));
    }

    /** Strict, so that a wrong literal fails the test, but with zero dates. */
    private static String[] lenient(Database database, String... sql) {
        return Stream.concat(Stream.of(settings(database)), Stream.of(sql)).toArray(String[]::new);
    }

    private static String settings(Database database) {
        return database.product() == Product.POSTGRESQL
                ? "set time zone 'UTC'"
                : "set time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES'";
    }

    private List<String> cells(Database database, String table) throws SQLException {
        List<String> cells = new ArrayList<>();
        try (Connection connection = database.dataSource().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(settings(database));
            ResultSet rows = statement.executeQuery(
                    "select id, " + list(i -> types.get(i).form().select("c" + i, database.product())) + " from "
                            + table + " order by id");
            while (rows.next()) {
                for (int i = 0; i < types.size(); i++) {
                    String text = rows.getString(i + 2);
                    if (text != null) {
                        String spelled = types.get(i).form().spell(text);
                        cells.add(rows.getInt(1) + " " + types.get(i).declaration() + ": "
                                + (spelled.length() > 200
                                        ? spelled.length() + " characters #" + spelled.hashCode()
                                        : spelled));
                    }
                }
            }
        }
        return cells;
    }
}
