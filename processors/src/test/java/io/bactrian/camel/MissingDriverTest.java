package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;

/** An application that has camel-debezium-mysql, which brings no driver. */
class MissingDriverTest {
    /** Runs in a class loader that lacks the driver. */
    public static final class Application implements Callable<Object> {
        @Override
        public Object call() throws Exception {
            try (CamelContext context = new DefaultCamelContext()) {
                return context.getEndpoint(
                                "bactrian:debezium-mysql:shop?databaseHostname=127.0.0.1&databaseUser=u&databasePassword=p")
                        .createConsumer(exchange -> {});
            }
        }
    }

    @Test
    void theDriverIsNamed() throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.contains("mysql-connector-j")) {
                jars.add(Path.of(entry).toUri().toURL());
            }
        }
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Thread.currentThread().setContextClassLoader(loader);
            Callable<?> application = (Callable<?>) loader.loadClass(Application.class.getName())
                    .getConstructor()
                    .newInstance();
            assertThatThrownBy(application::call).hasMessageContaining("Add com.mysql:mysql-connector-j");
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }
}
