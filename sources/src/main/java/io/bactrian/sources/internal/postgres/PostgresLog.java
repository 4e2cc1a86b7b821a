package io.bactrian.sources.internal.postgres;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.source.Feed;
import io.bactrian.sources.internal.capture.Log;
import io.bactrian.sources.internal.debezium.DebeziumTask;
import io.bactrian.spi.OutageException;
import io.debezium.config.Configuration;
import io.debezium.connector.postgresql.connection.ReplicationStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** PostgreSQL's log, as Debezium's connector streams it. */
final class PostgresLog implements Log {
    private static final Duration PATIENCE = Duration.ofMillis(25);

    /** The task is polled only to confirm positions and to tell of its failure. That takes a poll interval. */
    private static final Duration IDLE_VISITS = Duration.ofMillis(200);

    private static final Duration BUSY_VISITS = Duration.ofSeconds(2);

    private final Feed feed;
    private final Renames renames;
    private final LogQueue mailbox;
    private final int batchSize;
    private final DebeziumTask task;
    private volatile boolean streaming;
    private long lastVisit = System.nanoTime();

    PostgresLog(PostgresConnector connector, PostgresCatalog catalog, String position, Feed feed) {
        this.feed = feed;
        this.renames = new Renames(catalog);
        Configuration config = connector.options().config();
        this.mailbox = new LogQueue(config.getInteger("max.queue.size"), config.getLong("max.queue.size.in.bytes"));
        this.batchSize = config.getInteger("max.batch.size");
        Map<String, String> properties = connector.options().taskProperties(connector.slot);
        properties.putAll(Map.of(
                "plugin.name",
                "pgoutput",
                "slot.name",
                connector.slot,
                "publication.name",
                connector.publication,
                "publication.autocreate.mode",
                "disabled",
                "slot.max.retries",
                "0",
                "lsn.flush.mode",
                "connector",
                "message.prefix.exclude.list",
                ".*",
                "driver.options",
                connector.sessionOptions()));
        properties.keySet().removeAll(List.of("database.options", "message.prefix.include.list"));
        properties.put(
                "status.update.interval.ms",
                connector.options().given("status.update.interval.ms").orElse("2000"));
        // The connector describes its tables to itself in vain, and complains if it has none. So it gets one.
        properties.keySet().removeIf(name -> name.matches("(table|schema)\\.(in|ex)clude\\.list"));
        properties.put(
                "table.include.list",
                catalog.tables().stream()
                        .map(table -> table.shape().entity().replaceAll("\\W", "."))
                        .findFirst()
                        .orElse("none"));
        properties.put("include.unknown.datatypes", "true");
        properties.put("event.converting.failure.handling.mode", "skip");
        TextTask reader = new TextTask(connector.options(), catalog, renames, tables -> {
            PostgresEvents events = new PostgresEvents(connector.options(), catalog, tables, mailbox);
            return stream -> drain(stream, events);
        });
        this.task = new DebeziumTask(reader, connector.place(), properties, offset(position));
    }

    /**
     * With no {@code lsn_proc}, Debezium leaves it to the server where to go on. With one, it searches for that number
     * among the rows, and takes a row of a transaction that was open at the time for it: the rows before are lost.
     */
    private static Map<String, Object> offset(String position) {
        long lsn = PostgresDatabase.lsn(position);
        return Map.of("lsn", lsn, "lsn_commit", lsn);
    }

    /** Runs on Debezium's thread. */
    private boolean drain(ReplicationStream stream, PostgresEvents events) throws SQLException, InterruptedException {
        streaming = true;
        boolean any = false;
        try {
            while (!mailbox.parcelIsFull() && events.readFrom(stream)) {
                any = true;
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
            }
        } catch (ConfigurationException e) {
            mailbox.fail(e); // through the task it would count as an outage
            throw e;
        }
        mailbox.post();
        return any;
    }

    @Override
    public boolean poll(Listener listener) {
        try {
            boolean busy = mailbox.deliver(listener, batchSize, PATIENCE);
            renames.reloadReturned(feed);
            if (System.nanoTime() - lastVisit > (busy ? BUSY_VISITS : IDLE_VISITS).toNanos()) {
                task.poll();
                lastVisit = System.nanoTime();
            }
            return streaming;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutageException("Reading the log was interrupted", e);
        }
    }

    @Override
    public void acknowledge(String position) {
        task.confirm(() -> offset(position));
    }

    @Override
    public void close() {
        mailbox.close();
        task.close();
    }
}
