package io.bactrian.catalog.internal.split;

import io.bactrian.catalog.contract.StateContract;
import io.bactrian.catalog.contract.Subject;
import io.bactrian.spi.Target;
import io.bactrian.testkit.Requirement;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import javax.sql.DataSource;
import org.junit.jupiter.api.io.TempDir;

/** The state's contract on the embedded database, which has a class loader of its own because Ignite brings another. */
class EmbeddedStateTest extends StateContract {
    private static final Path JAR = Path.of("target/dependency/h2.jar");

    @TempDir
    static Path folder;

    @Override
    protected Subject subject() {
        if (Files.notExists(JAR)) {
            throw Requirement.missing("Maven has not copied H2 to " + JAR);
        }
        try {
            Class<?> type = new URLClassLoader(new URL[] {JAR.toUri().toURL()}, ClassLoader.getPlatformClassLoader())
                    .loadClass("org.h2.jdbcx.JdbcDataSource");
            DataSource dataSource = (DataSource) type.getConstructor().newInstance();
            type.getMethod("setURL", String.class).invoke(dataSource, "jdbc:h2:file:" + folder.resolve("shop"));
            return new Subject("h2", dataSource, () -> {}, false, Set.of());
        } catch (ReflectiveOperationException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    protected Target target() {
        return StateStores.in("state", subject.dataSource()).of("shop");
    }
}
