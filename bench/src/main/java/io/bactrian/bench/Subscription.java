package io.bactrian.bench;

import io.bactrian.testkit.Sql;
import io.bactrian.testkit.UrlDataSource;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** PostgreSQL's own logical replication. It has no strategies and does not wait for the disk, so it is a ceiling. */
final class Subscription implements Replicator {
    private final Sql source;
    private final Sql target;

    Subscription(Stage stage, UrlDataSource database, boolean snapshot) {
        source = new Sql(stage.source.database("db"));
        target = new Sql(database);
        source.execute("create publication peer for all tables");
        target.execute("create subscription peer connection 'host=127.0.0.1 port=" + stage.source.port + " user="
                + Cluster.USER + " dbname=db' publication peer with (enabled = " + !snapshot + ", copy_data = "
                + snapshot + ")");
    }

    @Override
    public void freeze() {
        target.execute("alter subscription peer disable");
        await(
                "the subscription rests",
                Duration.ofMillis(20),
                () -> source.rows("select 1 from pg_replication_slots where slot_name = 'peer' and active")
                        .isEmpty());
    }

    @Override
    public void thaw() {
        target.execute("alter subscription peer enable");
    }

    @Override
    public void await(String what, Duration interval, BooleanSupplier condition) {
        Waiting.until(what, interval, condition, () -> "The target's log may tell why the subscription stands still.");
    }

    @Override
    public boolean copiesInParts() {
        return false;
    }

    @Override
    public void close() {
        target.execute("drop subscription peer");
    }
}
