package io.bactrian.catalog.internal.split;

import io.bactrian.catalog.TargetProvider;
import io.bactrian.catalog.internal.session.SessionFactory;
import io.bactrian.catalog.jdbc.Dialect;
import io.bactrian.spi.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import javax.sql.DataSource;

/** Where the state of pipelines is kept, for a target that does not hold it. */
public interface StateStores {
    /** The database of a pipeline's state. Nothing is connected yet. */
    Target of(String pipeline);

    /** Whether it is certain that a pipeline has no database yet, which opening one would create. */
    default boolean absent(String pipeline) {
        return false;
    }

    /** Whether the user chose it, so that it is also used for a target which could hold the state. */
    default boolean chosen() {
        return true;
    }

    /** A SQL database of the catalog. */
    static StateStores in(String name, DataSource dataSource) {
        List<Dialect> dialects = new ArrayList<>();
        ServiceLoader.load(TargetProvider.class, TargetProvider.class.getClassLoader())
                .forEach(provider -> {
                    if (provider instanceof Dialect dialect && dialect.entry().transactions()) {
                        dialects.add(dialect);
                    }
                });
        SessionFactory connector = new SessionFactory(name, dataSource, dialects, null);
        return pipeline -> connector;
    }

    /** An embedded database for each pipeline, in a folder. */
    static StateStores in(Path folder) {
        return new EmbeddedStores(folder, true, false);
    }

    /** Embedded databases in {@code .bactrian}, unless the environment is that of a Kubernetes pod. */
    static StateStores byDefault(Map<String, String> environment) {
        return new EmbeddedStores(EmbeddedStores.FOLDER, false, environment.containsKey("KUBERNETES_SERVICE_HOST"));
    }

    /** Embedded databases in {@code .bactrian}. */
    static StateStores embedded() {
        return in(EmbeddedStores.FOLDER);
    }
}
