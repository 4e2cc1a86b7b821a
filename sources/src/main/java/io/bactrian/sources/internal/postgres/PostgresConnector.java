package io.bactrian.sources.internal.postgres;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.options.Spelling;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.capture.SourceConnector;
import io.bactrian.sources.internal.capture.SourceDatabase;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.spi.OutageException;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import org.postgresql.Driver;

/** PostgreSQL as a source: where it is, and what the pipeline's slot and publication are called. */
public final class PostgresConnector implements SourceConnector {
    /** Both the log and COPY write values as these settings say, so they must not be left to the server. */
    static final String SESSION =
            "-c IntervalStyle=postgres -c bytea_output=hex -c extra_float_digits=3 -c statement_timeout=0 -c idle_in_transaction_session_timeout=0";

    /** The driver sets the JVM's zone, whatever the options say. An array or a range of instants is written in it. */
    static final String UTC = "set time zone 'UTC'";

    private final DebeziumOptions options;
    final String slot;
    final String publication;

    private PostgresConnector(DebeziumOptions options, String pipeline) {
        this.options = options;
        String name = "bactrian_" + pipeline.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]", "_");
        this.slot = options.given("slot.name").orElse(name);
        this.publication = options.given("publication.name").orElse(name);
        if (!slot.matches("[a-z0-9_]{1,63}") || !publication.matches("[a-z0-9_]{1,63}")) {
            throw new ConfigurationException("The slot " + slot + " and the publication " + publication
                    + " need names of at most 63 lower-case letters, digits"
                    + " and underscores. Shorten the route's id, or set slotName and publicationName.");
        }
    }

    /** Checks the options, and returns what makes the connector of a named pipeline. */
    public static Function<String, SourceConnector> prepare(DebeziumOptions given) {
        given.given("plugin.name").ifPresent(plugin -> Spelling.choice("pluginName", plugin, List.of("pgoutput")));
        DebeziumOptions options = given.parsedBy(PostgresConnectorConfig::new, PostgresConnectorConfig.ALL_FIELDS);
        return pipeline -> new PostgresConnector(options, pipeline);
    }

    @Override
    public DebeziumOptions options() {
        return options;
    }

    @Override
    public List<Finding> terms() {
        return PostgresSettings.terms(options);
    }

    @Override
    public SourceDatabase connect() {
        return new PostgresDatabase(this);
    }

    /** What messages call this source. */
    String place() {
        return "PostgreSQL at " + address() + "/" + database();
    }

    private String address() {
        return options.config().getString("database.hostname") + ":"
                + options.config().getString("database.port");
    }

    String database() {
        return options.config().getString("database.dbname");
    }

    String user() {
        return options.config().getString("database.user");
    }

    String sessionOptions() {
        return (options.driverProperties().getProperty("options", "") + " " + SESSION).strip();
    }

    /** Opens a connection, for SQL or for the replication protocol. */
    PostgresConnection open(boolean replication) {
        Properties properties = options.driverProperties();
        properties.setProperty("options", sessionOptions());
        properties.putIfAbsent("ApplicationName", "Bactrian");
        properties.putIfAbsent("tcpKeepAlive", "true");
        if (replication) {
            properties.putAll(
                    Map.of("replication", "database", "assumeMinServerVersion", "9.4", "preferQueryMode", "simple"));
        }
        try {
            Connection connection = new Driver()
                    .connect(
                            "jdbc:postgresql://" + address() + "/"
                                    + URLEncoder.encode(database(), StandardCharsets.UTF_8),
                            properties);
            if (connection == null) {
                throw new ConfigurationException(
                        "Cannot read " + address() + " as a host and a port. Check databaseHostname and databasePort.");
            }
            PostgresConnection sql = new PostgresConnection(connection, place());
            sql.execute(UTC);
            return sql;
        } catch (SQLException e) {
            throw refusal(e, replication);
        }
    }

    private RuntimeException refusal(SQLException failure, boolean replication) {
        String message = "Cannot connect to " + place() + " as " + user() + ": " + PostgresConnection.words(failure);
        String state = String.valueOf(failure.getSQLState());
        if (replication && state.equals("42501")) {
            return new ConfigurationException(
                    message + ". Run ALTER ROLE " + PostgresConnection.quote(user()) + " REPLICATION.", failure);
        } else if (state.startsWith("28") || state.equals("08004")) {
            return new ConfigurationException(
                    message + ". Check databaseUser, databasePassword and the server's pg_hba.conf.", failure);
        } else if (state.equals("3D000") || state.equals("42501")) {
            return new ConfigurationException(
                    message + ". Check databaseDbname, and that the user may connect to it.", failure);
        }
        return new OutageException(message, failure);
    }
}
