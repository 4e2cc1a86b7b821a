package io.bactrian.bench;

import io.bactrian.testkit.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;

/** The crash harness's tables, and a thread that changes them at random until it is closed. */
final class CrashLoad implements AutoCloseable {
    static final List<String> TABLES = List.of("customers", "orders", "payments", "tallies");

    /** A replay would stop payments, add a twin to tallies, and leave a second record for the other two. */
    static final Map<String, String> STRATEGIES = Map.of(
            "entity.public.customers.insertConflictStrategy",
            "SKIP",
            "entity.public.orders.recordOverwrites",
            "true",
            "entity.public.payments.insertConflictStrategy",
            "FAIL",
            "updateMissingStrategy",
            "FAIL",
            "deleteMissingStrategy",
            "FAIL");

    private static final int MOST_TRANSACTIONS = 400_000;

    private final AtomicBoolean running = new AtomicBoolean(true);
    private final CompletableFuture<Void> thread;

    CrashLoad(DataSource source, long seed) {
        Random dice = new Random(seed);
        this.thread = CompletableFuture.runAsync(
                () -> {
                    for (int id = 1; running.get() && id < MOST_TRANSACTIONS; ) {
                        try (Connection connection = source.getConnection();
                                Statement statement = connection.createStatement()) {
                            while (running.get() && id < MOST_TRANSACTIONS) {
                                statement.execute(transaction(id++, dice));
                                Waiting.pause(Duration.ofMillis(dice.nextInt(100) == 0 ? 300 : 1));
                            }
                        } catch (SQLException e) {
                            if (!String.valueOf(e.getSQLState()).matches("(08|57).*")) {
                                throw new IllegalStateException(e);
                            }
                            Waiting.pause(Duration.ofMillis(200)); // the source is down
                        }
                    }
                },
                work -> new Thread(work, "load").start());
    }

    static void create(DataSource database) {
        new Sql(database)
                .execute(
                        "create table customers(id int primary key, name text)",
                        "create table orders(id int primary key, customer int references customers, total int)",
                        "create index on orders(customer)",
                        "create table payments(id int primary key, reference int unique, amount int)",
                        "create table tallies(n int)",
                        "alter table tallies replica identity full");
    }

    /** Gives a target the rows that the load will collide with. */
    static void seed(DataSource target) {
        new Sql(target)
                .execute(
                        "insert into customers select g, 'local' from generate_series(7, " + MOST_TRANSACTIONS
                                + ", 7) g",
                        "insert into orders select g, null, -1 from generate_series(11, " + MOST_TRANSACTIONS
                                + ", 11) g");
    }

    private static String transaction(int id, Random dice) {
        int earlier = 1 + dice.nextInt(id);
        return "insert into customers values (" + id + ", 'new'); insert into orders values (" + id + ", " + id
                + ", 0);"
                + switch (dice.nextInt(12)) {
                    case 0, 1, 2 -> "update orders set total = total + 1 where id = " + earlier;
                    case 3 ->
                        "delete from orders where customer = " + earlier + "; delete from customers where id = "
                                + earlier;
                    case 4 -> "update orders set id = -id where id = " + earlier;
                    case 5 -> "update customers set name = name || '!' where id = " + earlier;
                    case 6 ->
                        "delete from payments where id = " + earlier + "; insert into payments values (" + id + ", "
                                + id + ", 0)";
                    case 7 ->
                        "update payments set amount = amount + 1, reference = -reference where id between " + earlier
                                + " and " + (earlier + 9);
                    case 8 -> dice.nextInt(20) == 0 ? "insert into tallies values (" + id % 3 + ")" : "";
                    default -> "insert into payments values (" + id + ", " + id + ", 0)";
                };
    }

    @Override
    public void close() {
        running.set(false);
        thread.join();
    }
}
