package io.bactrian.sources.internal.relational;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.TableBehaviour;
import io.bactrian.internal.source.UndecodableException;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.capture.Log;
import io.bactrian.sources.internal.capture.SecondReader;
import io.bactrian.sources.internal.capture.Snapshot;
import io.bactrian.sources.internal.capture.SourceDatabase;
import io.bactrian.sources.internal.capture.SourceTable;
import io.bactrian.sources.internal.debezium.JournalHistory;
import io.bactrian.spi.Notification.Level;
import io.bactrian.spi.OutageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A source that Debezium's connector reads. Debezium's snapshot cannot be resumed, and may overlap the log. So it is
 * {@linkplain SnapshotStage staged} and brought to one position first, and is then copied as any other source's is.
 */
final class RelationalDatabase implements SourceDatabase {
    private static final long STAGE_MEMORY = 32 << 20;
    private static final Duration CATALOG_AGE = Duration.ofSeconds(15);
    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Duration READERS_PATIENCE = Duration.ofMinutes(10);

    private final RelationalSource source;
    private final VendorServer server;
    private @Nullable Feed feed;
    private @Nullable TableDefinitions definitions;
    private long describedAt;
    private @Nullable String trailed;

    RelationalDatabase(RelationalSource source, VendorServer server) {
        this.source = source;
        this.server = server;
    }

    @Override
    public void serve(Feed pipeline) {
        feed = pipeline;
    }

    @Override
    public List<Finding> findings() {
        return server.findings();
    }

    private TableDefinitions definitions() {
        return definitions != null && System.nanoTime() - describedAt < CATALOG_AGE.toNanos()
                ? definitions
                : describe();
    }

    private TableDefinitions describe() {
        TableDefinitions fresh = new TableDefinitions(source.options());
        server.describe(fresh);
        definitions = fresh;
        describedAt = System.nanoTime();
        return fresh;
    }

    @Override
    public List<SourceTable> tables() {
        return definitions().all().stream()
                .map(table -> table.assess(server.hasChangeTables(), !server.wasInterrupted(table.entity())))
                .toList();
    }

    @Override
    public boolean fills(Shape table, String column) {
        return definitions()
                .find(table.entity())
                .filter(found -> found.fills(column))
                .isPresent();
    }

    @Override
    public List<String> traces() {
        return server.traces();
    }

    @Override
    public void removeTraces() {
        server.removeTraces();
    }

    @Override
    public void checkUnused() {}

    /** Which tables are logged is for the source's administrator to say. The entities are declared by now. */
    @Override
    public void publish(List<SourceTable> tables) {
        Marker.follow(definitions().all(), requireNonNull(feed));
    }

    @Override
    public Map<String, TableBehaviour> behaviours() {
        return definitions().all().stream()
                .collect(Collectors.toMap(TableDefinition::entity, TableDefinition::behaviour));
    }

    @Override
    public Snapshot begin() {
        return take(true, requireNonNull(feed).toCopy());
    }

    @Override
    public Snapshot snapshot() {
        return take(false, feed == null ? null : feed.toCopy());
    }

    @Override
    public Snapshot snapshotOf(Collection<String> entities, int readers) {
        return take(false, entities);
    }

    @Override
    public Snapshot snapshotToVerify(String entity) {
        return snapshotOf(List.of(entity), 1);
    }

    /** {@code due} is null for all tables. */
    private Snapshot take(boolean first, @Nullable Collection<String> due) {
        List<Shape> wanted = describe().all().stream()
                .filter(table -> table.isUsable() && (due == null || due.contains(table.entity())))
                .map(TableDefinition::shape)
                .toList();
        if (feed != null) {
            feed.enter(Phase.SNAPSHOT);
        }
        await(() -> Optional.of("").filter(any -> server.hasLog()));
        SnapshotStage stage = new SnapshotStage(wanted, STAGE_MEMORY);
        try {
            List<byte[]> history = Collections.synchronizedList(new ArrayList<>());
            if (!server.hasChangeTables()) {
                return new StagedSnapshot(server, stage, fill(stage, wanted, history::add), history, first);
            }
            String position = wanted.isEmpty()
                    ? await(server.present())
                    : readOn(fill(stage, wanted, entry -> {}), stage::add, new EntityAlerts(stage::fail, stage::fail));
            return new StagedSnapshot(server, stage, position, history, first);
        } catch (RuntimeException | Error e) {
            stage.close();
            throw e;
        }
    }

    /** Runs Debezium's snapshot, and returns the position from which the log has all that it may not have seen. */
    private String fill(SnapshotStage stage, List<Shape> wanted, Consumer<byte[]> journal) {
        Map<String, String> properties = properties();
        properties.put("snapshot.mode", wanted.isEmpty() ? "no_data" : "initial_only");
        properties.remove("snapshot.include.collection.list");
        if (!wanted.isEmpty()) {
            // Debezium matches a name that begins with the database's, and splits the list at commas.
            properties.put(
                    "snapshot.include.collection.list",
                    wanted.stream()
                            .map(shape ->
                                    "(.*\\.)?" + Pattern.quote(shape.entity()).replace(",", "\\E\\x2c\\Q"))
                            .collect(Collectors.joining(",")));
        }
        RowDecoder decoder = decoder();
        Transaction transaction = new Transaction("snapshot", "", 0, true);
        String position = null;
        try (RelationalSource.Records records = source.start(properties, null, List.of(), journal)) {
            while (true) {
                attend();
                for (SourceRecord record : records.poll()) {
                    Message message = Message.of(record);
                    if (message.kind() == Message.Kind.CHANGE) {
                        try {
                            decoder.decode(message, transaction).ifPresent(stage::add);
                        } catch (UndecodableException e) {
                            stage.fail(message.entity(), String.valueOf(e.getMessage()));
                        }
                    } else if (message.kind() != Message.Kind.OTHER) {
                        position = server.position(position, message.offset());
                    }
                    // The only heartbeat of a snapshot follows its last row.
                    if (message.kind() == Message.Kind.HEARTBEAT) {
                        return requireNonNull(position);
                    }
                }
            }
        }
    }

    /** Reads the log from a position until it covers all that has been committed by now, and returns where that is. */
    private String readOn(String position, Consumer<Change> changes, EntityAlerts alerts) {
        String goal = await(server.present());
        if (server.compare(position, goal) >= 0) {
            return position;
        }
        var reader = new Log.Listener() {
            @Nullable
            String reached;

            @Override
            public void change(Change change) {
                if (reached == null) {
                    changes.accept(change);
                }
            }

            @Override
            public void end(String end) {
                reached = reached == null && server.compare(end, goal) >= 0 ? end : reached;
            }
        };
        try (Log log = open(position, List.of(), entry -> {}, alerts, statement -> {})) {
            while (reader.reached == null) {
                attend();
                log.poll(reader);
            }
            return reader.reached;
        }
    }

    private String await(Supplier<Optional<String>> answer) {
        long since = System.nanoTime();
        boolean said = false;
        for (Optional<String> found = answer.get(); ; found = answer.get()) {
            if (found.isPresent()) {
                return found.get();
            }
            String reason = "The capture program of " + source.place()
                    + " has not caught up with its log. Check that it is running.";
            if (feed == null && System.nanoTime() - since > READERS_PATIENCE.toNanos()) {
                throw new OutageException(reason, null);
            } else if (feed != null && !said && System.nanoTime() - since > PATIENCE.toNanos()) {
                said = true;
                feed.say(Level.WARNING, null, "The snapshot waits for the source", reason);
            }
            attend();
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    /** Lets the pipeline do its other work during a long read, and stop. */
    private void attend() {
        if (Thread.currentThread().isInterrupted() || (feed != null && !feed.isOpen())) {
            throw new OutageException("The snapshot was interrupted.", null);
        } else if (feed != null) {
            feed.idle();
        }
    }

    /** Two tasks of one name would wait for each other's metrics. */
    private Map<String, String> properties() {
        Map<String, String> properties = source.properties();
        definitions();
        server.configure(properties);
        if (feed == null) {
            properties.merge("topic.prefix", "_reader", String::concat);
        }
        return properties;
    }

    private RowDecoder decoder() {
        return new RowDecoder(source.origin(), definitions(), this::describe);
    }

    @Override
    public Optional<String> gapAt(String position) {
        return server.gapAt(position);
    }

    @Override
    public Log log(String position, Feed pipeline) {
        Consumer<Message> statements = statement -> server.follow(statement, this::describe, pipeline);
        EntityAlerts alerts = new EntityAlerts(pipeline::undecodable, pipeline::doubt);
        return server.hasChangeTables()
                ? open(position, List.of(), entry -> {}, alerts, statement -> {})
                : open(
                        position,
                        JournalHistory.entries(pipeline),
                        JournalHistory.journal(pipeline),
                        alerts,
                        statements);
    }

    /** Without a history, the task reads the tables' columns as they are now, and locks nothing for that. */
    private Log open(
            String position,
            List<byte[]> history,
            Consumer<byte[]> journal,
            EntityAlerts alerts,
            Consumer<Message> statements) {
        Map<String, String> properties = properties();
        properties.remove("snapshot.include.collection.list");
        if (history.isEmpty()) {
            properties.putAll(Map.of(
                    "snapshot.mode", "recovery",
                    "snapshot.isolation.mode", "read_committed",
                    "snapshot.locking.mode", "none",
                    "snapshot.delay.ms", "0",
                    "schema.history.internal.store.only.captured.tables.ddl", "true"));
        }
        RowDecoder decoder = decoder();

        return new RelationalLog(
                source.start(properties, server.offset(position), history, journal),
                position,
                server,
                decoder,
                alerts,
                statements);
    }

    /** These logs show progress by themselves. */
    @Override
    public void nudge() {}

    @Override
    public boolean retainsAfter(String position) {
        return false;
    }

    @Override
    public Optional<SecondReader> trail() {
        return Optional.of((position, changes) ->
                trailed = readOn(trailed != null ? trailed : position, changes, EntityAlerts.NONE));
    }

    @Override
    public void close() {
        server.close();
    }
}
