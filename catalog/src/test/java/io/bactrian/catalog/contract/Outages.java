package io.bactrian.catalog.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.bactrian.ConfigurationException;
import io.bactrian.catalog.JdbcTarget;
import io.bactrian.spi.CommitUnknownException;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.Target;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.Proxy;
import io.bactrian.testkit.Server;
import io.bactrian.testkit.Sql;
import io.bactrian.testkit.UrlDataSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What goes wrong around the servers that run here. */
public abstract class Outages extends Bench {
    protected Database database;

    protected abstract Server server();

    /** Makes a lock that is held by another fail after about a second. */
    protected abstract String shortLockTimeout();

    protected abstract String readOnly();

    /** A query of the settings that a session changes. */
    protected abstract String settings();

    /** Statements that create a user who may connect, and no more. */
    protected abstract List<String> powerlessUser(String name, String password);

    @Override
    protected Subject subject() {
        database = server().newDatabase();
        return Subject.of("", database, database.dataSource());
    }

    private Target target(String url, String user, String password) {
        return JdbcTarget.of("warehouse", new UrlDataSource(url, user, password), null);
    }

    protected HikariDataSource pool(String initially) {
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(database.dataSource());
        pool.setMaximumPoolSize(1);
        pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
        pool.setConnectionInitSql(initially);
        return pool;
    }

    @Test
    void aWrongPasswordOrDatabaseIsForTheUserToPutRight() {
        assertThatThrownBy(target(database.jdbcUrl(), database.user(), "s3cret")::open)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("warehouse", "Check the user and the password")
                .hasMessageNotContaining("s3cret");
        assertThatThrownBy(
                        target(
                                database.jdbcUrl().replace(database.name(), "nowhere"),
                                database.user(),
                                database.password())::open)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("nowhere", "Create the database");
    }

    @Test
    void aUserWhoMayNotCreateTheStateIsToldSo() {
        String user = unique("guest_" + database.name() + "_");
        sql(powerlessUser(user, "guest").toArray(String[]::new));
        try (Session borrowed = target(database.jdbcUrl(), user, "guest").open()) {
            assertThatThrownBy(borrowed.state("shop")::install)
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContaining("stateStore");
        }
    }

    @Test
    void aLostOrRefusedConnectionIsAnOutage() {
        Table table = people();
        try (Proxy proxy = database.newProxy()) {
            Target far = JdbcTarget.of("warehouse", database.dataSource(proxy), null);
            try (Session lost = far.open()) {
                lost.write(insert(table, row(0, "a")));
                proxy.refuse();
                assertThatThrownBy(() -> lost.write(insert(table, rows(99, i -> row(i + 1, "a")))))
                        .isExactlyInstanceOf(OutageException.class);
                assertThatThrownBy(lost::rollback).isExactlyInstanceOf(OutageException.class);
            }
            assertThatThrownBy(far::open).isExactlyInstanceOf(OutageException.class);
        }
    }

    @Test
    void aCommitWhoseAnswerIsLostHasAnUnknownOutcome() {
        Table table = people();
        try (Proxy proxy = database.newProxy();
                Session far = JdbcTarget.of("warehouse", database.dataSource(proxy), null)
                        .open()) {
            far.write(insert(table, row(1, "a")));
            proxy.loseNextAnswer();
            assertThatThrownBy(far::commit).isInstanceOf(CommitUnknownException.class);
        }
        assertThat(rows(table)).containsExactly("1|a");
    }

    @Test
    void aDeadlockIsAnOutage() {
        Table table = people(row(1, "a"), row(2, "b"));
        try (Session other = target.open()) {
            session.write(update(table, true, row("x", 1)));
            other.write(update(table, true, row("y", 2)));
            CompletableFuture<Boolean> first =
                    CompletableFuture.supplyAsync(() -> meetsOutage(session, update(table, true, row("x", 2))));
            assertThat(List.of(meetsOutage(other, update(table, true, row("y", 1))), first.join()))
                    .containsExactlyInAnyOrder(true, false);
        }
    }

    @Test
    void aLockTimeoutAndAReadOnlyServerAreOutages() {
        Table table = people(row(1, "a"));
        session.write(update(table, true, row("x", 1)));
        for (String setting : List.of(shortLockTimeout(), readOnly())) {
            try (HikariDataSource pool = pool(setting);
                    Session other = JdbcTarget.of("warehouse", pool, null).open()) {
                assertThat(meetsOutage(other, update(table, true, row("y", 1))))
                        .as(setting)
                        .isTrue();
            }
        }
    }

    private static boolean meetsOutage(Session session, RowBatch batch) {
        try {
            session.write(batch);
            return false;
        } catch (OutageException e) {
            return true;
        } finally {
            session.rollback();
        }
    }

    @Test
    void aPooledConnectionGoesBackAsItWas() {
        try (HikariDataSource pool = pool(shortLockTimeout())) {
            List<String> before = new Sql(pool).rows(settings());
            try (Session pooled = JdbcTarget.of("warehouse", pool, null).open()) {
                pooled.state("shop").announce(1);
            }
            assertThat(new Sql(pool).rows(settings())).isEqualTo(before);
            assertThat(session.state("shop").abandoned(1)).isTrue();
        }
    }
}
