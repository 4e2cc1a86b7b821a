package io.bactrian.sources.internal.oracle;

import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.capture.SourceConnector;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.sources.internal.relational.RelationalSource;
import io.bactrian.sources.internal.relational.VendorServer;
import io.debezium.bean.StandardBeanNames;
import io.debezium.bean.spi.BeanRegistry;
import io.debezium.config.Configuration;
import io.debezium.connector.common.BaseSourceTask;
import io.debezium.connector.oracle.OracleConnection;
import io.debezium.connector.oracle.OracleConnectorConfig;
import io.debezium.connector.oracle.OracleConnectorTask;
import io.debezium.connector.oracle.OracleDatabaseSchema;
import io.debezium.connector.oracle.OracleValueConverters;
import io.debezium.relational.ValueConverterProvider;
import io.debezium.service.spi.ServiceRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import oracle.sql.TIMESTAMP;

/** Oracle as a source, through LogMiner. A subclass may stand in for the task. */
public class OracleSource extends RelationalSource {
    /** A refused, locked or expired login, no right to a session, and an unknown pluggable database. */
    private static final Set<Integer> REFUSALS = Set.of(1017, 28000, 28001, 1045, 1031, 65011);

    /** An option that may only have one value. */
    private record Fixed(String property, String option, String value, String reason) {}

    private static final List<Fixed> FIXED = List.of(
            new Fixed(
                    "database.connection.adapter",
                    "databaseConnectionAdapter",
                    "LogMiner",
                    "Bactrian reads only that adapter's positions."),
            new Fixed(
                    "log.mining.buffer.type",
                    "logMiningBufferType",
                    "memory",
                    "A stored buffer would not match the position that the target has."),
            new Fixed(
                    "log.mining.transaction.retention.ms",
                    "logMiningTransactionRetentionMs",
                    "0",
                    "Debezium would drop a long transaction."),
            new Fixed(
                    "log.mining.buffer.transaction.events.threshold",
                    "logMiningBufferTransactionEventsThreshold",
                    "0",
                    "Debezium would drop a large transaction."));

    protected OracleSource(DebeziumOptions options, String pipeline) {
        super(options, pipeline);
    }

    /** Checks the options, and returns what makes the connector of a named pipeline. */
    public static Function<String, SourceConnector> prepare(DebeziumOptions given) {
        if (OracleConnectorConfig.class.getResource("/oracle/jdbc/OracleDriver.class") == null) {
            throw new ConfigurationException(
                    "Oracle's driver is not on the class path. Add com.oracle.database.jdbc:ojdbc11 and com.oracle.database.nls:orai18n.");
        }
        for (Fixed fixed : FIXED) {
            if (!given.config().getString(fixed.property, fixed.value).equalsIgnoreCase(fixed.value)) {
                throw new ConfigurationException(fixed.option + " must be " + fixed.value + ". " + fixed.reason);
            }
        }
        if (given.config().getString("log.mining.strategy", "").equalsIgnoreCase("hybrid") && readsLobs(given)) {
            throw new ConfigurationException(
                    "logMiningStrategy=hybrid cannot read LOB columns. Set lobEnabled=false, which leaves them out, or use another strategy.");
        }
        DebeziumOptions options = given.parsedBy(OracleConnectorConfig::new, OracleConnectorConfig.ALL_FIELDS);
        return pipeline -> new OracleSource(options, pipeline);
    }

    /** Unlike in Debezium it is the default, since a LOB would otherwise arrive as NULL. */
    static boolean readsLobs(DebeziumOptions options) {
        return options.given("lob.enabled").map(Boolean::parseBoolean).orElse(true);
    }

    static boolean readsXml() {
        return Stream.of("/oracle/xdb/XMLType.class", "/oracle/xml/parser/v2/XMLDocument.class")
                .allMatch(needed -> OracleConnectorConfig.class.getResource(needed) != null);
    }

    /** The task asks for these before it registers a table. */
    @Override
    protected ValueConverterProvider converters(BeanRegistry beans) {
        UnmergedLobEvents.enable(beans.lookupByName(StandardBeanNames.DATABASE_SCHEMA, OracleDatabaseSchema.class));
        return super.converters(beans);
    }

    @Override
    protected Object corrected(Object value) {
        return exact(value);
    }

    /** A value of the driver or of LogMiner in a form that Debezium's converters do not change. */
    public static Object exact(Object value) {
        try {
            // Debezium would take it through the JVM's time zone.
            return value instanceof TIMESTAMP time
                    ? time.toLocalDateTime()
                    : value == OracleValueConverters.UNAVAILABLE_VALUE ? Row.ABSENT : value;
        } catch (SQLException e) {
            throw new IllegalArgumentException(e);
        }
    }

    @Override
    protected String origin() {
        return "oracle";
    }

    /** A URL may hold a login, so it is not shown. */
    @Override
    public String place() {
        Configuration config = options.config();
        return "Oracle at " + (config.hasKey("database.url") ? "databaseUrl" : address()) + "/"
                + config.getString("database.pdb.name", config.getString("database.dbname"));
    }

    boolean locks() {
        return !options.config().getString("snapshot.locking.mode", "shared").equalsIgnoreCase("none");
    }

    /** The table that Debezium writes to, so that the log writer flushes. */
    String flushTable() {
        return options.given("log.mining.flush.table.name").orElse(name).toUpperCase(Locale.ROOT);
    }

    @Override
    protected List<Finding> isolation() {
        List<Finding> terms = new ArrayList<>();
        terms.add(
                Finding.info(
                        "The snapshot reads Oracle with flashback queries, as of one system change number. It locks no row, and is"
                                + " consistent: no row comes twice. It starts over if it takes longer than undo is kept (UNDO_RETENTION)."));
        terms.add(
                locks()
                        ? Finding.info(
                                "snapshotLockingMode=shared: each table is locked ROW SHARE while the columns are read, which makes DDL wait and"
                                        + " no write. A schema change after that makes the snapshot start over.")
                        : Finding.warning(
                                "snapshotLockingMode=none: no table is locked, so a schema change during the snapshot is unsafe. Make none"
                                        + " until the pipeline is streaming."));
        if (options.config().getString("log.mining.strategy", "online_catalog").equalsIgnoreCase("online_catalog")) {
            terms.add(
                    Finding.warning(
                            "logMiningStrategy=online_catalog: LogMiner cannot read a change that is older than its table's last"
                                    + " schema change. Alter a table only when the pipeline has caught up, or set logMiningStrategy=redo_log_catalog."));
        }
        return terms;
    }

    /** By default Debezium loses what a transaction wrote before the snapshot and committed after it. */
    @Override
    protected void configure(Map<String, String> properties) {
        properties.put("internal.log.mining.transaction.snapshot.boundary.mode", "all");

        properties.put("log.mining.flush.table.name", flushTable());
    }

    @Override
    protected BaseSourceTask<?, ?> newTask() {
        return new OracleConnectorTask() {
            @Override
            protected void registerServiceProviders(ServiceRegistry services) {
                super.registerServiceProviders(services);
                checkValues(services);
            }
        };
    }

    @Override
    protected Connection open(Configuration config) throws SQLException {
        OracleConnectorConfig parsed = new OracleConnectorConfig(config);
        OracleConnection connection = new OracleConnection(parsed);
        try {
            if (parsed.getPdbName() != null && !parsed.getPdbName().isBlank()) {
                connection.setSessionToPdb(parsed.getPdbName());
            }
            return connection.connection();
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    protected boolean isRefusal(SQLException failure) {
        return REFUSALS.contains(failure.getErrorCode());
    }

    @Override
    protected VendorServer server(Connection connection) {
        return new OracleServer(this, connection);
    }
}
