package io.bactrian.catalog.internal.split;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.connection.Digests;
import io.bactrian.internal.Values;
import io.bactrian.spi.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** An H2 database for each pipeline. */
final class EmbeddedStores implements StateStores {
    static final Path FOLDER = Path.of(".bactrian");

    private final Path folder;
    private final boolean chosen;
    private final boolean transientDisk;
    private final Map<String, Target> databases = new ConcurrentHashMap<>();

    EmbeddedStores(Path folder, boolean chosen, boolean transientDisk) {
        this.folder = folder.toAbsolutePath().normalize();
        this.chosen = chosen;
        this.transientDisk = transientDisk;
    }

    @Override
    public Target of(String pipeline) {
        String place = "Cannot keep the state of the pipeline " + Values.oneLine(pipeline) + " in " + folder + ": ";
        if (transientDisk) {
            throw new ConfigurationException(place + "on Kubernetes, a pod's disk does not last. Set stateStore to the"
                    + " name of a DataSource, or to file:<a folder on a persistent volume>.");
        } else if (folder.toString().contains(";")) {
            throw new ConfigurationException(place
                    + "the embedded database takes no path with a semicolon. Set stateStore to file:<another folder>.");
        }
        try {
            Class.forName("org.h2.Driver", false, EmbeddedStores.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new ConfigurationException(
                    place + "the embedded database is not on the class path. Add"
                            + " com.h2database:h2, or set stateStore to the name of a DataSource.",
                    e);
        }
        return databases.computeIfAbsent(pipeline, unused -> H2Files.at(file(pipeline)));
    }

    @Override
    public boolean absent(String pipeline) {
        return Files.notExists(Path.of(file(pipeline) + ".mv.db"));
    }

    @Override
    public boolean chosen() {
        return chosen;
    }

    /** Some file systems ignore letter case, so only a plain lower-case name stands alone. */
    private Path file(String pipeline) {
        return folder.resolve(
                pipeline.matches("[a-z0-9][a-z0-9_-]{0,79}")
                        ? pipeline
                        : pipeline.substring(0, Math.min(40, pipeline.length())).replaceAll("\\W", "_") + "."
                                + Digests.hex(8, pipeline));
    }
}
