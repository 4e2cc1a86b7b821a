package io.bactrian.camel;

import io.bactrian.testkit.Database;
import io.bactrian.testkit.Server;
import java.util.List;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;

/** A PostgreSQL database for {@code stateStore}, which can die between a write's rows and its state. */
record StateDatabase(Database database) implements AutoCloseable {
    static StateDatabase boundAs(String name, CamelContext context) {
        Database database = Server.postgres().newDatabase();
        context.getRegistry().bind(name, DataSource.class, database.dataSource());
        return new StateDatabase(database);
    }

    /** Ends the connection of the next commit that follows a write of rows. The state's tables must exist. */
    void dieAfterTheNextRows() {
        database.execute(
                "drop sequence if exists deaths",
                "create sequence deaths",
                "create or replace function die() returns trigger language plpgsql as $$ begin if nextval('deaths') = 1"
                        + " then perform pg_terminate_backend(pg_backend_pid()); end if; return null; end $$",
                "drop trigger if exists die on bactrian_journal",
                "create constraint trigger die after delete on bactrian_journal initially deferred for each row"
                        + " when (old.id = 0) execute function die()");
    }

    boolean died() {
        return database.rows("select count(*) from deaths where is_called").equals(List.of("1"));
    }

    @Override
    public void close() {
        database.close();
    }
}
