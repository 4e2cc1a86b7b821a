package io.bactrian.sources.internal.postgres;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.cutover.JdbcSchema;
import io.bactrian.catalog.internal.cutover.SchemaDatabase;
import io.bactrian.catalog.internal.cutover.SchemaOwner;
import io.bactrian.internal.TransactionPooling;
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
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.postgresql.Driver;
import org.postgresql.PGConnection;

/** PostgreSQL as a source: where it is, and what the pipeline's slot and publication are called. */
public final class PostgresConnector implements SourceConnector, SchemaOwner {
    /**
     * Both the log and COPY write values as these settings say, so they must not be left to the server, nor to the driver,
     * which sets the JVM's zone. No timeout may end a snapshot; {@code transaction_timeout} came with version 17.
     */
    private static final String SESSION = """
            select set_config(name, value, false) from pg_settings join (values
                ('TimeZone', 'UTC'), ('IntervalStyle', 'postgres'), ('bytea_output', 'hex'), ('extra_float_digits', '3'),
                ('statement_timeout', '0'), ('idle_in_transaction_session_timeout', '0'), ('idle_session_timeout', '0'),
                ('transaction_timeout', '0')) wanted(name, value) using (name)""";

    private static final String DIRECT = " Point databaseHostname and databasePort at the server itself.";

    private final DebeziumOptions options;
    final String slot;
    final String publication;

    /** Whether the next reader of the log has to get past a message that does not fit the heap. */
    volatile boolean metHugeMessage;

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

    @Override
    public SchemaDatabase openSchema() {
        return JdbcSchema.of(open(false).jdbc(), place());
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

    /** What pgoutput is told. From version 15 on, it sends no transaction that is empty, as a nudge without its message is. */
    Map<String, String> pluginOptions(int version) {
        Map<String, String> parameters = new LinkedHashMap<>();
        Pattern.compile(";")
                .splitAsStream(options.config().getString("slot.stream.params", ""))
                .map(pair -> pair.split("=", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> parameters.put(pair[0].strip(), pair[1].strip()));
        parameters.keySet().removeAll(List.of("binary", "streaming", "two_phase"));
        parameters.put("proto_version", "1");
        parameters.put("publication_names", publication);
        if (version >= 14) {
            parameters.put("messages", "true");
        }
        return parameters;
    }

    /** Opens a connection, for SQL or for the replication protocol. */
    PostgresConnection open(boolean replication) {
        try {
            Connection connection = connect(replication);
            try {
                PostgresConnection sql = new PostgresConnection(connection, place());
                sql.timeOutAfter(PostgresConnection.ANSWER);
                if (!replication) {
                    refusePooler(connection);
                }
                if (replication) {
                    initialStatements().forEach(sql::execute);
                }
                sql.execute(SESSION);
                sql.timeOutAfter(Duration.ZERO);
                return sql;
            } catch (SQLException | RuntimeException e) {
                connection.close();
                throw e;
            }
        } catch (SQLException e) {
            throw refusal(e, replication);
        }
    }

    /** Those of {@code databaseInitialStatements}, where a doubled semicolon stands for one that divides nothing. */
    private List<String> initialStatements() {
        return Pattern.compile("(?:[^;]|;;)++")
                .matcher(options.given("database.initial.statements").orElse(""))
                .results()
                .map(statement -> statement.group().replace(";;", ";"))
                .filter(statement -> !statement.isBlank())
                .toList();
    }

    /** Before any setting is made, which a pooler would hand on to the application's sessions. */
    private void refusePooler(Connection connection) throws SQLException {
        int announced = connection.unwrap(PGConnection.class).getBackendPID();
        if (TransactionPooling.isBetween(connection, announced, () -> connect(false))) {
            throw new ConfigurationException("Cannot use " + place() + ": " + TransactionPooling.NAME
                    + " stands in front of it, and a snapshot needs a session of its own." + DIRECT);
        }
    }

    private Connection connect(boolean replication) throws SQLException {
        Properties properties = options.driverProperties();
        properties.putIfAbsent("ApplicationName", "Bactrian");
        properties.putIfAbsent("tcpKeepAlive", "true");
        properties.setProperty("allowEncodingChanges", "true");
        if (replication) {
            properties.putAll(
                    Map.of("replication", "database", "assumeMinServerVersion", "9.4", "preferQueryMode", "simple"));
        }
        Connection connection = new Driver()
                .connect(
                        "jdbc:postgresql://" + address() + "/" + URLEncoder.encode(database(), StandardCharsets.UTF_8),
                        properties);
        if (connection == null) {
            throw new ConfigurationException(
                    "Cannot read " + address() + " as a host and a port. Check databaseHostname and databasePort.");
        }
        return connection;
    }

    private RuntimeException refusal(SQLException failure, boolean replication) {
        String message = "Cannot connect to " + place() + " as " + user() + ": " + PostgresConnection.words(failure);
        String state = String.valueOf(failure.getSQLState());
        if (message.contains("unsupported startup parameter")) {
            return new ConfigurationException(
                    message + ". That is a connection pooler, such as PgBouncer, and it passes no log on." + DIRECT,
                    failure);
        } else if (replication && state.equals("42501")) {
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
