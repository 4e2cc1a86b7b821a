package io.bactrian.bench;

import io.bactrian.testkit.Proxy;
import io.bactrian.testkit.Sql;
import io.bactrian.testkit.UrlDataSource;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Injects faults into a pipeline under load. A second pipeline then reads the same log with one thread and no fault,
 * into a target that began with the same rows. Both must end with the same rows and the same exception records.
 */
final class CrashHarness {
    private static final String RECORDS =
            "select entity, kind, resolution, row_key::jsonb, incoming_row::jsonb, existing_row::jsonb, transaction_id from bactrian_exceptions";

    private final Stage stage;
    private final long seed;
    private final Random dice;
    private final UrlDataSource source;
    private final UrlDataSource shaken;
    private final UrlDataSource calm;

    CrashHarness(Stage stage, long seed) {
        this.stage = stage;
        this.seed = seed;
        this.dice = new Random(seed);
        this.source = stage.source.fresh("db");
        this.shaken = stage.target.fresh("shaken");
        this.calm = stage.target.fresh("calm");
    }

    /** Returns a summary, or throws if the two targets differ. */
    String run(List<Fault> faults) {
        Stream.of(source, shaken, calm).forEach(CrashLoad::create);
        Stream.of(shaken, calm).forEach(CrashLoad::seed);
        startCalm().close();
        try (Proxy proxy = new Proxy("127.0.0.1", stage.target.port)) {
            Bactrian bactrian = start(proxy).awaitPhase("STREAMING");
            FaultInjector injector = new FaultInjector(
                    () -> start(proxy), stage.source::crashAndRecover, stage.target::crashAndRecover, proxy, "COMMIT");
            CrashLoad load = new CrashLoad(source, seed);
            try (load) {
                for (int i = 0; i < faults.size(); i++) {
                    Waiting.pause(Duration.ofMillis(dice.nextInt(1500)));
                    System.err.println("fault " + (i + 1) + " of " + faults.size() + ": " + faults.get(i));
                    bactrian = injector.inject(faults.get(i), bactrian);
                    awaitProgress(bactrian);
                }
            }
            new Sql(source).execute("insert into customers values (0, 'the end')");
            finish(bactrian, shaken);
        }
        finish(startCalm(), calm);
        return faults.size() + " faults "
                + faults.stream().collect(Collectors.groupingBy(fault -> fault, TreeMap::new, Collectors.counting()))
                + " with seed " + seed + " changed nothing: " + compare();
    }

    private Bactrian startCalm() {
        return new Bactrian(stage, "calm", calm, CrashLoad.STRATEGIES, Map.of()).awaitPhase("STREAMING");
    }

    /** Each process has another mode, thread count and scope. No statement is prepared, so that the proxy sees commits. */
    private Bactrian start(Proxy proxy) {
        Map<String, String> options = new HashMap<>(CrashLoad.STRATEGIES);
        options.put("applyMode", pick("TRANSACTIONAL", "BATCH_OPTIMIZED", "BULK"));
        options.put("entity.public.customers.applyMode", pick("TRANSACTIONAL", "BULK"));
        options.put("applyThreads", pick("1", "2", "4"));
        options.put("subtasks", pick("1", "1", "2"));
        options.put("commitScope", pick("THREAD", "SUBTASK", "GLOBAL"));
        return new Bactrian(
                stage,
                "shaken",
                new UrlDataSource(
                        Cluster.url(proxy.port(), "shaken") + "?prepareThreshold=0", shaken.user(), shaken.password()),
                options,
                Map.of());
    }

    private String pick(String... choices) {
        return choices[dice.nextInt(choices.length)];
    }

    /** Waits until the pipeline has committed again, so that each fault meets one that works. */
    private void awaitProgress(Bactrian bactrian) {
        Supplier<String> checkpoint =
                () -> String.join("", new Sql(shaken).rows("select max(id) from customers where name <> 'local'"));
        String before = checkpoint.get();
        bactrian.process.await("rows arrive again", Duration.ofMillis(100), () -> {
            bactrian.refuseStops();
            return !checkpoint.get().equals(before);
        });
    }

    /** Waits until the whole log is behind the pipeline's position, which its slot shows. */
    private void finish(Bactrian bactrian, UrlDataSource target) {
        Sql sql = new Sql(source);
        String end = sql.rows("select pg_current_wal_lsn()").get(0);
        try (bactrian) {
            bactrian.process.await("the pipeline has caught up", Duration.ofMillis(200), () -> {
                bactrian.refuseStops();
                sql.rows("select pg_logical_emit_message(true, 'harness', '')");
                return !sql.rows("select 1 from pg_replication_slots where active and confirmed_flush_lsn >= '" + end
                                + "' and slot_name = 'bactrian_" + (target.equals(calm) ? "calm" : "shaken") + "'")
                        .isEmpty();
            });
        }
    }

    private String compare() {
        Map<String, String> queries = new LinkedHashMap<>();
        CrashLoad.TABLES.forEach(table -> queries.put(table, "select * from " + table));
        queries.put("exception records", RECORDS);
        StringJoiner summary = new StringJoiner(", ");
        queries.forEach((name, query) -> {
            String sum = "select count(*), sum(hashtext(r::text)) from (" + query + ") r";
            List<String> expected = new Sql(calm).rows(sum);
            List<String> found = new Sql(shaken).rows(sum);
            boolean copy = name.equals("payments") || name.equals("tallies");
            if (!found.equals(expected) || (copy && !found.equals(new Sql(source).rows(sum)))) {
                throw new IllegalStateException("The " + name + " differ, with seed " + seed + ": " + found
                        + " after the faults, and " + expected + " without.");
            }
            summary.add(expected.get(0).replaceFirst("\\|.*", " ") + name);
        });
        if (!new Sql(shaken).rows("select gid from pg_prepared_xacts").isEmpty()) {
            throw new IllegalStateException("A prepared transaction was left behind, with seed " + seed + ".");
        }
        return summary.toString();
    }
}
