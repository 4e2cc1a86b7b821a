package io.bactrian.sources.internal.sqlserver;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.connection.LoginFailures;
import io.bactrian.internal.options.Spelling;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.capture.SourceConnector;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.sources.internal.relational.RelationalSource;
import io.bactrian.sources.internal.relational.VendorServer;
import io.debezium.config.Configuration;
import io.debezium.connector.common.BaseSourceTask;
import io.debezium.connector.sqlserver.SqlServerConnection;
import io.debezium.connector.sqlserver.SqlServerConnectorConfig;
import io.debezium.connector.sqlserver.SqlServerConnectorConfig.SnapshotIsolationMode;
import io.debezium.connector.sqlserver.SqlServerConnectorTask;
import io.debezium.connector.sqlserver.SqlServerValueConverters;
import io.debezium.service.spi.ServiceRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.Function;
import microsoft.sql.DateTimeOffset;

/** SQL Server as a source, through its change data capture. */
public final class SqlServerSource extends RelationalSource {
    private static final String TWICE =
            " A new row can come twice, in the snapshot and in the log. Bactrian joins the two before it writes, so that is no conflict.";

    /** A login that failed, is locked or has expired. */
    private static final Set<Integer> REFUSALS = Set.of(18456, 18486, 18487, 18488);

    /** The database is missing, or the server has started and not opened it yet. */
    private static final int CANNOT_OPEN = 4060;

    private SqlServerSource(DebeziumOptions options, String pipeline) {
        super(options, pipeline);
    }

    /** Checks the options, and returns what makes the connector of a named pipeline. */
    public static Function<String, SourceConnector> prepare(DebeziumOptions given) {
        String names = given.config().getString("database.names", "");
        if (names.isBlank() || names.contains(",")) {
            throw new ConfigurationException(
                    "databaseNames must name one database, since each has a log of its own. Use a route for each.");
        }
        given.given("data.query.mode").ifPresent(mode -> Spelling.choice("dataQueryMode", mode, List.of("direct")));
        if (!given.config().getString("streaming.fetch.size", "0").equals("0")) {
            throw new ConfigurationException("streamingFetchSize must be 0. With pages, Debezium skips rows of a"
                    + " statement that changes several keys. Remove that option.");
        }
        DebeziumOptions options = given.parsedBy(SqlServerConnectorConfig::new, SqlServerConnectorConfig.ALL_FIELDS);
        return pipeline -> new SqlServerSource(options, pipeline);
    }

    @Override
    protected String origin() {
        return "sqlserver";
    }

    @Override
    public String place() {
        return "SQL Server at " + address() + "/" + database();
    }

    String database() {
        return options.config().getString("database.names");
    }

    String user() {
        return options.config().getString("database.user");
    }

    /** On a read-only replica it is snapshot, whatever the route says. */
    SnapshotIsolationMode mode() {
        return new SqlServerConnectorConfig(Configuration.from(properties())).getSnapshotIsolationMode();
    }

    boolean readsAReplica() {
        return new SqlServerConnectorConfig(Configuration.from(properties())).isReadOnlyDatabaseConnection();
    }

    @Override
    protected List<Finding> isolation() {
        SnapshotIsolationMode mode = mode();
        boolean locks = !options.config()
                .getString("snapshot.locking.mode", "exclusive")
                .equalsIgnoreCase("none");
        String subject = "snapshotIsolationMode=" + mode.getValue() + ": the snapshot ";
        List<Finding> terms = new ArrayList<>();
        terms.add(
                switch (mode) {
                    case READ_UNCOMMITTED ->
                        Finding.warning(
                                subject + "takes no locks, and promises no consistency. It may copy a row that is"
                                        + " then rolled back, which no change will correct, or miss one. Use snapshot, or run bactrian verify afterwards.");
                    case READ_COMMITTED ->
                        Finding.info(subject + "takes shared locks on a batch of rows at a time." + TWICE);
                    case REPEATABLE_READ ->
                        Finding.info(subject
                                + "takes shared locks on all rows that it reads, until it has read the last, which"
                                + " makes updates and deletes wait."
                                + (locks ? " It locks each table exclusively while it reads their columns." : "")
                                + " This is the default." + TWICE);
                    case SNAPSHOT ->
                        Finding.info(subject
                                + "takes no locks, and is consistent. The database needs ALLOW_SNAPSHOT_ISOLATION.");
                    case EXCLUSIVE ->
                        Finding.info(subject
                                + (locks
                                        ? "locks all tables that it copies exclusively until it has read them, which makes every read and write wait. It is consistent."
                                        : "locks no table, since snapshot.locking.mode is none, and so is as under repeatable_read."
                                                + TWICE));
                });
        if (mode == SnapshotIsolationMode.READ_UNCOMMITTED || mode == SnapshotIsolationMode.READ_COMMITTED || !locks) {
            terms.add(
                    Finding.warning(
                            "With no lock on the tables, a schema change during the snapshot is unsafe. Make none until the pipeline is streaming."));
        }
        return terms;
    }

    /** Kafka Connect would number the task. Only the direct mode reads a statement's rows in the order of their execution. */
    @Override
    protected void configure(Map<String, String> properties) {
        properties.put("task.id", "0");
        properties.put("data.query.mode", "direct");
    }

    @Override
    protected BaseSourceTask<?, ?> newTask() {
        return new SqlServerConnectorTask() {
            @Override
            protected void registerServiceProviders(ServiceRegistry services) {
                super.registerServiceProviders(services);
                checkValues(services);
            }
        };
    }

    @Override
    protected Connection open(Configuration config) throws SQLException {
        return new SqlServerConnection(
                        new SqlServerConnectorConfig(config), new SqlServerValueConverters(), Set.of(), true)
                .connection();
    }

    @Override
    protected boolean isRefusal(SQLException failure) {
        return REFUSALS.contains(failure.getErrorCode()) || LoginFailures.distrusts(failure);
    }

    @Override
    protected String remedy(SQLException failure) {
        if (LoginFailures.distrusts(failure)) {
            return " The driver encrypts by default, and does not trust the server's certificate. Set"
                    + " additionalProperties.database.trustStore to a trust store that has it, or"
                    + " additionalProperties.database.trustServerCertificate=true to accept any certificate.";
        }
        return failure.getErrorCode() == CANNOT_OPEN
                ? " If the server is not just starting, check databaseNames and the user's access to that database."
                : super.remedy(failure);
    }

    @Override
    protected Object corrected(Object value) {
        return value instanceof DateTimeOffset offset ? atUtc(offset) : value;
    }

    /**
     * Debezium makes a {@code datetimeoffset} before 1970 one second late. And before 1582, the driver's timestamp has the
     * right date only in the Julian calendar.
     */
    static OffsetDateTime atUtc(DateTimeOffset offset) {
        Timestamp time = offset.getTimestamp();
        Calendar fields = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
        fields.setTime(time);
        return OffsetDateTime.of(
                fields.get(Calendar.YEAR),
                fields.get(Calendar.MONTH) + 1,
                fields.get(Calendar.DAY_OF_MONTH),
                fields.get(Calendar.HOUR_OF_DAY),
                fields.get(Calendar.MINUTE),
                fields.get(Calendar.SECOND),
                time.getNanos(),
                ZoneOffset.UTC);
    }

    @Override
    protected VendorServer server(Connection connection) {
        return new SqlServerCdc(this, connection);
    }
}
