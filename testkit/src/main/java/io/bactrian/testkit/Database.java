package io.bactrian.testkit;

import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

/** A database of one test, reached as a user with every privilege. */
public final class Database implements AutoCloseable {
    private final Server server;
    private final String name;

    Database(Server server, String name) {
        this.server = server;
        this.name = name;
    }

    public Product product() {
        return server.product();
    }

    public String host() {
        return server.host();
    }

    public int port() {
        return server.port();
    }

    public String name() {
        return name;
    }

    public String user() {
        return Server.USER;
    }

    public String password() {
        return Server.PASSWORD;
    }

    /** A URL without the user and the password. */
    public String jdbcUrl() {
        return product().jdbcUrl(host(), port(), name);
    }

    /** Opens a new connection each time, so there is nothing to close. */
    public DataSource dataSource() {
        return new UrlDataSource(jdbcUrl(), user(), password());
    }

    /** A new proxy in front of the server, which the caller closes. */
    public Proxy newProxy() {
        return new Proxy(host(), port());
    }

    public String jdbcUrl(Proxy through) {
        return product().jdbcUrl(through.host(), through.port(), name);
    }

    public DataSource dataSource(Proxy through) {
        return new UrlDataSource(jdbcUrl(through), user(), password());
    }

    /** See {@link Sql#execute}. */
    public void execute(String... sql) {
        new Sql(dataSource()).execute(sql);
    }

    /** See {@link Sql#rows}. */
    public List<String> rows(String query) {
        return new Sql(dataSource()).rows(query);
    }

    /** Ends its connections, and drops it with its replication slots. */
    @Override
    public void close() {
        Database system = server.system();
        if (product() == Product.POSTGRESQL) {
            for (String branch : system.rows("select gid from pg_prepared_xacts where database = '" + name + "'")) {
                execute("rollback prepared '" + branch + "'");
            }
            // Dropping a database drops its slots, once no connection holds them.
            system.execute(
                    "alter database " + name + " allow_connections false",
                    "select pg_terminate_backend(pid) from pg_stat_activity where datname = '" + name + "'",
                    "do $$ begin while exists (select from pg_replication_slots where active and database = '" + name
                            + "') loop perform pg_sleep(0.01); end loop; end $$",
                    "drop database " + name + " with (force)");
            return;
        }
        // MySQL cannot fill information_schema.processlist while any session's statement holds an emoji.
        for (String process : system.rows("show processlist")) {
            String[] columns = process.split("\\|", 5);
            if (!columns[3].equals(name)) {
                continue;
            }
            try {
                system.execute("kill " + columns[0]);
            } catch (IllegalStateException e) {
                if (!(e.getCause() instanceof SQLException cause && cause.getErrorCode() == 1094)) {
                    throw e; // 1094: it has ended by itself
                }
            }
        }
        system.execute("set lock_wait_timeout = 30, foreign_key_checks = 0", "drop database " + name);
    }

    @Override
    public String toString() {
        return server + "/" + name;
    }
}
