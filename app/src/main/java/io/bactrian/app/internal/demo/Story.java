package io.bactrian.app.internal.demo;

import io.bactrian.app.internal.TextTable;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.PipelineStatus;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.OutageException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** One table for each strategy, a collision in each, and a resume. Rows, states and notifications are read from the servers. */
public final class Story {
    private static final String TABLES = """
            create table products(id int primary key, name text, price numeric(8, 2));
            create table customers(id int primary key, name text, city text);
            create table payments(id int primary key, payer text, amount numeric(8, 2))""";
    private static final String ALREADY_THERE = """
            insert into products values (2, 'Saddle', 99.00);
            insert into customers values (2, 'Bao', 'Kashgar');
            insert into payments values (2, 'Bao', 15.00)""";
    private static final String COLLIDING = """
            insert into products values (1, 'Bridle', 24.50), (2, 'Saddle', 120.00), (3, 'Blanket', 38.00);
            insert into customers values (1, 'Amina', 'Merv'), (2, 'Boris', 'Khiva'), (3, 'Chen', 'Turfan');
            insert into payments values (1, 'Amina', 24.50), (2, 'Boris', 120.00), (3, 'Chen', 38.00)""";
    private static final String ROUTE = """
            - beans:
                - name: warehouse
                  type: com.zaxxer.hikari.HikariDataSource
                  properties: {jdbcUrl: "jdbc:postgresql://127.0.0.1:%d/postgres", username: postgres}
            - route:
                id: shop
                from:
                  uri: bactrian:debezium-postgres:shop
                  parameters:
                    databaseHostname: 127.0.0.1
                    databasePort: %d
                    databaseUser: postgres
                    databasePassword: postgres
                    databaseDbname: postgres
                  steps:
                    - to:
                        uri: bactrian:jdbc:warehouse
                        parameters:
                          insertConflictStrategy: UPSERT
                          recordOverwrites: true
                          entity.public.customers.insertConflictStrategy: SKIP
                          entity.public.payments.insertConflictStrategy: FAIL
            """;
    private static final String PAYMENTS = "public.payments";

    private final DemoServers servers;
    private final DemoDatabase source;
    private final DemoDatabase target;
    private final PrintStream out;
    private final BooleanSupplier cancelled;

    /** {@code cancelled}: once it is true, any wait ends with a {@link CancellationException}. */
    public Story(DemoServers servers, PrintStream out, BooleanSupplier cancelled) {
        this.servers = servers;
        this.source = servers.source();
        this.target = servers.target();
        this.out = out;
        this.cancelled = cancelled;
    }

    /** Makes the tables, and the route's file. */
    public Path prepare() throws IOException {
        source.execute(TABLES);
        target.execute(TABLES + ";" + ALREADY_THERE);
        return Files.writeString(servers.folder().resolve("shop.yaml"), ROUTE.formatted(target.port(), source.port()));
    }

    public void collide(Pipeline pipeline) {
        waitFor(pipeline, () -> pipeline.status().phase() == Phase.STREAMING);
        List<String> tables = List.of("products", "customers", "payments");
        Map<String, Map<Integer, String>> before =
                tables.stream().collect(Collectors.toMap(table -> table, target::table));
        out.println("\nOne transaction at the source inserts the rows 1, 2 and 3 into three tables.");
        out.println("In each of them the target has a row 2 of its own.");
        source.execute(COLLIDING);
        waitFor(
                pipeline,
                () -> pipeline.entity(PAYMENTS).state() == EntityRecord.State.STOPPED
                        && target.table("products").size() == 3
                        && target.table("customers").size() == 3);
        tables.forEach(table -> show(pipeline, table, before.getOrDefault(table, Map.of())));
        out.println("\nNotifications:");
        target.rows("select severity, title, message from bactrian_notifications where severity <> 'INFO' order by id")
                .forEach(row -> out.println("  " + row.get(0) + "  " + row.get(1) + "\n      " + row.get(2)));
        out.println("\nBoth versions of each row are kept in the target's table bactrian_exceptions:");
        TextTable records = new TextTable("entity", "resolution", "incoming_row", "existing_row");
        target.rows("select entity, resolution, incoming_row, existing_row from bactrian_exceptions order by entity")
                .forEach(row -> records.row(row.toArray()));
        records.print(out, "  ");
    }

    public void resume(Pipeline pipeline) {
        source.execute("insert into payments values (4, 'Dara', 62.50); insert into products values (4, 'Bell', 6.00)");
        waitFor(
                pipeline,
                () -> target.table("products").size() == 4
                        && pipeline.entity(PAYMENTS).backlog() == 4);
        out.println("\nThe source goes on with a fourth product and a fourth payment. The target has "
                + target.table("products").size() + " products, and " + backlog() + " payments wait in the backlog.");
        out.println("Now resume " + PAYMENTS + ", with UPSERT for the blocking transaction alone.");
        Map<Integer, String> before = target.table("payments");
        pipeline.resume(PAYMENTS, Rules.Once.UPSERT);
        waitFor(pipeline, () -> target.table("payments").equals(source.table("payments")));
        show(pipeline, "payments", before);
        out.println("\nTo work the console yourself: ./bactrian demo --serve");
    }

    /** Keeps the source busy until it is cancelled, so that the console has something to show. */
    public void serve(String console) {
        out.println("\nConsole: " + console);
        out.println("Source:  psql -h 127.0.0.1 -p " + source.port() + " -U postgres");
        out.println("Target:  psql -h 127.0.0.1 -p " + target.port() + " -U postgres");
        out.println("Route:   " + servers.folder().resolve("shop.yaml"));
        out.println(PAYMENTS + " waits for your decision. Ctrl-C ends the demo and removes all of it.");
        Random dice = new Random();
        while (true) {
            rest(Duration.ofMillis(500));
            source.execute(
                    "insert into products select 1000 + floor(random() * 1000), 'Rope', round((random() * 90)::numeric, 2)"
                            + " from generate_series(0, " + dice.nextInt(20) + ") on conflict do nothing;"
                            + "delete from products where id >= 1000 and random() < 0.02");
        }
    }

    private String backlog() {
        return target.rows("select backlog from bactrian_entities where entity = '" + PAYMENTS + "'")
                .get(0)
                .get(0);
    }

    private void show(Pipeline pipeline, String table, Map<Integer, String> before) {
        String entity = "public." + table;
        String state = target.rows("select state from bactrian_entities where entity = '" + entity + "'")
                .get(0)
                .get(0);
        out.println("\n" + entity + ", strategy " + pipeline.entity(entity).insertConflictStrategy() + ": " + state);
        Map<Integer, String> after = target.table(table);
        TextTable rows = new TextTable("source", "target before", "target after");
        source.table(table)
                .forEach((id, row) -> rows.row(row, before.getOrDefault(id, "-"), after.getOrDefault(id, "-")));
        rows.print(out, "  ");
    }

    private void waitFor(Pipeline pipeline, BooleanSupplier condition) {
        Instant end = Instant.now().plus(Duration.ofMinutes(2));
        while (!condition.getAsBoolean()) {
            PipelineStatus status = pipeline.status();
            if (status.phase() == Phase.FAILED || Instant.now().isAfter(end)) {
                throw new OutageException("The demo's pipeline does not get on: " + status, null);
            }
            rest(Duration.ofMillis(50));
        }
    }

    private void rest(Duration time) {
        LockSupport.parkNanos(time.toNanos());
        if (cancelled.getAsBoolean()) {
            throw new CancellationException();
        }
    }
}
