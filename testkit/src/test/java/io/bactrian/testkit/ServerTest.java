package io.bactrian.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class ServerTest {
    @Test
    void closingADatabaseDropsItsSlots() {
        try (Database database = Server.postgres().newDatabase()) {
            database.execute("select pg_create_logical_replication_slot('left_behind', 'pgoutput')");
            assertThat(database.rows("select current_setting('synchronous_commit'), null"))
                    .containsExactly("on|NULL");
        }
        assertThat(Server.postgres().system().rows("select 1 from pg_replication_slots"))
                .isEmpty();
    }

    @Test
    void aProxyRefusesUntilItIsRestored() {
        try (Database database = Server.postgres().newDatabase();
                Proxy proxy = database.newProxy()) {
            Sql sql = new Sql(database.dataSource(proxy));
            proxy.refuse();
            assertThatThrownBy(() -> sql.rows("select 1")).hasCauseInstanceOf(SQLException.class);
            proxy.restore();
            assertThat(sql.rows("select 1")).containsExactly("1");
        }
    }

    @Test
    void aTestGetsTheVersionThatItAsksFor() {
        assertThat(Server.postgres18().system().rows("show server_version").get(0))
                .startsWith("18.");
        assertThat(Server.mysql80().system().rows("select version()").get(0)).startsWith("8.0.");
    }
}
