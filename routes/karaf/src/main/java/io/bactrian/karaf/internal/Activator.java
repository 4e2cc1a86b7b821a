package io.bactrian.karaf.internal;

import java.nio.file.Path;
import java.util.Collections;
import java.util.Dictionary;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.ManagedService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a folder's routes while the bundle is active, and starts them anew whenever the settings {@code io.bactrian}
 * change. ConfigAdmin calls once at the start too, with or without settings.
 */
public final class Activator implements BundleActivator, ManagedService {
    private static final Logger LOG = LoggerFactory.getLogger(Activator.class);
    private static final String FOLDER = "bactrian.routes";

    private Path etc = Path.of("etc");
    private boolean active;
    private @Nullable BundleRoutes routes;

    @Override
    public synchronized void start(BundleContext bundle) {
        etc = Path.of(Objects.requireNonNullElse(bundle.getProperty("karaf.etc"), "etc"));
        active = true;
        bundle.registerService(
                ManagedService.class, this, FrameworkUtil.asDictionary(Map.of(Constants.SERVICE_PID, "io.bactrian")));
    }

    @Override
    public synchronized void updated(@Nullable Dictionary<String, ?> settings) {
        if (!active) {
            return;
        }
        Properties properties = new Properties();
        if (settings != null) {
            Collections.list(settings.keys())
                    .forEach(name -> properties.setProperty(name, String.valueOf(settings.get(name))));
        }
        Path folder = etc.resolve(properties.getProperty(FOLDER, "bactrian").strip());
        withOwnClassLoader(() -> {
            stopRoutes();
            try {
                routes = BundleRoutes.start(folder, properties);
            } catch (RuntimeException e) {
                LOG.error(
                        "Cannot start the routes in {}: {} Mend them or the settings io.bactrian, and restart the bundle.",
                        folder,
                        cause(e));
            }
        });
    }

    @Override
    public synchronized void stop(BundleContext bundle) {
        active = false;
        withOwnClassLoader(this::stopRoutes);
    }

    private void stopRoutes() {
        BundleRoutes running = routes;
        routes = null;
        if (running != null) {
            running.close();
        }
    }

    /** Only the innermost message's first line: the outer ones quote the route, and a parser's the line, passwords and all. */
    private static String cause(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return Objects.toString(cause.getMessage(), cause.toString())
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("\\.?$", ".");
    }

    /** Camel, Debezium and the drivers find classes through the thread's loader, which new threads inherit. */
    private static void withOwnClassLoader(Runnable work) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(Activator.class.getClassLoader());
        try {
            work.run();
        } finally {
            thread.setContextClassLoader(before);
        }
    }
}
