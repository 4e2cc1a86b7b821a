package io.bactrian.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A version of a server: the variable that names its folder on this machine, and its container image. */
enum ServerVersion {
    POSTGRESQL(Product.POSTGRESQL, "POSTGRES_HOME", "postgres:17"),
    POSTGRESQL_18(Product.POSTGRESQL, "POSTGRES18_HOME", "postgres:18"),
    MARIADB(Product.MARIADB, "MARIADB_HOME", "mariadb:11.4"),
    MYSQL(Product.MYSQL, "MYSQL_HOME", "mysql:8.4"),
    SECOND_MYSQL(Product.MYSQL, "MYSQL_HOME", "mysql:8.4"),
    MYSQL_80(Product.MYSQL, "MYSQL80_HOME", "mysql:8.0");

    final Product product;
    final String variable;
    final String image;

    ServerVersion(Product product, String variable, String image) {
        this.product = product;
        this.variable = variable;
        this.image = image;
    }

    /** The folder that the variable names. One that is set wrongly fails, since another version would run unnoticed. */
    Optional<Path> home() {
        Optional<Path> home = Optional.ofNullable(System.getenv(variable))
                .filter(value -> !value.isEmpty())
                .map(value -> Path.of(value).toAbsolutePath());
        if (home.isPresent() && !Files.isDirectory(home.get().resolve("bin"))) {
            throw new IllegalStateException(variable + " names " + home.get()
                    + ", which has no folder bin. Set it to where the server is installed");
        }
        return home;
    }

    RuntimeException missing() {
        return Requirement.missing(image + " needs Docker, or " + variable + " set to where it is installed");
    }
}
