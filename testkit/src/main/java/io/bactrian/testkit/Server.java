package io.bactrian.testkit;

import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A database server that all tests of a JVM share: in a container where Docker runs, and otherwise a local process.
 * Each can be a change source, and can prepare transactions.
 */
public final class Server {
    static final String USER = "bactrian";
    static final String PASSWORD = "two-humps";

    private static final Map<Product, Server> RUNNING = new ConcurrentHashMap<>();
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

    /** Starts the server unless it runs. If it is not installed, see {@link Requirement#missing}. */
    public static Server of(Product product) {
        return RUNNING.computeIfAbsent(product, Server::start);
    }

    private static Server start(Product product) {
        try {
            if (Requirement.docker()) {
                return Containers.start(product);
            }
            return product == Product.POSTGRESQL ? LocalPostgres.start() : LocalMySql.start(product);
        } catch (IOException e) {
            throw new IllegalStateException("Cannot start " + product + ": " + e.getMessage(), e);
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
