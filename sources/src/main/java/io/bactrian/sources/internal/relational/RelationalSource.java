package io.bactrian.sources.internal.relational;

import io.bactrian.ConfigurationException;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.capture.SourceConnector;
import io.bactrian.sources.internal.capture.SourceDatabase;
import io.bactrian.sources.internal.capture.SourceSql;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.sources.internal.debezium.DebeziumTask;
import io.bactrian.sources.internal.debezium.JournalHistory;
import io.bactrian.spi.OutageException;
import io.debezium.bean.StandardBeanNames;
import io.debezium.bean.spi.BeanRegistry;
import io.debezium.config.Configuration;
import io.debezium.connector.common.BaseSourceTask;
import io.debezium.converters.custom.CustomConverterServiceProvider;
import io.debezium.relational.CustomConverterRegistry;
import io.debezium.relational.ValueConverterProvider;
import io.debezium.service.spi.ServiceRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A database whose snapshot and log are both read by its Debezium connector. A subclass says what is the vendor's own. */
public abstract class RelationalSource implements SourceConnector {
    /**
     * The modes that lose nothing: nanoseconds since the epoch, for one, would overflow in the year 2262.
     */
    private static final Map<String, String> LOSSLESS = Map.of(
            "time.precision.mode", "isostring",
            "decimal.handling.mode", "precise",
            "binary.handling.mode", "bytes",
            "interval.handling.mode", "string",
            "skip.messages.without.change", "false",
            "include.schema.changes", "true",
            "internal.log.position.check.enable", "false");

    /** Each poll is a query of the source. */
    private static final int POLL_MILLIS = 200;

    /**
     * Debezium finds its parts by name, with the thread's class loader, and {@link JournalHistory} is one of them. Under
     * OSGi, no bundle's loader sees both.
     */
    private static final ClassLoader DEBEZIUM_AND_BACTRIAN = new ClassLoader(BaseSourceTask.class.getClassLoader()) {
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            return JournalHistory.class.getClassLoader().loadClass(name);
        }
    };

    protected final DebeziumOptions options;

    /** What the pipeline's tasks, and anything that they create, are called. */
    protected final String name;

    protected RelationalSource(DebeziumOptions options, String pipeline) {
        this.options = options;
        this.name = "bactrian_" + pipeline.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]", "_");
    }

    /** Debezium's name for the connector. */
    protected abstract String origin();

    /** What messages call this source. */
    public abstract String place();

    /** What the connector's snapshot locks and promises. */
    protected abstract List<Finding> isolation();

    /** Adds the vendor's own properties to those of every task. */
    protected void configure(Map<String, String> properties) {}

    /** A task whose {@code registerServiceProviders} ends with a call of {@link #checkValues}. */
    protected abstract BaseSourceTask<?, ?> newTask();

    /** The connector's own converters, once its task has made them. */
    protected ValueConverterProvider converters(BeanRegistry beans) {
        return beans.lookupByName(StandardBeanNames.VALUE_CONVERTER, ValueConverterProvider.class);
    }

    /** Prepares a value of the driver or the log for its converter. */
    protected Object corrected(Object value) {
        return value;
    }

    /** Makes a task convert its values with {@link CheckedConverters}. */
    protected final void checkValues(ServiceRegistry services) {
        services.registerServiceProvider(new CustomConverterServiceProvider() {
            @Override
            public CustomConverterRegistry createService(Configuration config, ServiceRegistry registry) {
                BeanRegistry beans = registry.getService(BeanRegistry.class);
                return new CheckedConverters(() -> converters(beans), RelationalSource.this::corrected);
            }
        });
    }

    /** What to do about a failure to connect, after its message. */
    protected String remedy(SQLException failure) {
        return isRefusal(failure) ? " Check databaseUser, databasePassword and the database's name." : "";
    }

    /** Connects as the connector's task would. */
    protected abstract Connection open(Configuration config) throws SQLException;

    /** Whether a failure to connect will not pass by itself: a refused login, an unknown database. */
    protected abstract boolean isRefusal(SQLException failure);

    protected abstract VendorServer server(Connection connection);

    @Override
    public final DebeziumOptions options() {
        return options;
    }

    @Override
    public final List<Finding> terms() {
        List<Finding> terms = new ArrayList<>(isolation());
        terms.add(Finding.info("The snapshot is kept in " + System.getProperty("java.io.tmpdir")
                + " (java.io.tmpdir) until the source has"
                + " been read, and written after that. It needs room for the tables that are copied."));
        ZoneId zone = ZoneId.systemDefault();
        if (!zone.getRules().isFixedOffset()) {
            terms.add(
                    Finding.warning(
                            "This JVM's time zone is " + zone
                                    + ". A timestamp in the hour after its clocks go forward stops"
                                    + " its entity, because the driver gives the same value for the hour that is skipped. Run with -Duser.timezone=UTC."));
        }
        return terms;
    }

    @Override
    public final SourceDatabase connect() {
        try {
            Connection connection = open(Configuration.from(properties()));
            connection.setAutoCommit(true);
            return new RelationalDatabase(this, server(connection));
        } catch (SQLException | RuntimeException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof SQLException failure) {
                    String message = "Cannot connect to " + place() + " as "
                            + options.config().getString("database.user") + ": " + SourceSql.words(failure) + "."
                            + remedy(failure);
                    throw isRefusal(failure) ? new ConfigurationException(message, e) : new OutageException(message, e);
                }
            }
            throw (RuntimeException) e;
        }
    }

    /** The properties of a task, but for its snapshot mode and its history. */
    public final Map<String, String> properties() {
        Map<String, String> properties = options.taskProperties(name);
        properties.putAll(LOSSLESS);
        properties.put("poll.interval.ms", options.given("poll.interval.ms").orElse(String.valueOf(POLL_MILLIS)));
        // A heartbeat marks the end of the snapshot.
        properties.compute(
                "heartbeat.interval.ms",
                (property, given) -> given == null || Long.parseLong(given) <= 0 ? String.valueOf(POLL_MILLIS) : given);
        configure(properties);
        return properties;
    }

    /** The records of a running task. */
    public interface Records extends AutoCloseable {
        /** What has come, after a short wait if nothing has. */
        List<SourceRecord> poll();

        @Override
        void close();
    }

    /**
     * Starts a task.
     *
     * @param history the schema history up to the offset
     * @param journal hears what the task adds to that history
     */
    protected Records start(
            Map<String, String> properties,
            @Nullable Map<String, Object> offset,
            List<byte[]> history,
            Consumer<byte[]> journal) {
        JournalHistory.Attachment attachment = JournalHistory.attach(properties, history, journal);
        Thread thread = Thread.currentThread();
        ClassLoader callers = thread.getContextClassLoader();
        thread.setContextClassLoader(DEBEZIUM_AND_BACTRIAN);
        try {
            DebeziumTask task = new DebeziumTask(newTask(), place(), properties, offset);
            return new Records() {
                @Override
                public List<SourceRecord> poll() {
                    return task.poll();
                }

                @Override
                public void close() {
                    try (attachment) {
                        task.close();
                    }
                }
            };
        } catch (RuntimeException e) {
            attachment.close();
            throw e;
        } finally {
            thread.setContextClassLoader(callers);
        }
    }

    /** The host and the port, for {@link #place}. */
    protected final String address() {
        return options.config().getString("database.hostname") + ":"
                + options.config().getString("database.port");
    }
}
