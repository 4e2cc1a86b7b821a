package io.bactrian.bench;

import io.bactrian.testkit.Sql;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/**
 * Changes to tables of eight columns, named {@code t0}, {@code t1} and so on. The last transaction inserts the highest
 * id into {@code t0}, and that id rises evenly with the changes, so the target's highest id tells how far it is.
 *
 * @param preload fills both databases before the contender starts; may be empty
 * @param load makes the changes at the source
 * @param lastId the highest id at the end
 * @param collideEvery the target holds every so-manieth id beforehand; 0 for none
 * @param snapshot whether the rows are there before the contender starts
 */
record Workload(
        int tables,
        String columns,
        String preload,
        String load,
        long changes,
        long lastId,
        int collideEvery,
        boolean snapshot) {
    private static final String COLUMNS =
            "(id bigint primary key, customer int, status varchar(20), total numeric(12, 2), quantity int, created %s, paid boolean, note text)";
    private static final String ROW =
            "g, g % 10007, 'new', g % 100000 / 100.0, g % 10, timestamptz '2024-01-01Z' + g * interval '1 s', g % 2 = 0, md5(g::text)";

    private Workload(int tables, String load, long changes, long lastId) {
        this(tables, COLUMNS, "", load, changes, lastId, 0, false);
    }

    /** A thousand a transaction. */
    static Workload inserts(long rows) {
        return new Workload(
                1,
                loop(
                        rows / 1000,
                        "insert into t0 select " + ROW + " from generate_series(i * 1000 - 999, i * 1000) g;"),
                rows / 1000 * 1000,
                rows / 1000 * 1000);
    }

    /** One insert and three updates of earlier rows in each transaction. */
    static Workload mixed(long changes) {
        return new Workload(
                1,
                loop(changes / 4, insert() + update("(i + 1) / 2") + update("(i + 2) / 3") + update("(i + 6) / 7")),
                changes,
                changes / 4);
    }

    /**
     * Transactions of 50 updates, 25 deletes and 25 inserts all over a table that has the even ids. A large prime steps
     * through its rows, of which the first half are deleted and the second half updated.
     */
    static Workload scattered(long changes) {
        long rows = changes / 2;
        String key = "(k::bigint * 1000003 % " + rows + " * 2 + 2)";
        String steps = " from generate_series(i * 25 - 25, i * 25 - 1) k";
        String updated = key.replace("k::bigint", "(" + rows / 2 + " + k::bigint % " + rows / 2 + ")");
        String transaction = "update t0 set quantity = quantity + 1 where id = any (array(select " + updated
                + " from generate_series(i * 50 - 50, i * 50 - 1) k));"
                + " delete from t0 where id = any (array(select " + key + steps + "));"
                + " insert into t0 select " + ROW + " from (select " + key + " - 1 as g" + steps + ") odd;"
                + " insert into t0 (id) select " + (2 * rows + 1) + " where i = " + changes / 100 + ";";
        return new Workload(
                1,
                COLUMNS,
                "insert into t0 select " + ROW + " from generate_series(2, " + 2 * rows + ", 2) g",
                loop(changes / 100, transaction),
                changes,
                2 * rows + 1,
                0,
                false);
    }

    /** As {@link #inserts}, with a text of 1 kB and a JSON document of 500 bytes in each row. */
    static Workload wide(long rows) {
        Workload narrow = inserts(rows);
        return new Workload(
                1,
                COLUMNS.replace("varchar(20)", "text").replace("note text", "note jsonb"),
                "",
                narrow.load
                        .replace(
                                "md5(g::text)",
                                "jsonb_build_object('id', g, 'tags', array['a', 'b'], 'text', repeat(md5(g::text), 14))")
                        .replace("'new'", "repeat(md5(g::text), 32)"),
                narrow.changes,
                narrow.lastId,
                0,
                false);
    }

    /** Transactions of one insert and ninety-nine updates, which all go to the first twenty rows. */
    static Workload hot(long changes) {
        return new Workload(
                1,
                loop(changes / 100, insert() + "for k in 1..99 loop " + update("1 + k % least(i, 20)") + " end loop;"),
                changes,
                changes / 100);
    }

    /** Transactions of one insert and one update of that row, so that each is independent of the others. */
    static Workload spread(long changes, int tables) {
        String table = "' || (" + changes / 2 + " - i) % " + tables + " || '";
        return new Workload(
                tables,
                loop(
                        changes / 2,
                        "execute 'insert into t" + table + " select " + ROW.replace("'", "''")
                                + " from (select $1 as g) one' using i;" + "execute 'update t" + table
                                + " set quantity = 99 where id = $1' using i;"),
                changes,
                changes / 2);
    }

    /** As {@link #inserts}, with each transaction in the next of many tables. */
    static Workload insertsInto(long rows, int tables) {
        return new Workload(
                tables,
                loop(
                        rows / 1000,
                        "execute 'insert into t' || (" + rows / 1000 + " - i) % " + tables + " || ' select "
                                + ROW.replace("'", "''")
                                + " from generate_series($1 * 1000 - 999, $1 * 1000) g' using i;"),
                rows,
                rows);
    }

    Workload colliding(int every) {
        return new Workload(tables, columns, preload, load, changes, lastId, every, snapshot);
    }

    Workload asSnapshot() {
        return new Workload(tables, columns, preload, load, changes, lastId, collideEvery, true);
    }

    /** Inserts the ids between its two parameters. */
    static String insertRange() {
        return "insert into t0 select " + ROW + " from generate_series(?, ?) g";
    }

    private static String insert() {
        return "insert into t0 select " + ROW + " from (select i as g) one;";
    }

    private static String update(String id) {
        return "update t0 set quantity = quantity + 1, status = 'changed' where id = " + id + ";";
    }

    private static String loop(long count, String body) {
        return "do $$ begin for i in 1.." + count + " loop " + body + " commit; end loop; end $$";
    }

    void loadInto(DataSource source) {
        new Sql(source).execute("set synchronous_commit = off", load, "vacuum analyze", "checkpoint");
    }

    String[] create() {
        return create("timestamptz"); // the sink's UNNEST path cannot bind a timestamp without a zone
    }

    String[] create(String timeType) {
        return IntStream.range(0, tables)
                .mapToObj(table -> "create table t" + table + columns.formatted(timeType))
                .toArray(String[]::new);
    }

    /** Fills the target with the rows that will collide. The highest id is left free, to tell the end by. */
    String seed() {
        return "insert into t0 (id, status) select g, 'local' from generate_series(" + collideEvery + ", "
                + (lastId - 1) + ", " + collideEvery + ") g";
    }
}
