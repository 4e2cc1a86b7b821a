package io.bactrian.testkit;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** PostgreSQL from the binaries on the class path. It stops with the JVM. */
final class LocalPostgres {
    private LocalPostgres() {}

    static Server start() throws IOException {
        EmbeddedPostgres.Builder builder = EmbeddedPostgres.builder()
                .setPGStartupWait(Duration.ofMinutes(2))
                .setLocaleConfig("locale", "C")
                .setServerConfig("log_min_messages", "fatal")
                .setServerConfig("listen_addresses", "127.0.0.1");
        Settings.POSTGRESQL.forEach(builder::setServerConfig);
        EmbeddedPostgres postgres = builder.start();
        Sql sql = new Sql(postgres.getPostgresDatabase());
        sql.execute("create role " + Server.USER + " superuser replication login password '" + Server.PASSWORD + "'");
        Files.writeString(Path.of(sql.rows("show hba_file").get(0)), """
                host all postgres 127.0.0.1/32 trust
                host all all 127.0.0.1/32 md5
                host replication all 127.0.0.1/32 md5
                """);
        sql.execute("select pg_reload_conf()");
        return new Server(Product.POSTGRESQL, "127.0.0.1", postgres.getPort());
    }
}
