package io.bactrian.catalog.embedded;

import io.bactrian.testkit.Requirement;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.sql.DataSource;

/** H2 in a class loader of its own, because Ignite brings an older one. */
public final class IsolatedH2 {
    private static final Path JAR = Path.of("target/dependency/h2.jar");
    private static ClassLoader loader;

    private IsolatedH2() {}

    public static synchronized DataSource at(String url) {
        if (Files.notExists(JAR)) {
            throw Requirement.missing("Maven has not copied H2 to " + JAR);
        }
        try {
            if (loader == null) {
                loader = new URLClassLoader(new URL[] {JAR.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
            }
            Class<?> type = loader.loadClass("org.h2.jdbcx.JdbcDataSource");
            DataSource dataSource = (DataSource) type.getConstructor().newInstance();
            type.getMethod("setURL", String.class).invoke(dataSource, url);
            return dataSource;
        } catch (ReflectiveOperationException | IOException e) {
            throw new IllegalStateException(e);
        }
    }
}
