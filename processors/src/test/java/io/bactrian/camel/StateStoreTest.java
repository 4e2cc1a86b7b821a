package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.catalog.internal.split.StateStores;
import io.bactrian.internal.apply.Rules;
import io.bactrian.spi.EntityRecord.State;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A SQL target whose state is kept elsewhere. */
class StateStoreTest extends PipelineTestSupport {
    private static final String ORDERS = "create table orders (id int primary key, item text)";

    @TempDir
    Path folder;

    @Test
    void anEmbeddedStateHoldsTheBacklogAcrossARestartAndTheTargetOnlyRows() throws Exception {
        databases(ORDERS);
        target.execute("insert into orders values (2, 'theirs')");
        start(FAIL + "&applyThreads=2&stateStore=file:" + folder);
        source.execute("insert into orders values (1, 'a')", "insert into orders values (2, 'b')");
        expectStop("orders", "key {id=2} exists");
        restart(() -> source.execute("insert into orders values (3, 'c')"));
        expectStop("orders", "key {id=2} exists");
        resume("orders", Rules.Once.UPSERT);
        expectSame("select * from orders order by id");
        assertThat(target.rows("select tablename from pg_tables where tablename like 'bactrian%'"))
                .isEmpty();
        assertThat(folder.resolve(id + ".mv.db")).exists();
    }

    @Test
    void aWriteWhoseStateWasLostIsNeitherAConflictNorRepeated() {
        databases(
                ORDERS,
                "create table notes (id int primary key)",
                "create table log (line text)",
                "alter table log replica identity full");
        StateDatabase state = closing(StateDatabase.boundAs("state", context));
        target.execute("insert into notes values (1)");
        start(FAIL + "&entity.public.notes.insertConflictStrategy=SKIP&stateStore=#state");
        state.dieAfterTheNextRows();
        source.execute("insert into orders values (1, 'a'), (2, 'b'); update orders set id = 3 where id = 2;"
                + " insert into notes values (1), (2); insert into log values ('once')");
        eventually().until(state::died);
        source.execute("insert into orders values (4, 'd')");
        expectSame("select * from orders order by id", "select * from notes order by id", "select * from log");
        assertThat(state.database().rows("select entity, row_key from bactrian_exceptions"))
                .singleElement()
                .asString()
                .contains("public.notes", "1");
        assertThat(entity("orders").state()).isEqualTo(State.RUNNING);
    }

    @Test
    void aWriteWhoseRowsWereLostIsWrittenAgain() {
        databases(ORDERS);
        closing(StateDatabase.boundAs("state", context));
        start(FAIL + "&stateStore=state");
        target.execute(
                "create sequence deaths",
                "create function die() returns trigger language plpgsql as $$ begin if nextval('deaths') = 1"
                        + " then perform pg_terminate_backend(pg_backend_pid()); end if; return null; end $$",
                "create constraint trigger die after insert on orders initially deferred for each row execute function die()");
        source.execute("insert into orders values (1, 'a'), (2, 'b')");
        expectSame("select * from orders order by id");
        assertThat(said("Pipeline " + id + " is waiting")).first().asString().contains("commit");
    }

    @Test
    void anUnknownStoreIsRefusedWithTheNearestName() {
        databases(ORDERS);
        assertThat(refusal(() -> start("stateStore=warehous")))
                .contains("no DataSource named warehous", "warehouse?", "file:<folder>");
    }

    @Test
    void theDefaultIsRefusedOnKubernetes() {
        StateStores inPod = StateStores.byDefault(Map.of("KUBERNETES_SERVICE_HOST", "set"));
        assertThat(refusal(() -> inPod.of("shop"))).contains("a pod's disk does not last", "stateStore");
        assertThat(StateStores.byDefault(Map.of()).of("shop").name())
                .endsWith(Path.of(".bactrian", "shop").toString());
    }
}
