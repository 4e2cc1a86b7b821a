package io.bactrian.testkit;

import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A database server that all tests of a JVM share: from the folder that {@code POSTGRES_HOME}, {@code MYSQL_HOME} or
 * {@code MARIADB_HOME} names, else in a container where Docker runs, and otherwise a local process.
 * Each can be a change source, and can prepare transactions.
 */
public final class Server {
    static final String USER = "bactrian";
    static final String PASSWORD = "two-humps";

    private static final Map<ServerVersion, Server> RUNNING = new ConcurrentHashMap<>();
    private static final AtomicInteger DATABASES = new AtomicInteger();

    private final Product product;
    private final String host;
    private final int port;

    Server(Product product, String host, int port) {
        this.product = product;
        this.host = host;
        this.port = port;
    }

    public static Server postgres() {
        return of(Product.POSTGRESQL);
    }

    public static Server mariadb() {
        return of(Product.MARIADB);
    }

    public static Server mysql() {
        return of(Product.MYSQL);
    }

    /** Another server like {@link #mysql}, such as a replica needs. */
    public static Server secondMysql() {
        return of(ServerVersion.SECOND_MYSQL);
    }

    /** PostgreSQL 18, from {@code POSTGRES18_HOME} or in a container, beside {@link #postgres}. */
    public static Server postgres18() {
        return of(ServerVersion.POSTGRESQL_18);
    }

    /** MySQL 8.0, from {@code MYSQL80_HOME} or in a container, beside {@link #mysql}. */
    public static Server mysql80() {
        return of(ServerVersion.MYSQL_80);
    }

    /** Starts the server unless it runs. If it is not installed, see {@link Requirement#missing}. */
    public static Server of(Product product) {
        return of(ServerVersion.valueOf(product.name()));
    }

    private static Server of(ServerVersion version) {
        return RUNNING.computeIfAbsent(version, Server::start);
    }

    private static Server start(ServerVersion version) {
        try {
            if (version.home().isEmpty() && Requirement.docker()) {
                return Containers.start(version);
            }
            return version.product == Product.POSTGRESQL ? LocalPostgres.start(version) : LocalMySql.start(version);
        } catch (IOException e) {
            throw new IllegalStateException("Cannot start " + version + ": " + e.getMessage(), e);
        }
    }

    /** An empty database, which the caller closes. */
    public Database newDatabase() {
        String name = "test_" + DATABASES.incrementAndGet();
        system().execute("create database " + name + (product == Product.POSTGRESQL ? "" : " character set utf8mb4"));
        return new Database(this, name);
    }

    /** The server's own database, for statements about the whole server. It is never closed. */
    public Database system() {
        return new Database(this, product.systemDatabase());
    }

    public Product product() {
        return product;
    }

    public String host() {
        return host;
    }

    public int port() {
        return port;
    }

    @Override
    public String toString() {
        return product.name().toLowerCase(Locale.ROOT);
    }
}
