package io.bactrian.karaf.internal;

import io.bactrian.ConfigurationException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.main.Main;
import org.apache.camel.util.IOHelper;

/** The YAML files of a folder, in Camel Main. It leaves no pool and no driver behind, since the JVM goes on. */
final class BundleRoutes extends Main implements AutoCloseable {
    private final BundleDrivers drivers = new BundleDrivers();

    private BundleRoutes() {}

    static BundleRoutes start(Path folder, Properties properties) {
        List<String> files = files(folder);
        BundleRoutes routes = new BundleRoutes();
        routes.setDefaultPropertyPlaceholderLocation("false");
        routes.setInitialProperties(properties);
        routes.configure().withName("bactrian").withRoutesIncludePattern(String.join(",", files));
        try {
            routes.start();
            return routes;
        } catch (RuntimeException e) {
            routes.close();
            throw e;
        }
    }

    private static List<String> files(Path folder) {
        if (!Files.isDirectory(folder)) {
            throw new ConfigurationException("there is no such folder. Create it, or set bactrian.routes.");
        }
        List<String> files = new ArrayList<>();
        try (Stream<Path> all = Files.list(folder)) {
            for (Path file : all.sorted().toList()) {
                String name = file.getFileName().toString();
                if (name.matches("[^.,][^,]*\\.yaml")) {
                    files.add("file:" + file.toAbsolutePath());
                } else if (name.matches("(?i)[^.].*\\.(ya?ml|xml|java)")) {
                    throw new ConfigurationException("cannot load " + name
                            + ". Routes here are YAML, in files that end in .yaml and have no comma.");
                }
            }
        } catch (IOException e) {
            throw new ConfigurationException("the folder cannot be read: " + e);
        }
        if (files.isEmpty()) {
            throw new ConfigurationException("the folder has no .yaml file.");
        }
        return files;
    }

    @Override
    protected CamelContext createCamelContext() {
        CamelContext context = super.createCamelContext();
        context.setApplicationContextClassLoader(BundleRoutes.class.getClassLoader());
        return context;
    }

    @Override
    public void close() {
        CamelContext context = getCamelContext();
        List<DataSource> pools =
                context == null ? List.of() : List.copyOf(context.getRegistry().findByType(DataSource.class));
        try {
            stop();
            // Main does not stop a context whose start has failed.
            if (context != null) {
                context.stop();
            }
        } finally {
            pools.stream().filter(Closeable.class::isInstance).forEach(pool -> IOHelper.close((Closeable) pool));
            drivers.close();
        }
    }
}
