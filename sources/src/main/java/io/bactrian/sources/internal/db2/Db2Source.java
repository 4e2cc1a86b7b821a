package io.bactrian.sources.internal.db2;

import io.bactrian.ConfigurationException;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.capture.SourceConnector;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.sources.internal.relational.RelationalSource;
import io.bactrian.sources.internal.relational.VendorServer;
import io.debezium.config.Configuration;
import io.debezium.connector.common.BaseSourceTask;
import io.debezium.connector.db2.Db2Connection;
import io.debezium.connector.db2.Db2ConnectorConfig;
import io.debezium.connector.db2.Db2ConnectorConfig.SnapshotIsolationMode;
import io.debezium.connector.db2.Db2ConnectorTask;
import io.debezium.service.spi.ServiceRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Db2 for Linux, UNIX and Windows as a source, through the Capture program of its SQL replication. */
public final class Db2Source extends RelationalSource {
    private static final String TWICE =
            " A row can come twice, in the snapshot and in the log. Bactrian joins the two before it writes, so that is no conflict.";

    private Db2Source(DebeziumOptions options, String pipeline) {
        super(options, pipeline);
    }

    /** Checks the options, and returns what makes the connector of a named pipeline. */
    public static Function<String, SourceConnector> prepare(DebeziumOptions given) {
        if (!given.config().getString("db2.platform", "LUW").equalsIgnoreCase("LUW")) {
            throw new ConfigurationException(
                    "db2Platform must be LUW: Bactrian cannot read the catalog of Db2 for z/OS. Run Debezium"
                            + " into Kafka, and read from bactrian:kafka:.");
        }
        DebeziumOptions options = given.parsedBy(Db2ConnectorConfig::new, Db2ConnectorConfig.ALL_FIELDS);
        return pipeline -> new Db2Source(options, pipeline);
    }

    @Override
    protected String origin() {
        return "db2";
    }

    @Override
    public String place() {
        return "Db2 at " + address() + "/" + options.config().getString("database.dbname");
    }

    @Override
    protected List<Finding> isolation() {
        SnapshotIsolationMode mode =
                new Db2ConnectorConfig(Configuration.from(properties())).getSnapshotIsolationMode();
        String subject = "snapshot.isolation.mode=" + mode.getValue() + ": the snapshot ";
        List<Finding> terms = new ArrayList<>();
        terms.add(
                switch (mode) {
                    case READ_UNCOMMITTED ->
                        Finding.warning(
                                subject + "takes no locks, and promises no consistency. It may copy a row that is then"
                                        + " rolled back, which no change will correct. Use read_committed, or run bactrian verify afterwards.");
                    case READ_COMMITTED -> Finding.info(subject + "locks no table, and no row for long." + TWICE);
                    case REPEATABLE_READ ->
                        Finding.info(subject
                                + "takes shared locks on all rows that it reads, until it has read the last, which"
                                + " makes updates and deletes wait. This is the default." + TWICE);
                    case EXCLUSIVE ->
                        Finding.info(subject
                                + "keeps its locks on all tables that it copies, and on the rows that it reads, until it has"
                                + " read the last." + TWICE);
                });
        if (mode == SnapshotIsolationMode.READ_UNCOMMITTED || mode == SnapshotIsolationMode.READ_COMMITTED) {
            terms.add(
                    Finding.warning(
                            "With no lock on the tables, a schema change during the snapshot is unsafe. Make none until the pipeline is streaming."));
        }
        return terms;
    }

    /** Debezium would take the oldest change of a pruned table for the end of its changes, and pass over all later ones. */
    @Override
    protected void configure(Map<String, String> properties) {
        properties.put("z.stop.lsn.ignore", "true");
    }

    @Override
    protected BaseSourceTask<?, ?> newTask() {
        return new Db2ConnectorTask() {
            @Override
            protected void registerServiceProviders(ServiceRegistry services) {
                super.registerServiceProviders(services);
                checkValues(services);
            }
        };
    }

    @Override
    protected Connection open(Configuration config) throws SQLException {
        try {
            return new Db2Connection(new Db2ConnectorConfig(config)).connection();
        } catch (NoClassDefFoundError e) {
            throw new ConfigurationException(
                    "Cannot connect to " + place() + ": IBM's driver is not on the class path. Add com.ibm.db2:jcc.",
                    e);
        }
    }

    /** A refused login, a missing right to connect, or an unknown database. */
    @Override
    protected boolean isRefusal(SQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        return state.startsWith("28") || state.equals("08004");
    }

    @Override
    protected VendorServer server(Connection connection) {
        return new Db2Capture(connection, place(), options.config().getString("cdc.control.schema", "ASNCDC"));
    }
}
