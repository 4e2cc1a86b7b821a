package io.bactrian.testkit;

/** The kinds of server that tests share. */
public enum Product {
    POSTGRESQL("postgresql", "postgres", 5432),
    MARIADB("mariadb", "mysql", 3306),
    MYSQL("mysql", "mysql", 3306);

    private final String scheme;
    private final String systemDatabase;
    private final int port;

    Product(String scheme, String systemDatabase, int port) {
        this.scheme = scheme;
        this.systemDatabase = systemDatabase;
        this.port = port;
    }

    String systemDatabase() {
        return systemDatabase;
    }

    int port() {
        return port;
    }

    /** The URL of a database, for this product's own driver. */
    public String jdbcUrl(String host, int port, String database) {
        String url = "jdbc:" + scheme + "://" + host + ":" + port + "/" + database;
        return this == POSTGRESQL ? url : url + "?allowPublicKeyRetrieval=true";
    }
}
