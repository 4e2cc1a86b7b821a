package io.bactrian.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.Proxy;
import io.bactrian.testkit.Server;
import io.bactrian.testkit.Sql;
import io.bactrian.testkit.UrlDataSource;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One contender's run of one workload, on fresh databases, checked by checksum. */
final class Race {
    private static final Duration POLL = Duration.ofMillis(20);

    /** Where the rows go. */
    enum Place {
        POSTGRESQL,
        /** PostgreSQL, behind a proxy that holds each answer back for 5 ms. */
        DISTANT,
        MARIADB
    }

    /** @param heap see {@link Replicator#heap} */
    record Outcome(double figure, double heap, CpuSeconds cpu) {}

    private final Stage stage;
    private final Workload workload;
    private final UrlDataSource source;
    private final UrlDataSource target;
    private final Deque<Runnable> cleanUps = new ArrayDeque<>();
    private final UrlDataSource seenAs;

    private Race(Stage stage, Workload workload, Place place) {
        this.stage = stage;
        this.workload = workload;
        this.source = stage.source.fresh("db");
        if (place == Place.MARIADB) {
            Database database = Server.mariadb().newDatabase();
            cleanUps.push(database::close);
            this.target = new UrlDataSource(database.jdbcUrl(), database.user(), database.password());
        } else {
            this.target = stage.target.fresh("db");
        }
        if (place == Place.DISTANT) {
            Proxy proxy = stage.target.atADistance();
            cleanUps.push(proxy::close);
            this.seenAs = new UrlDataSource(Cluster.url(proxy.port(), "db"), target.user(), target.password());
        } else {
            this.seenAs = target;
        }
        new Sql(source).execute(workload.create());
        new Sql(target).execute(place == Place.MARIADB ? workload.create("datetime(6)") : workload.create());
        if (!workload.preload().isEmpty()) {
            Stream.of(source, target).forEach(side -> new Sql(side).execute(workload.preload(), "vacuum analyze t0"));
        }
        if (workload.collideEvery() > 0) {
            new Sql(target).execute(workload.seed(), "vacuum analyze t0");
        }
    }

    /** Changes a second. The contender is frozen while the source is loaded, so the two do not compete for the cores. */
    static Outcome rate(Stage stage, Workload workload, Place place, Contender contender, boolean skips) {
        Race race = new Race(stage, workload, place);
        return race.run(() -> {
            if (workload.snapshot()) {
                race.load();
            }
            Replicator process = race.start(contender);
            if (!workload.snapshot()) {
                process.freeze();
                race.load();
            }
            Outcome timed = race.time(process, skips, process::thaw);
            // Only the PostgreSQL servers' processor time is counted.
            CpuSeconds cpu = place == Place.MARIADB ? CpuSeconds.UNKNOWN : timed.cpu();
            return new Outcome(timed.figure(), process.heap(), cpu);
        });
    }

    /** Changes a second at which Bactrian writes a backlog. */
    static double drainRate(Stage stage, Workload workload) {
        Race race = new Race(stage, workload, Place.POSTGRESQL);
        return race.run(() -> {
            Bactrian bactrian = new Bactrian(stage, "bench", race.target, Map.of(), Map.of()).awaitPhase("STREAMING");
            race.cleanUps.push(bactrian::close);
            String entity = "/entities/public.t0";
            bactrian.call("POST", entity + "/pause");
            race.load();
            bactrian.process.await(
                    "the backlog is full",
                    POLL,
                    () -> bactrian.call("GET", entity).path("backlog").asLong() == workload.changes());
            return race.time(bactrian.process, false, () -> bactrian.call("POST", entity + "/resume"))
                    .figure();
        });
    }

    /** Rows a second at which an idle pipeline verifies a table, from the request to the result. */
    static double verifyRate(Stage stage, Workload workload) {
        Race race = new Race(stage, workload, Place.POSTGRESQL);
        return race.run(() -> {
            race.load();
            Bactrian bactrian = race.startCopied(Map.of());
            new Sql(race.target).execute("vacuum analyze");
            long start = System.nanoTime();
            bactrian.call("POST", "/entities/public.t0/verify");
            awaitVerified(bactrian, "public.t0");
            return workload.changes() * 1e9 / (System.nanoTime() - start);
        });
    }

    /** Changes a second beside a second table of as many rows, which with {@code verifying} is verified over and over. */
    static double rateBesideVerify(Stage stage, Workload workload, boolean verifying) {
        Race race = new Race(stage, workload, Place.POSTGRESQL);
        return race.run(() -> {
            race.load();
            new Sql(race.source)
                    .execute(
                            "create table checked (like t0 including all)",
                            "insert into checked table t0",
                            "truncate t0");
            Bactrian bactrian =
                    race.startCopied(Map.of("entity.public.checked.verifyEvery", verifying ? "1s" : "none"));
            new Sql(race.target).execute("vacuum analyze");
            // One verify comes first in both cases, so that the JVM is equally warm.
            bactrian.call("POST", "/entities/public.checked/verify");
            awaitVerified(bactrian, "public.checked");
            bactrian.process.freeze();
            race.load();
            return race.time(bactrian.process, false, bactrian.process::thaw).figure();
        });
    }

    private Bactrian startCopied(Map<String, String> options) {
        Bactrian bactrian = new Bactrian(stage, "bench", target, options, Map.of());
        cleanUps.push(bactrian::close);
        return bactrian.awaitPhase("STREAMING");
    }

    private static void awaitVerified(Bactrian bactrian, String entity) {
        bactrian.process.await("the verify has ended", POLL, () -> {
            JsonNode verified = bactrian.call("GET", "/entities/" + entity).path("verified");
            if (verified.path("unexplained").asLong() > 0) {
                throw new IllegalStateException("The verify of " + entity + " found differences: " + verified);
            }
            return verified.isObject();
        });
    }

    /** The 99th percentile of the milliseconds from a commit at the source to its row in the target. */
    static double latency(Stage stage, Contender contender) {
        Race race = new Race(stage, Workload.inserts(0), Place.POSTGRESQL);
        return race.run(() -> Latency.measure(race.start(contender), race.source, race.target));
    }

    private <T> T run(Supplier<T> measure) {
        try {
            return measure.get();
        } finally {
            cleanUps.forEach(Runnable::run);
        }
    }

    private Replicator start(Contender contender) {
        Replicator process = contender.start(stage, seenAs, workload.snapshot());
        cleanUps.push(process::close);
        return process;
    }

    private void load() {
        workload.loadInto(source);
    }

    /** A stream is timed from {@code go}. A snapshot is timed from its first rows, which leaves the JVM's start out. */
    private Outcome time(Replicator process, boolean skips, Runnable go) {
        String compared = skips ? "id % " + workload.collideEvery() + " <> 0 or id = " + workload.lastId() : "true";
        long expected = Checksum.of(source, workload.tables(), compared);
        try (Gauge gauge = new Gauge(target)) {
            go.run();
            long ahead = 0;
            if (workload.snapshot() && process.copiesInParts()) {
                process.await("the first rows arrive", POLL, () -> gauge.highestId() > 0);
                ahead = gauge.highestId();
            }
            Outcome outcome = new Stopwatch(stage, process)
                    .time(
                            workload.changes() - ahead,
                            () -> gauge.highestId() == workload.lastId(),
                            () -> Checksum.of(target, workload.tables(), compared) == expected);
            if (skips) {
                checkSkipped();
            }
            return outcome;
        }
    }

    private void checkSkipped() {
        long collisions = (workload.lastId() - 1) / workload.collideEvery();
        List<String> found = new Sql(target)
                .rows("select (select count(*) from t0 where status = 'local'), count(*) from bactrian_exceptions");
        if (!found.equals(List.of(collisions + "|" + collisions))) {
            throw new IllegalStateException(
                    "Expected " + collisions + " kept rows and as many records, but found " + found);
        }
    }
}
