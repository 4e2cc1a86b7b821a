package io.bactrian.routes;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.testkit.Database;
import io.bactrian.testkit.Server;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The examples from PostgreSQL to PostgreSQL do what their first lines say. */
class ExamplesTest extends ExampleSupport {
    private final Shop shop = closing(new Shop());

    @ParameterizedTest
    @ValueSource(strings = {"examples/strategies.yaml", "src/main/java/io/bactrian/examples/Strategies.java"})
    void eachTableHasItsStrategy(String file) throws Exception {
        run(file, shop.properties);
        shop.expectThreeStrategies();
    }

    @Test
    void kameletsReplicateAndCloseTheirPool() throws Exception {
        Running running = run("examples/kamelets.yaml", shop.properties);
        shop.expectThreeStrategies();
        running.close();
        shop.expectRows(
                "select count(*) from pg_stat_activity where usename = '" + shop.properties.get("warehouse.user") + "'",
                "0");
    }

    @Test
    void aFilterLetsOneRegionAndDeletesThrough() throws Exception {
        run("examples/filter-rows.yaml", shop.properties);
        shop.collide();
        shop.source.execute("delete from customers where id = 1");
        shop.expect("customers", "2|new");
        shop.expect("orders", "2|kept");
    }

    @Test
    void aStepChangesRows() throws Exception {
        run("src/main/java/io/bactrian/examples/ChangeRows.java", shop.properties);
        shop.collide();
        shop.expect("orders", "1|copied", "2|new", "3|new");
        shop.expectRows("select * from customers order by id", "1|COPIED|NULL", "2|NEW|EU", "3|NEW|NULL");
        shop.expect("payments", "2|kept");
    }

    @Test
    void deletedRowsAreMarked() throws Exception {
        run("examples/soft-deletes.yaml", shop.properties);
        shop.source.execute("delete from orders", "insert into orders values (3, 'new', 'EU')");
        shop.expectRows(
                "select id, deleted, changed_by ~ '^[0-9]+$' from orders where id <> 2 order by id",
                "1|true|f",
                "3|NULL|t");
    }

    @Test
    void twoRegionsShareOneTable() throws Exception {
        Database america = closing(Server.postgres().newDatabase());
        america.execute(
                "create table orders (id int primary key, note varchar(40), region varchar(2))",
                "insert into orders values (1, 'overseas', 'US')");
        shop.describe("eu", shop.source);
        shop.describe("us", america);
        run("examples/merge-regions.yaml", shop.properties);
        shop.expectRows("select origin, id, note from all_orders order by 1", "EU|1|copied", "US|1|overseas");
        shop.source.execute("truncate orders");
        shop.expectRows("select origin, id, note from all_orders", "US|1|overseas");
    }

    @Test
    void conflictsAreRecordedAndReported(@TempDir Path folder) throws Exception {
        shop.properties.setProperty("alerts.uri", "file:" + folder + "?fileName=alerts&fileExist=Append");
        run("examples/log-conflicts.yaml", shop.properties);
        shop.warehouse.execute("delete from orders where id = 1");
        shop.source.execute(
                "insert into orders values (2, 'new', 'EU')",
                "update orders set note = 'changed' where id = 1",
                "delete from orders where id = 1");
        shop.expectRows(
                "select kind from bactrian_exceptions order by 1", "delete_missing", "insert_exists", "update_missing");
        shop.expect("orders", "2|kept");
        Shop.eventually()
                .untilAsserted(() -> assertThat(folder.resolve("alerts"))
                        .content()
                        .contains("Duplicate rows skipped on public.orders"));
    }

    @Test
    void threadsAndTheLoaderWriteEveryRow() throws Exception {
        run("examples/high-volume.yaml", shop.properties);
        for (String table : Shop.TABLES) {
            shop.source.execute("insert into " + table + " select n, 'new', 'EU' from generate_series(2, 500) n");
        }
        shop.source.execute("update orders set note = 'changed'");
        shop.expectRows("select note, count(*) from orders group by 1", "changed|500");
        shop.expectRows("select note, count(*) from payments group by 1 order by 1", "copied|1", "new|499");
    }
}
