package io.bactrian.catalog.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Operation;
import io.bactrian.catalog.JdbcTarget;
import io.bactrian.internal.Values;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.RowBatch.Match;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.Target;
import io.bactrian.testkit.Sql;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** What the parts of the contract share: a database, a session on it, and short ways to write rows. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class Bench {
    protected static final Column ID = new Column("id", ColumnType.of(Kind.BIGINT));
    protected static final Column NAME = new Column("name", ColumnType.of(Kind.TEXT, 40, ColumnType.UNLIMITED));

    private static final AtomicInteger NAMES = new AtomicInteger();

    protected Subject subject;
    protected Target target;
    protected Session session;

    /** The database under test. One serves all tests of a class, each of which makes its own tables. */
    protected abstract Subject subject();

    protected Target target() {
        return JdbcTarget.of("warehouse", subject.dataSource(), subject.standIn() ? subject.id() : null);
    }

    @BeforeEach
    protected void open() {
        if (subject == null) {
            subject = subject();
        }
        if (target == null) { // either step may find that the server is absent, which skips the test
            target = target();
        }
        session = target.open();
    }

    @AfterEach
    protected void close() {
        if (session != null) {
            session.close();
        }
    }

    @AfterAll
    protected void drop() {
        if (subject != null) {
            subject.cleanUp().run();
        }
    }

    protected static String unique(String prefix) {
        return prefix + NAMES.incrementAndGet();
    }

    protected void sql(String... statements) {
        new Sql(subject.dataSource()).execute(statements);
    }

    /** Reads what is committed. */
    protected List<String> rows(String query) {
        return new Sql(subject.dataSource()).rows(query);
    }

    protected List<String> rows(Table table) {
        return rows("select id, name from " + table.name() + " order by id");
    }

    protected Table describe(String name) {
        Table table = session.describe(name).orElseThrow();
        session.rollback();
        return table;
    }

    /** A table made by the product's own DDL. */
    protected Table table(String elements) {
        String name = unique("t");
        sql("create table " + name + " (" + elements + ")");
        return describe(name);
    }

    protected Table created(List<String> key, Column... columns) {
        String name = unique("t");
        session.create(name, List.of(columns), key);
        return describe(name);
    }

    /** A committed table of ids and names. */
    protected Table people(Object[]... rows) {
        Table table = created(List.of("id"), ID, NAME);
        session.write(insert(table, rows));
        session.commit();
        return table;
    }

    protected static Object[] row(Object... values) {
        return Stream.of(values).map(Values::normalize).toArray();
    }

    protected static Object[][] rows(int count, IntFunction<Object[]> row) {
        return IntStream.range(0, count).mapToObj(row).toArray(Object[][]::new);
    }

    protected static List<TableColumn> columns(Table table, String... names) {
        return Stream.of(names)
                .map(name -> table.columns().get(table.indexOf(name)))
                .toList();
    }

    protected static RowBatch insert(Table table, Object[]... rows) {
        return new RowBatch(
                table, Operation.INSERT, table.columns(), List.of(), List.of(), Match.KEY, false, List.of(rows));
    }

    /** Each row holds the values of all columns but the first, and then that of the first. */
    protected static RowBatch update(Table table, boolean ordered, Object[]... rows) {
        List<TableColumn> all = table.columns();
        return new RowBatch(
                table,
                Operation.UPDATE,
                all.subList(1, all.size()),
                List.of(),
                all.subList(0, 1),
                Match.KEY,
                ordered,
                List.of(rows));
    }

    protected static RowBatch delete(Table table, Match match, List<TableColumn> where, Object[]... rows) {
        return new RowBatch(
                table, Operation.DELETE, List.of(), List.of(), where, match, match != Match.KEY, List.of(rows));
    }

    /** For each value of the first column, the value of the second; {@code "none"} where there is no row. */
    protected List<Object> find(Table table, Object... keys) {
        List<Object[]> sought = Stream.of(keys).map(key -> row(key)).toList();
        return session
                .find(
                        table,
                        table.columns().subList(0, 1),
                        sought,
                        table.columns().subList(1, 2))
                .stream()
                .map(found -> found == null ? "none" : found[0])
                .toList();
    }

    /** The refusal of a write, which is then rolled back. */
    protected RefusalException refusal(RowBatch batch) {
        RefusalException refusal =
                org.junit.jupiter.api.Assertions.assertThrows(RefusalException.class, () -> session.write(batch));
        session.rollback();
        assertThat(refusal.getMessage()).hasLineCount(1);
        return refusal;
    }
}
