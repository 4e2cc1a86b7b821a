package io.bactrian.bench;

import io.bactrian.testkit.Product;
import io.bactrian.testkit.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Changes rows and tables at random until it is closed. {@code ledger} is never altered, so no reload hides a change of
 * it that was lost or came twice.
 */
final class SchemaCrashLoad implements AutoCloseable {
    private static final int ROWS_BETWEEN_DDL = 200;

    /** The most columns that are added or dropped, and the most tables that are added. */
    private static final int MOST = 30;

    /** The altered tables stay this small, so that their reloads leave time for the stream. */
    private static final int ITEMS = 2000;

    /** It slows down once it is this many transactions ahead, so that a slow target does not fall behind for good. */
    private static final int LEAD = 2000;

    private final Product product;
    private final Random dice;
    private final AtomicBoolean running = new AtomicBoolean(true);
    private final AtomicInteger alterations = new AtomicInteger();
    private final CompletableFuture<Void> thread;
    private volatile int arrived;
    private int id;
    private int added;
    private int dropped;
    private int tables;

    SchemaCrashLoad(CrashEnd.Relational source, long seed) {
        this.product = source.product();
        this.dice = new Random(seed);
        this.thread = CompletableFuture.runAsync(() -> run(source), work -> new Thread(work, "load").start());
    }

    static void create(CrashEnd.Relational source) {
        new Sql(source.direct())
                .execute(
                        "create table ledger(id int primary key, amount int)",
                        "create table items(id int primary key, n int, name varchar(10))",
                        "create table emptied(id int primary key)",
                        "create table remade(id int primary key)",
                        "create table narrowing(id int primary key, n int"
                                + IntStream.range(0, MOST)
                                        .mapToObj(column -> ", d" + column + " int")
                                        .collect(Collectors.joining())
                                + ")",
                        "insert into ledger values (0, 0)",
                        "insert into narrowing (id, n) values (0, 0)");
    }

    /** How many DDL events there were. */
    int alterations() {
        return alterations.get();
    }

    /** Takes the highest id of the target's ledger. */
    void arrived(int newest) {
        arrived = newest;
    }

    /** Throws what has ended the load, if anything has. */
    void check() {
        thread.getNow(null);
    }

    private void run(CrashEnd.Relational source) {
        while (running.get()) {
            try (Connection connection = source.direct().getConnection();
                    Statement statement = connection.createStatement()) {
                connection.setAutoCommit(false);
                while (running.get()) {
                    if (id > arrived + LEAD) {
                        Waiting.pause(Duration.ofMillis(200));
                    }
                    boolean alters = ++id % ROWS_BETWEEN_DDL == 0;
                    for (String sql : alters ? alteration() : transaction()) {
                        statement.execute(sql);
                    }
                    connection.commit();
                    alterations.addAndGet(alters ? 1 : 0);
                    Waiting.pause(Duration.ofMillis(dice.nextInt(100) == 0 ? 300 : 3));
                }
            } catch (SQLException e) {
                if (!String.valueOf(e.getSQLState()).matches("(08|40|57).*")) {
                    throw new IllegalStateException(e);
                }
                Waiting.pause(Duration.ofMillis(200)); // the source is down, or chose this side of a deadlock
            }
        }
    }

    private List<String> transaction() {
        int earlier = 1 + dice.nextInt(id);
        int item = 1 + dice.nextInt(ITEMS);
        List<String> more =
                switch (dice.nextInt(8)) {
                    case 0 -> List.of("update ledger set amount = amount + 1 where id = " + earlier);
                    case 1 -> List.of("delete from ledger where id = " + earlier);
                    case 2 -> List.of("update ledger set id = -id where id = " + earlier);
                    case 3 -> List.of("delete from items where id = " + item);
                    case 4 -> List.of("update items set n = n + 1 where id between " + item + " and " + (item + 9));
                    case 5 -> List.of("insert into emptied values (" + id + ")", "update narrowing set n = " + id);
                    default ->
                        List.of(
                                "delete from items where id = " + item,
                                "insert into items (id, n, name) values (" + item + ", 0, 'i" + id + "')");
                };
        return Stream.concat(Stream.of("insert into ledger values (" + id + ", 0)"), more.stream())
                .toList();
    }

    /** A crash leaves it open whether a statement took effect, so no name is used twice. */
    private List<String> alteration() {
        int kind = dice.nextInt(7);
        if (kind <= 1 && added < MOST) {
            // A default fills the rows that are there without a word in the log.
            return List.of(
                    "alter table items add column a" + ++added + " int" + (kind == 0 ? "" : " default " + id),
                    "update items set a" + added + " = 1 where id < 50");
        } else if (kind == 2 && dropped < MOST) {
            return List.of("alter table narrowing drop column d" + dropped++);
        } else if (kind == 3 && tables < MOST) {
            return List.of(
                    "create table later" + ++tables + "(id int primary key)",
                    "insert into later" + tables + " values (" + id + ")");
        } else if (kind == 4) {
            String type = "varchar(" + Math.min(4000, 10 + id / ROWS_BETWEEN_DDL) + ")";
            return List.of("alter table items " + (product == Product.POSTGRESQL ? "alter name type " : "modify name ")
                    + type);
        }
        return kind == 5
                ? List.of(
                        "drop table remade",
                        "create table remade(id int primary key)",
                        "insert into remade values (" + id + ")")
                : List.of("truncate table emptied");
    }

    @Override
    public void close() {
        running.set(false);
        thread.join();
    }
}
