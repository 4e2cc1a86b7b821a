package io.bactrian.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bactrian.testkit.Database;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Server;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.awaitility.core.ConditionFactory;

/** The source and the warehouse that the examples name. Each table has row 1 in the source, and row 2 in the warehouse. */
final class Shop implements AutoCloseable {
    /** What a URI, a placeholder or a properties file could spoil. */
    static final String PASSWORD = "a+b&c%41 d=e?f#g";

    static final List<String> TABLES = List.of("orders", "customers", "payments");

    final Database source;
    final Database warehouse = Server.postgres().newDatabase();
    final Properties properties = new Properties();

    Shop() {
        this(Product.POSTGRESQL);
    }

    Shop(Product product) {
        source = Server.of(product).newDatabase();
        for (String table : TABLES) {
            String create = "create table " + table + " (id int primary key, note varchar(40), region varchar(2))";
            source.execute(create, "insert into " + table + " values (1, 'copied', 'EU')");
            warehouse.execute(create, "insert into " + table + " values (2, 'kept', 'EU')");
        }
        describe("source", source);
        describe("warehouse", warehouse);
    }

    /** Sets the properties that begin with a name to a database, and on PostgreSQL to a user with an awkward password. */
    void describe(String name, Database database) {
        boolean postgres = database.product() == Product.POSTGRESQL;
        String user = postgres ? name + "_" + database.name() : database.user();
        if (postgres) {
            database.execute("create role " + user + " superuser login password '" + PASSWORD + "'");
        }
        properties.setProperty(name + ".host", database.host());
        properties.setProperty(name + ".port", String.valueOf(database.port()));
        properties.setProperty(name + ".database", database.name());
        properties.setProperty(name + ".url", database.jdbcUrl());
        properties.setProperty(name + ".user", user);
        properties.setProperty(name + ".password", postgres ? PASSWORD : database.password());
    }

    /** Inserts the rows 2 and 3 into each table. Payments come first, so the others prove that they go on after its stop. */
    void collide() {
        for (String table : List.of("payments", "customers", "orders")) {
            source.execute("insert into " + table + " values (2, 'new', 'EU'), (3, 'new', 'US')");
        }
    }

    /** Runs into UPSERT on orders, SKIP on customers and FAIL on payments. The pipeline must be streaming. */
    void expectThreeStrategies() {
        collide();
        expect("orders", "1|copied", "2|new", "3|new");
        expect("customers", "1|copied", "2|kept", "3|new");
        expectRows("select resolution from bactrian_exceptions order by entity", "SKIPPED", "STOPPED");
        expect("payments", "1|copied", "2|kept");
    }

    void expect(String table, String... rows) {
        expectRows("select id, note from " + table + " order by id", rows);
    }

    void expectRows(String query, String... rows) {
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(warehouse.rows(query)).as(query).containsExactly(rows));
    }

    static ConditionFactory eventually() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .atMost(Duration.ofSeconds(Integer.getInteger("patience", 180)));
    }

    @Override
    public void close() {
        try (warehouse) {
            source.close();
        }
    }
}
