package io.bactrian.bench;

import io.bactrian.bench.MySqlRace.Load;
import io.bactrian.bench.Race.Outcome;
import io.bactrian.bench.Race.Place;
import io.bactrian.bench.Report.Line;
import io.bactrian.bench.Report.Run;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the benchmark sets against what. Each figure has a baseline, since only ratios mean anything on a shared machine. */
final class Comparisons {
    /** Runs that are set against plain inserts come close to them, since a machine's speed drifts. */
    static final List<String> NAMES = List.of(
            "skip",
            "skip-all",
            "settle",
            "tables",
            "backlog",
            "tenfold",
            "tenfold-tables",
            "inserts",
            "mixed",
            "snapshot",
            "verify",
            "upsert",
            "latency",
            "stock",
            "native",
            "native-tables",
            "wide",
            "pgbench",
            "mysql",
            "mysql-postgresql",
            "mariadb",
            "mongodb",
            "bulk",
            "version",
            "batch-optimized",
            "threads",
            "snapshot-threads",
            "workers");

    private static final String SKIP = "insertConflictStrategy=SKIP";
    private static final String SINK = "JDBC sink";
    private static final String NATIVE = "logical replication";

    private final Stage stage;
    private final int rows;
    private final Workload inserts;

    Comparisons(Stage stage, int rows) {
        this.stage = stage;
        this.rows = rows;
        this.inserts = Workload.inserts(rows);
    }

    List<Line> lines(String name) {
        Run plain = ours("inserts", inserts, Place.POSTGRESQL);
        Run tables = ours("inserts into 500 tables", Workload.insertsInto(rows, 500), Place.POSTGRESQL);
        Run tenfold = ours("ten times the inserts", Workload.inserts(10L * rows), Place.POSTGRESQL);
        return switch (name) {
            case "inserts" -> againstSink("inserts", inserts, Place.POSTGRESQL);
            case "mixed" -> againstSink("small mixed transactions", Workload.mixed(rows), Place.POSTGRESQL);
            case "snapshot" -> againstSink("snapshot", inserts.asSnapshot(), Place.POSTGRESQL);
            case "verify" -> verifying();
            case "upsert" -> againstSink("inserts, 10% colliding", inserts.colliding(10), Place.POSTGRESQL);
            case "skip" -> line(ours("inserts, 10% colliding", inserts.colliding(10), Place.POSTGRESQL, SKIP), plain);
            case "skip-all" ->
                line(ours("inserts, all colliding", inserts.colliding(1), Place.POSTGRESQL, SKIP), plain);
            case "settle" -> settling();
            case "latency" ->
                line(
                        run("p99 latency in ms", () -> Race.latency(stage, Contender.bactrian())),
                        run("p99 latency in ms, " + SINK, () -> Race.latency(stage, Contender.sink())));
            case "backlog" -> line(run("inserts from the backlog", () -> Race.drainRate(stage, inserts)), plain);
            case "tenfold" -> withHeap(tenfold, plain);
            case "tenfold-tables" ->
                line(
                        ours(
                                "ten times the inserts, into 500 tables",
                                Workload.insertsInto(10L * rows, 500),
                                Place.POSTGRESQL),
                        tenfold);
            case "tables" -> withHeap(tables, plain);
            case "stock" ->
                line(
                        plain,
                        peer(
                                "inserts, stock route",
                                Workload.inserts(20_000),
                                Place.POSTGRESQL,
                                Contender.stockRoute()));
            case "native" ->
                List.of(
                        againstNative("inserts", inserts),
                        againstNative("small mixed transactions", Workload.mixed(rows)),
                        againstNative("changes on scattered keys", Workload.scattered(rows)),
                        againstNative("snapshot", inserts.asSnapshot()));
            case "native-tables" -> List.of(againstNative(tables.name(), Workload.insertsInto(rows, 500)));
            case "wide" -> List.of(againstNative("inserts of wide text and JSON", Workload.wide(rows / 5)));
            case "pgbench" ->
                line(
                        new Run("pgbench", () -> PgbenchRace.rate(stage, rows, Contender.bactrian())),
                        new Run("pgbench, " + NATIVE, () -> PgbenchRace.rate(stage, rows, Subscription::new)));
            case "mysql" -> fromMySql("MySQL", MySqlRace::bactrianIntoMySql, "replica", MySqlRace::replicaIntoMySql);
            case "mysql-postgresql" ->
                fromMySql("PostgreSQL", MySqlRace::bactrianIntoPostgres, SINK, MySqlRace::sinkIntoPostgres);
            case "workers" -> List.of(new Line(workers(2), workers(1), false), new Line(workers(4), workers(1), false));
            case "snapshot-threads" ->
                againstDefault("snapshot, 5 ms away", inserts.asSnapshot(), Place.DISTANT, "applyThreads=4");
            case "mariadb" -> againstSink("inserts into MariaDB", inserts, Place.MARIADB);
            case "mongodb" -> line(run("inserts into MongoDB", () -> MongoRace.rate(stage, inserts)), plain);
            case "bulk" ->
                againstDefault("snapshot into MariaDB", inserts.asSnapshot(), Place.MARIADB, "applyMode=BULK");
            case "version" ->
                againstDefault(
                        "small mixed transactions", Workload.mixed(rows), Place.POSTGRESQL, "versionColumn=quantity");
            case "batch-optimized" ->
                againstDefault(
                        "updates of 20 rows, into MariaDB",
                        Workload.hot(rows / 5),
                        Place.MARIADB,
                        "applyMode=BATCH_OPTIMIZED");
            case "threads" ->
                againstDefault(
                        "small transactions on 50 tables, 5 ms away",
                        Workload.spread(rows / 10, 50),
                        Place.DISTANT,
                        "applyThreads=8");
            default -> throw new IllegalArgumentException(name);
        };
    }

    private List<Line> settling() {
        Workload colliding = Workload.inserts(rows / 10).colliding(1);
        return line(
                run("skipped rows applied", () -> SettleRace.rate(stage, colliding)),
                ours("a tenth of the inserts, all colliding", colliding, Place.POSTGRESQL, SKIP));
    }

    private List<Line> verifying() {
        return List.of(
                new Line(
                        run("rows verified", () -> Race.verifyRate(stage, inserts)),
                        ours("snapshot", inserts.asSnapshot(), Place.POSTGRESQL),
                        false),
                new Line(
                        run("inserts beside a verify", () -> Race.rateBesideVerify(stage, inserts, true)),
                        run("inserts beside none", () -> Race.rateBesideVerify(stage, inserts, false)),
                        false));
    }

    private static Run run(String name, DoubleSupplier measure) {
        return new Run(name, () -> new Outcome(measure.getAsDouble(), Double.NaN, CpuSeconds.UNKNOWN));
    }

    private Run ours(String name, Workload workload, Place place, String... options) {
        boolean skips = List.of(options).contains(SKIP);
        return new Run(
                String.join(
                        ", ", Stream.concat(Stream.of(name), Stream.of(options)).toList()),
                () -> Race.rate(stage, workload, place, Contender.bactrian(options), skips));
    }

    private Run peer(String name, Workload workload, Place place, Contender peer) {
        return new Run(name, () -> Race.rate(stage, workload, place, peer, false));
    }

    private List<Line> fromMySql(
            String target, Function<MySqlRace, Outcome> ours, String peer, Function<MySqlRace, Outcome> theirs) {
        BiFunction<String, Load, Line> line = (name, load) -> new Line(
                new Run(name, () -> ours.apply(new MySqlRace(stage, load))),
                new Run(name + ", " + peer, () -> theirs.apply(new MySqlRace(stage, load))),
                false);
        return List.of(
                line.apply("inserts, MySQL into " + target, Load.inserts(rows)),
                line.apply("small mixed transactions, MySQL into " + target, Load.mixed(rows / 5)));
    }

    private Run workers(int count) {
        return run(
                count + " behind Kafka, 5 ms away", () -> new KafkaRace(stage, Workload.mixed(rows / 5)).rate(count));
    }

    private static List<Line> line(Run run, Run baseline) {
        return List.of(new Line(run, baseline, false));
    }

    private static List<Line> withHeap(Run run, Run baseline) {
        return List.of(new Line(run, baseline, false), new Line(run, baseline, true));
    }

    private List<Line> againstSink(String name, Workload workload, Place place) {
        return line(ours(name, workload, place), peer(name + ", " + SINK, workload, place, Contender.sink()));
    }

    private Line againstNative(String name, Workload workload) {
        return new Line(
                ours(name, workload, Place.POSTGRESQL),
                peer(name + ", " + NATIVE, workload, Place.POSTGRESQL, Subscription::new),
                false);
    }

    private List<Line> againstDefault(String name, Workload workload, Place place, String option) {
        return line(ours(name, workload, place, option), ours(name, workload, place));
    }
}
