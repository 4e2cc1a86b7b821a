package io.bactrian.catalog.internal.split;

import static java.util.Objects.requireNonNull;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.h2.H2;
import io.bactrian.catalog.internal.session.SessionFactory;
import io.bactrian.spi.Session;
import io.bactrian.spi.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import javax.sql.DataSource;

/** One embedded database. The process that opens it first serves it to others on this machine, such as {@code verify}. */
final class H2Files implements Target {
    private static final String BIND_ADDRESS = "h2.bindAddress";
    private static final String LOOPBACK = "127.0.0.1";
    private static final boolean SHARED = bindsToLoopback();

    private final Path file;
    private final SessionFactory connector;

    private H2Files(Path file) {
        this.file = file;

        // Its own shutdown hook would close the database under a pipeline that is still stopping, but sharing needs it.
        String url = "jdbc:h2:file:" + file + ";WRITE_DELAY=0;RETENTION_TIME=1000;TRACE_LEVEL_FILE=0"
                + (SHARED ? ";AUTO_SERVER=TRUE" : ";DB_CLOSE_ON_EXIT=FALSE");
        connector = new SessionFactory(file.toString(), dataSource(url), List.of(), new H2());
    }

    static Target at(Path file) {
        return new H2Files(file);
    }

    private static DataSource dataSource(String url) {
        try {
            Class<? extends DataSource> type =
                    Class.forName("org.h2.jdbcx.JdbcDataSource").asSubclass(DataSource.class);
            DataSource dataSource = type.getConstructor().newInstance();
            type.getMethod("setURL", String.class).invoke(dataSource, url);
            return dataSource;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This version of H2 has no JdbcDataSource", e);
        }
    }

    /** H2 reads the address once, for the whole JVM. If it has read another, the database is not shared. */
    private static boolean bindsToLoopback() {
        boolean unset = System.getProperties().putIfAbsent(BIND_ADDRESS, LOOPBACK) == null;
        try {
            return LOOPBACK.equals(Class.forName("org.h2.engine.SysProperties")
                    .getField("BIND_ADDRESS")
                    .get(null));
        } catch (ReflectiveOperationException e) {
            return false;
        } finally {
            if (unset) {
                System.clearProperty(BIND_ADDRESS);
            }
        }
    }

    @Override
    public String name() {
        return connector.name();
    }

    @Override
    public Session open() {
        Path folder = requireNonNull(file.getParent());
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
                if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                    // The backlog holds users' rows.
                    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
                }
            }
        } catch (IOException e) {
            throw new ConfigurationException(
                    "Cannot create the folder " + folder + " for the pipeline's state (" + e
                            + "). Set stateStore to file:<a folder that may be written>, or to the name of a DataSource.",
                    e);
        }
        return connector.open();
    }
}
