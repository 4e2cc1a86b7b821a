package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.UrlDataSource;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** For pipelines whose target has the source's own schema. */
abstract class ReactionsTestSupport extends PipelineTestSupport {
    /** Makes the pipeline write to PostgreSQL as a user who may only read and write the tables, and create its own. */
    void asOrdinaryUser() {
        String user = "writer_" + target.name();
        target.execute(
                "create role " + user + " login password 'plain'",
                "grant all on schema public to " + user,
                "grant select, insert, update, delete on all tables in schema public to " + user);
        context.getRegistry().unbind("warehouse");
        context.getRegistry().bind("warehouse", DataSource.class, new UrlDataSource(target.jdbcUrl(), user, "plain"));
    }

    /** Waits until the tables hold the source's rows, and fails at once if an entity stops. */
    void expectEqual(String... tables) {
        List<String> wanted = dump(source, tables);
        eventually()
                .failFast(() -> assertThat(pipeline().entities())
                        .filteredOn(entity -> entity.state() == State.STOPPED)
                        .extracting(EntityStatus::error)
                        .isEmpty())
                .untilAsserted(() -> assertThat(dump(target, tables)).isEqualTo(wanted));
    }

    static List<String> dump(Database database, String... tables) {
        return Stream.of(tables)
                .flatMap(table ->
                        database.rows("select * from " + table).stream().map(row -> table + ": " + row))
                .sorted()
                .toList();
    }
}
