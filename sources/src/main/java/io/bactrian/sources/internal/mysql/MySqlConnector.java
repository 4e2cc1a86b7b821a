package io.bactrian.sources.internal.mysql;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.cutover.JdbcSchema;
import io.bactrian.catalog.internal.cutover.SchemaDatabase;
import io.bactrian.catalog.internal.cutover.SchemaOwner;
import io.bactrian.internal.options.Spelling;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.capture.SourceConnector;
import io.bactrian.sources.internal.capture.SourceDatabase;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.spi.OutageException;
import io.debezium.config.Configuration;
import io.debezium.connector.mysql.MySqlConnectorConfig;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Stream;

/** MySQL or MariaDB as a source: where it is, and how its snapshot locks. */
public final class MySqlConnector implements SourceConnector, SchemaOwner {
    /** The values of {@code snapshotLockingMode}. */
    enum Locking {
        MINIMAL,
        MINIMAL_PERCONA,
        MINIMAL_PERCONA_NO_TABLE_LOCKS,
        EXTENDED,
        NONE
    }

    private final DebeziumOptions options;
    final Locking locking;

    private MySqlConnector(DebeziumOptions options, Locking locking) {
        this.options = options;
        this.locking = locking;
    }

    /** Checks the options, and returns what makes the connector of a named pipeline. */
    public static Function<String, SourceConnector> prepare(DebeziumOptions given) {
        Locking locking = Spelling.choice(
                "snapshotLockingMode", given.given("snapshot.locking.mode").orElse("minimal"), Locking.class);
        DebeziumOptions options = given.withDefault("database.server.id", "1")
                .parsedBy(MySqlConnectorConfig::new, MySqlConnectorConfig.ALL_FIELDS);
        for (String filter : List.of("gtid.source.includes", "gtid.source.excludes")) {
            if (options.given(filter).isPresent()) {
                throw new ConfigurationException(
                        "The options gtidSourceIncludes and gtidSourceExcludes cannot be set on bactrian:debezium-mysql."
                                + " Bactrian applies every transaction of the binlog. Select tables instead.");
            }
        }
        return pipeline -> new MySqlConnector(options, locking);
    }

    @Override
    public DebeziumOptions options() {
        return options;
    }

    @Override
    public SourceDatabase connect() {
        return new MySqlDatabase(this);
    }

    @Override
    public List<Finding> terms() {
        String mode = "snapshotLockingMode=" + locking.name().toLowerCase(Locale.ROOT) + ": ";
        String exact = " The snapshot is consistent, and no row comes twice.";
        Finding others = Finding.info(
                "Tables without transactions, such as MyISAM's, are locked against writes until the snapshot"
                        + " ends, in every mode. To keep all locks off the primary, read from a replica that writes its own binlog.");
        return switch (locking) {
            case MINIMAL ->
                List.of(
                        Finding.info(
                                mode + "a global read lock blocks all writes while the tables' definitions are read,"
                                        + " and no longer. Without the RELOAD privilege, the captured tables are locked instead, and the server may roll back a transaction that deadlocks with that."
                                        + exact),
                        others);
            case MINIMAL_PERCONA, MINIMAL_PERCONA_NO_TABLE_LOCKS ->
                List.of(
                        Finding.info(mode
                                + "Percona Server's backup lock blocks schema changes while the tables' definitions are read."
                                + exact),
                        others);
            case EXTENDED ->
                List.of(
                        Finding.info(
                                mode + "a global read lock blocks all writes on the server until the snapshot ends,"
                                        + " so the target must be on another server." + exact),
                        others);
            case NONE ->
                List.of(
                        Finding.info(
                                mode + "no lock is taken. The snapshot is consistent, and its place in the binlog is"
                                        + " found by comparing rows. A change to a table without a key may come twice."),
                        Finding.warning(mode
                                + "a schema change during the snapshot is unsafe. Alter no captured table until the"
                                + " pipeline is STREAMING, or use minimal."),
                        others);
        };
    }

    Configuration config() {
        return options.config();
    }

    String host() {
        return config().getString("database.hostname");
    }

    int port() {
        return config().getInteger("database.port", 3306);
    }

    String user() {
        return config().getString("database.user");
    }

    /** One of the driver's and the binlog client's modes, which have the same names. */
    String sslMode() {
        return config().getString("database.ssl.mode", "preferred").strip().toUpperCase(Locale.ROOT);
    }

    @Override
    public SchemaDatabase openSchema() {
        return JdbcSchema.of(open().jdbc(), place());
    }

    /** What messages call this source. */
    String place() {
        return "MySQL at " + host() + ":" + port();
    }

    MySqlSql open() {
        Properties properties = options.driverProperties();
        properties.keySet().removeIf(name -> name.toString().contains(".") || name.equals("protocol"));
        properties.putIfAbsent("sslMode", sslMode());
        properties.putIfAbsent("connectTimeout", config().getString("connect.timeout.ms", "30000"));
        Map.of("keystore", "clientCertificateKeyStore", "truststore", "trustCertificateKeyStore")
                .forEach((store, property) -> {
                    String file = config().getString("database.ssl." + store);
                    if (file != null) {
                        properties.put(property + "Url", Path.of(file).toUri().toString());
                        properties.put(
                                property + "Password", config().getString("database.ssl." + store + ".password", ""));
                    }
                });
        properties.putAll(
                Map.of("characterEncoding", "UTF-8", "tinyInt1isBit", "false", "useServerPrepStmts", "false"));
        MySqlSql sql = new MySqlSql(connect(properties), place());
        try {
            // Values are written as these settings say, so they must not be left to the server.
            sql.execute(
                    "set time_zone = '+00:00', sql_mode = '', autocommit = 1, sql_select_limit = 18446744073709551615,"
                            + " net_write_timeout = 86400, wait_timeout = 2147483, character_set_results = null");
            return sql;
        } catch (RuntimeException e) {
            sql.close();
            throw e;
        }
    }

    private Connection connect(Properties properties) {
        String host = host().contains(":") ? "[" + host() + "]" : host();
        try {
            return Class.forName("com.mysql.cj.jdbc.Driver")
                    .asSubclass(java.sql.Driver.class)
                    .getConstructor()
                    .newInstance()
                    .connect("jdbc:mysql://" + host + ":" + port() + "/", properties);
        } catch (ReflectiveOperationException e) {
            throw new ConfigurationException(
                    "MySQL's driver is not on the class path. Add com.mysql:mysql-connector-j.", e);
        } catch (SQLException e) {
            throw refusal(e);
        }
    }

    /** The driver calls every fault of the network or of TLS a link failure, and keeps the reason for its cause. */
    private RuntimeException refusal(SQLException failure) {
        List<Throwable> causes = Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .toList();
        String message = "Cannot connect to " + place() + " as " + user() + ": "
                + String.valueOf(causes.get(causes.size() - 1).getMessage())
                        .replaceAll("\\s+", " ")
                        .replaceFirst("\\.$", "");
        String remedy;
        if (String.valueOf(failure.getSQLState()).startsWith("28") || failure.getErrorCode() == 1130) {
            remedy = "Check databaseUser and databasePassword, and the hosts that the user may come from.";
        } else if (message.contains("Public Key Retrieval")) {
            remedy = "The user's login needs TLS: leave databaseSslMode at preferred.";
        } else if (causes.stream().anyMatch(GeneralSecurityException.class::isInstance)) {
            remedy =
                    "Check databaseSslMode, and that databaseSslTruststore holds the issuer of the server's certificate.";
        } else {
            return new OutageException(message, failure);
        }
        return new ConfigurationException(message + ". " + remedy, failure);
    }
}
