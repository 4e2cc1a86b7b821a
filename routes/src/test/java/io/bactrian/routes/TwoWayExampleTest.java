package io.bactrian.routes;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.testkit.Database;
import java.util.List;
import org.junit.jupiter.api.Test;

class TwoWayExampleTest extends ExampleSupport {
    @Test
    void bothSidesEndWithTheNewerRows() throws Exception {
        Shop shop = closing(new Shop());
        Database east = shop.source;
        Database west = shop.warehouse;
        String table = "create table stock (id int primary key, side text, version int)";
        east.execute(table, "insert into stock values (1, 'east', 2), (2, 'east', 1), (3, 'east', 1)");
        west.execute(table, "insert into stock values (1, 'west', 1), (2, 'west', 2), (3, 'west', 1)");
        shop.describe("east", east);
        shop.describe("west", west);
        run("examples/two-way.yaml", shop.properties);
        west.execute("insert into stock values (4, 'west', 1)");

        for (Database side : List.of(east, west)) {
            Shop.eventually()
                    .untilAsserted(() -> assertThat(side.rows("select * from stock order by id"))
                            .containsExactly("1|east|2", "2|west|2", "3|east|1", "4|west|1"));
        }
    }
}
