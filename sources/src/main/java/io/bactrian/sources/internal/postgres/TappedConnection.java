package io.bactrian.sources.internal.postgres;

import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import io.debezium.connector.postgresql.connection.ReplicationStream;
import io.debezium.connector.postgresql.connection.WalPositionLocator;
import io.debezium.connector.postgresql.spi.SlotCreationResult;
import io.debezium.jdbc.JdbcConnection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.ExecutorService;

/** Debezium's replication connection, whose decoded messages go to a tap and not on to the connector's dispatcher. */
record TappedConnection(ReplicationConnection connection, Tap tap) implements ReplicationConnection {
    /** Reads in the connector's place. */
    interface Tap {
        /** Reads messages that have come, and returns whether there were any. */
        boolean drain(ReplicationStream stream) throws SQLException, InterruptedException;
    }

    @Override
    public ReplicationStream startStreaming(WalPositionLocator locator) throws SQLException, InterruptedException {
        return new TappedStream(atUtc().startStreaming(locator), tap);
    }

    @Override
    public ReplicationStream startStreaming(Lsn offset, WalPositionLocator locator)
            throws SQLException, InterruptedException {
        return new TappedStream(atUtc().startStreaming(offset, locator), tap);
    }

    @Override
    public Optional<SlotCreationResult> createReplicationSlot() throws SQLException {
        return connection.createReplicationSlot();
    }

    @Override
    public void initConnection() throws SQLException, InterruptedException {
        connection.initConnection();
    }

    @Override
    public boolean isConnected() throws SQLException {
        return connection.isConnected();
    }

    @Override
    public void reconnect() throws SQLException {
        connection.reconnect();
    }

    @Override
    public void close() throws SQLException {
        closeDebeziums(connection);
    }

    private ReplicationConnection atUtc() throws SQLException {
        ((JdbcConnection) connection).execute(PostgresConnector.UTC);
        return connection;
    }

    /** Its interfaces declare any exception. */
    private static void closeDebeziums(AutoCloseable resource) throws SQLException {
        try {
            resource.close();
        } catch (Exception e) {
            throw new SQLException(e);
        }
    }

    private record TappedStream(ReplicationStream stream, Tap tap) implements ReplicationStream {
        @Override
        public void read(ReplicationMessageProcessor unused) throws SQLException, InterruptedException {
            tap.drain(stream);
        }

        @Override
        public boolean readPending(ReplicationMessageProcessor unused) throws SQLException, InterruptedException {
            return tap.drain(stream);
        }

        @Override
        public void flushLsn(Lsn lsn) throws SQLException {
            stream.flushLsn(lsn);
        }

        @Override
        public Lsn lastReceivedLsn() {
            return stream.lastReceivedLsn();
        }

        @Override
        public Lsn startLsn() {
            return stream.startLsn();
        }

        @Override
        public void startKeepAlive(ExecutorService service) {
            stream.startKeepAlive(service);
        }

        @Override
        public void stopKeepAlive() {
            stream.stopKeepAlive();
        }

        @Override
        public void close() throws SQLException {
            closeDebeziums(stream);
        }
    }
}
