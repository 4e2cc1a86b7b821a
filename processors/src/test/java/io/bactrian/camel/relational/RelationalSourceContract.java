package io.bactrian.camel.relational;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.Change;
import io.bactrian.ChangeBatch;
import io.bactrian.Operation;
import io.bactrian.camel.PipelineTestSupport;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Server;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What holds for each source that Debezium's connector reads, on a real server or an imitation. The target is PostgreSQL. */
abstract class RelationalSourceContract<T extends Origin> extends PipelineTestSupport {
    protected final List<Change> seen = new CopyOnWriteArrayList<>();
    protected T origin;

    /** An empty database. */
    protected abstract T open() throws Exception;

    @BeforeEach
    void makeDatabases() throws Exception {
        origin = closing(open());
        target = closing(Server.postgres().newDatabase());
        context.getRegistry().bind("warehouse", DataSource.class, target.dataSource());
    }

    @Override
    protected String sourceUri(String options) {
        return origin.uri() + (options.isEmpty() ? "" : "&" + options);
    }

    @Override
    protected EntityStatus entity(String table) {
        return pipeline().entity(name(table));
    }

    /** The entity of a table, which is also its name in SQL. */
    protected String name(String table) {
        return origin.schema() + "." + origin.fold(table);
    }

    /** Makes a table with the columns id and v on both sides. */
    protected String table(String table) {
        origin.create(table, "id int not null primary key, v varchar(20) default 'unset'");
        target.execute("create table " + table + " (id int primary key, v text)");
        return name(table);
    }

    protected void insert(String table, int... ids) {
        origin.execute(IntStream.of(ids)
                .mapToObj(id -> "insert into " + table + " values (" + id + ", 'v" + id + "')")
                .toArray(String[]::new));
    }

    protected void startWatching(String targetOptions, String sourceOptions) {
        route(
                sourceUri(sourceOptions),
                route -> route.process(exchange -> seen.addAll(
                                exchange.getMessage().getBody(ChangeBatch.class).changes()))
                        .to(targetUri(targetOptions)));
        expectPhase(Phase.STREAMING);
    }

    protected void expectNoConflict() {
        expectPhase(Phase.STREAMING);
        assertThat(pipeline().entities())
                .allSatisfy(
                        entity -> assertThat(entity.state()).as("%s", entity).isEqualTo(State.RUNNING));
        assertThat(target.rows("select kind, row_key, error from bactrian_exceptions"))
                .isEmpty();
    }

    @Test
    void transactionsArriveWholeAndOnceAndAKeyChangeIsOneUpdate() throws Exception {
        String t = table("t");
        String u = table("u");
        insert(t, 1, 2, 3);
        startWatching(FAIL, "maxBatchSize=2");
        expect("select * from t order by 1", "1|v1", "2|v2", "3|v3");

        // Nothing follows this transaction, so nothing but Bactrian announces its end.
        origin.execute(
                "insert into " + u + " values (1, null)",
                "update " + t + " set v = 'new'",
                "insert into " + u + " (id) values (2)");
        expect("select * from u order by 1", "1|NULL", "2|unset");
        assertThat(target.rows("select xmin::text from t union select xmin::text from u"))
                .hasSize(1);

        restart(() -> {
            seen.clear();
            origin.execute(
                    "update " + t + " set v = 'one' where id = 1",
                    "update " + t + " set id = id + 1",
                    "update " + t + " set id = 9 where id = 4");
        });
        expect("select * from t order by 1", "2|one", "3|new", "9|new");
        assertThat(seen).map(Change::operation).containsOnly(Operation.UPDATE);
        origin.execute("update " + t + " set id = 5 - id where id < 4");
        origin.execute("delete from " + u + " where id = 1");
        expect("select * from t union all select * from u order by 1, 2", "2|new", "2|unset", "3|one", "9|new");
        expectNoConflict();
    }

    @Test
    void anInterruptedSnapshotGoesOnAndEndsAsTheSourceIs() throws Exception {
        String t = table("t");
        insert(t, 6, 5, 4, 3, 2, 1);
        AtomicBoolean blocked = new AtomicBoolean(true);
        route(
                sourceUri("snapshotFetchSize=3"),
                route -> route.process(exchange -> {
                            if (blocked.get()
                                    && exchange.getMessage()
                                            .getBody(ChangeBatch.class)
                                            .changes()
                                            .get(0)
                                            .row()
                                            .containsValue(4L)) {
                                throw new IllegalStateException("broken off");
                            }
                        })
                        .to(targetUri(FAIL)));
        expect("select id from t order by 1", "1", "2", "3");
        restart(() -> {
            insert(t, 0, 7);
            origin.execute(
                    "delete from " + t + " where id in (1, 6)", "update " + t + " set v = 'new' where id in (3, 4)");
            origin.execute("update " + t + " set id = 8 where id = 2", "update " + t + " set id = 1 where id = 5");
            blocked.set(false);
        });
        expect("select * from t order by 1", "0|v0", "1|v5", "3|new", "4|new", "7|v7", "8|v2");
        insert(t, 9);
        expect("select v from t where id = 9", "v9");
        expectNoConflict();
    }
}
