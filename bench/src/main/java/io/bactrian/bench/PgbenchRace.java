package io.bactrian.bench;

import io.bactrian.bench.Race.Outcome;
import io.bactrian.testkit.Sql;
import io.bactrian.testkit.UrlDataSource;
import java.util.List;
import java.util.stream.Stream;

/** The standard load of pgbench at scale 10: each transaction has three updates, and an insert into a table without a key. */
final class PgbenchRace {
    private static final int CLIENTS = 2;

    private PgbenchRace() {}

    static Outcome rate(Stage stage, long changes, Contender contender) {
        UrlDataSource source = stage.source.fresh("db");
        UrlDataSource target = stage.target.fresh("db");
        for (Cluster side : List.of(stage.source, stage.target)) {
            side.pgbench("--initialize", "--quiet", "--scale=10");
            new Sql(side.database("db"))
                    .execute(
                            "alter table pgbench_history replica identity full",
                            "create table t0(id bigint primary key)",
                            "checkpoint");
        }
        try (Replicator process = contender.start(stage, target, false);
                Gauge gauge = new Gauge(target)) {
            process.freeze();
            stage.source.pgbench("--no-vacuum", "--client=" + CLIENTS, "--transactions=" + changes / 4 / CLIENTS);
            new Sql(source).execute("insert into t0 values (1)", "checkpoint");
            List<String> expected = checksums(source);
            process.thaw();
            return new Stopwatch(stage, process)
                    .time(
                            changes,
                            () -> gauge.highestId() == 1,
                            () -> checksums(target).equals(expected));
        }
    }

    private static List<String> checksums(UrlDataSource database) {
        return Stream.of("accounts", "branches", "tellers", "history")
                .flatMap(table -> new Sql(database)
                                .rows("select count(*), sum(hashtextextended(t::text, 0)) from pgbench_" + table + " t")
                                .stream())
                .toList();
    }
}
