package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.internal.source.Phase;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random transactions on a random schema that both servers have, while entities are paused and reloaded, connections are
 * cut and the pipeline is replaced. Every strategy is FAIL, and the tables end equal with no stop. {@code -Dhistories=N}
 * tries N seeds for each pair of servers.
 */
@ResourceLock(MySqlSourceTest.BINLOG)
class HistoriesTest extends ReactionsTestSupport {
    static Stream<Arguments> pairs() {
        List<List<Product>> pairs = List.of(
                List.of(Product.POSTGRESQL, Product.POSTGRESQL),
                List.of(Product.POSTGRESQL, Product.MARIADB),
                List.of(Product.MYSQL, Product.MYSQL),
                List.of(Product.MARIADB, Product.POSTGRESQL));
        return pairs.stream()
                .flatMap(pair -> LongStream.range(0, Integer.getInteger("histories", 1))
                        .mapToObj(round -> Arguments.of(pair.get(0), pair.get(1), 10 * round + pairs.indexOf(pair))));
    }

    @ParameterizedTest(name = "{0} to {1}, seed {2}")
    @MethodSource("pairs")
    void theTablesEndEqual(Product from, Product to, long seed) throws Exception {
        Random dice = new Random(seed * 7919 + 1);
        RandomSchema schema = new RandomSchema(dice, dice.nextInt(3) > 0);
        databases(from, to, schema.definitions.toArray(String[]::new));
        if (from == Product.POSTGRESQL) {
            schema.keyless.forEach(table -> source.execute("alter table " + table + " replica identity full"));
        }
        Proxy wire = closing(target.newProxy());
        context.getRegistry().unbind("warehouse");
        context.getRegistry().bind("warehouse", DataSource.class, target.dataSource(wire));
        write(schema, dice, 100);
        start(
                FAIL + "&applyThreads=" + (1 + 2 * dice.nextInt(2)) + "&applyMode="
                        + (dice.nextBoolean() ? "BULK" : "TRANSACTIONAL"),
                "snapshotFetchSize=9");

        for (int round = 0; round < 10; round++) {
            write(schema, dice, 20);
            String entity = nameOf(schema.tables.get(dice.nextInt(schema.tables.size())));
            switch (dice.nextInt(7)) {
                case 0, 1 -> command(() -> pipeline().pause(entity));
                case 2, 3 -> command(() -> pipeline().resume(entity, null));
                case 4 -> command(() -> pipeline().reload(entity));
                case 5 -> wire.cut();
                default -> {
                    restart(() -> {});
                    expectPhase(Phase.STREAMING);
                }
            }
        }
        assertThat(pipeline().notifications())
                .filteredOn(notification -> notification.title().endsWith("stopped"))
                .as("%s", schema.definitions)
                .isEmpty();
        schema.tables.forEach(table -> resume(table, null));
        expectEqual(schema.tables.toArray(String[]::new));
        assertThat(dump(source, schema.tables.toArray(String[]::new))).hasSizeGreaterThan(10);
    }

    private static void command(Runnable command) {
        eventually().ignoreException(ForbiddenException.class).untilAsserted(command::run);
    }

    private void write(RandomSchema schema, Random dice, int transactions) throws SQLException {
        try (Connection connection = source.dataSource().getConnection();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            for (int i = 0; i < transactions; i++) {
                for (int left = 1 + dice.nextInt(8); left > 0; left--) {
                    Savepoint before = connection.setSavepoint();
                    try {
                        statement.execute(schema.statement(dice));
                    } catch (SQLException notValid) {
                        connection.rollback(before);
                    }
                }
                connection.commit();
            }
        }
    }
}
