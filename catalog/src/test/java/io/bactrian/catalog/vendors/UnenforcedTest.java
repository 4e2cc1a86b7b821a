package io.bactrian.catalog.vendors;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Shape;
import io.bactrian.catalog.JdbcTarget;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.SchemaEvolver;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.Session;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.Server;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The per-object check, on PostgreSQL with a stand-in for the product's catalog view. */
class UnenforcedTest {
    private static final Shape ORDERS =
            new Shape("app", "orders", List.of(new Column("id", ColumnType.of(ColumnType.Kind.BIGINT))), List.of("id"));

    private static Optional<String> warning(Database database, String id) {
        try (Session session =
                JdbcTarget.of("warehouse", database.dataSource(), id).open()) {
            Bindings bindings = new Bindings(session, TargetOptions.parse(Map.of(), expression -> null));
            return SchemaEvolver.unenforced(bindings.get(ORDERS), InsertConflictStrategy.SKIP);
        }
    }

    @Test
    void aDeclaredKeyCountsOnlyWhereItIsEnforced() {
        try (Database database = Server.postgres().newDatabase()) {
            database.execute("""
                    create table orders (id int primary key);
                    create schema v_catalog;
                    create table v_catalog.constraint_columns as select 'C_PRIMARY' constraint_name, 'p' constraint_type,
                        'public' table_schema, 'orders' table_name, 'id' column_name, false is_enabled
                    """);
            assertThat(warning(database, "redshift").orElseThrow())
                    .contains("public.orders", "Redshift enforces no key");
            assertThat(warning(database, "vertica").orElseThrow()).contains("SKIP cannot take effect", "ENABLED");
            database.execute("update v_catalog.constraint_columns set is_enabled = true");
            assertThat(warning(database, "vertica")).isEmpty();
        }
    }
}
