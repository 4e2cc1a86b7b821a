package io.bactrian.sources.internal.mongodb;

import static java.util.Objects.requireNonNull;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.client.MongoClient;
import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.internal.source.Feed;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.capture.Log;
import io.bactrian.sources.internal.capture.SecondReader;
import io.bactrian.sources.internal.capture.Snapshot;
import io.bactrian.sources.internal.capture.SourceDatabase;
import io.bactrian.sources.internal.capture.SourceTable;
import io.bactrian.spi.OutageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonTimestamp;
import org.jspecify.annotations.Nullable;

/** A replica set or a sharded cluster. Bactrian creates nothing there: the oplog is kept whoever reads it. */
final class MongoDeployment implements SourceDatabase {
    private static final int WIRE_VERSION_6 = 17;
    private static final int WIRE_VERSION_8 = 25;

    /** ChangeStreamFatalError, for a token whose event is not in the oplog, and ChangeStreamHistoryLost. */
    private static final Set<Integer> HISTORY_LOST = Set.of(280, 286);

    /** How long the shards of a transaction are given to commit, once it has been decided. */
    private static final int COMMIT_SECONDS = 2;

    private static final String ELECTION = "source.election";

    private static final Duration NUDGES = Duration.ofMillis(500);

    private final MongoConnector connector;
    private final MongoClient client;
    private final Selection selection;
    private final BsonDocument hello;
    private List<MongoNamespace> ignored = List.of();
    private @Nullable Feed feed;
    private @Nullable MongoLog log;
    private @Nullable OplogPosition trailed;

    MongoDeployment(MongoConnector connector, MongoClient client) {
        this.connector = connector;
        this.client = client;
        this.selection = connector.selection;
        this.hello = connector.call("connect", this::hello);
    }

    private BsonDocument hello() {
        return client.getDatabase("admin").runCommand(new BsonDocument("hello", new BsonInt32(1)), BsonDocument.class);
    }

    /** The primary's time, which no position that was read from any member is ahead of. */
    BsonTimestamp present() {
        return connector.call("read the cluster time", this::hello).getTimestamp("operationTime");
    }

    private int wireVersion() {
        return hello.getNumber("maxWireVersion").intValue();
    }

    private boolean sharded() {
        return new BsonString("isdbgrid").equals(hello.get("msg"));
    }

    @Override
    public List<Finding> findings() {
        String place = connector.place();
        if (!hello.containsKey("setName") && !sharded()) {
            return List.of(
                    Finding.error(place + " is not a replica set, so it has no oplog to read changes from. Start it"
                            + " with --replSet, and run rs.initiate(); one member is enough."));
        } else if (wireVersion() < WIRE_VERSION_6) {
            return List.of(Finding.error(place + " is older than 6.0. Bactrian needs that version or a later one."));
        }
        List<Finding> findings = new ArrayList<>();
        try (MongoLog probe = open(new OplogPosition(present(), null), null)) {
            probe.probe();
        } catch (ConfigurationException e) {
            findings.add(Finding.error(String.valueOf(e.getMessage())));
        }
        findings.add(Finding.info(place + " does not keep its oplog for the pipeline, which fails if it is stopped for"
                + " longer than the oplog reaches back. To be safe, set minRetentionHours with replSetResizeOplog."));
        if (sharded()) {
            findings.add(
                    Finding.warning(
                            place + " is sharded. A transaction across shards reaches the target in parts, and"
                                    + " documents of two shards with the same _id are one row. Keep _id unique across the shards."));
        }
        return findings;
    }

    @Override
    public List<SourceTable> tables() {
        List<SourceTable> tables = new ArrayList<>();
        List<MongoNamespace> others = new ArrayList<>();
        for (String database : databases()) {
            for (BsonDocument collection : connector.call(
                    "list the collections of " + database,
                    () -> client.getDatabase(database)
                            .listCollections(BsonDocument.class)
                            .into(new ArrayList<>()))) {
                MongoNamespace name = new MongoNamespace(
                        database, collection.getString("name").getValue());
                if (!collection.getString("type").getValue().equals("view")) {
                    selection
                            .find(name)
                            .ifPresentOrElse(
                                    captured -> tables.add(assess(captured.shape(), collection)),
                                    () -> others.add(name));
                }
            }
        }
        ignored = others;
        tables.sort(Comparator.comparing(SourceTable::entity));
        return tables;
    }

    private List<String> databases() {
        return connector
                .call("list the databases", () -> client.listDatabaseNames().into(new ArrayList<>()))
                .stream()
                .filter(selection::selects)
                .toList();
    }

    private SourceTable assess(Shape shape, BsonDocument collection) {
        String refusal = null;
        if (collection.getString("type").getValue().equals("timeseries")) {
            refusal = " is a time series collection, whose changes MongoDB does not stream.";
        } else if (collection
                        .getDocument("options")
                        .getBoolean("capped", BsonBoolean.FALSE)
                        .getValue()
                && wireVersion() < WIRE_VERSION_8) {
            refusal = " is capped, and MongoDB before 8.0 has no snapshot of such a collection.";
        }
        return new SourceTable(
                shape,
                true,
                refusal == null ? null : shape.entity() + refusal + " Leave it out with collectionExcludeList.",
                false,
                List.of());
    }

    @Override
    public boolean logsDrops() {
        return true;
    }

    @Override
    public List<String> traces() {
        return List.of();
    }

    @Override
    public void removeTraces() {}

    @Override
    public void checkUnused() {}

    /** Notices a replica set that was set up again, which {@link #gapAt} can only do if the user may read the oplog. */
    @Override
    public void publish(List<SourceTable> tables) {
        Feed pipeline = requireNonNull(feed);
        Election.of(connector.call("ask for the primary", this::hello)).ifPresent(now -> {
            Map<String, String> changed = new HashMap<>();
            for (SourceTable table : tables) {
                String stored = pipeline.fact(table.entity(), ELECTION);
                if (stored != null && !now.mayFollow(Election.parse(stored))) {
                    pipeline.reload(
                            table.entity(), "The replica set has been set up again, so its oplog may lack changes.");
                }
                if (!now.toString().equals(stored)) {
                    changed.put(table.entity(), now.toString());
                }
            }
            pipeline.storeFacts(ELECTION, changed);
        });
    }

    @Override
    public Snapshot begin() {
        return snapshot();
    }

    @Override
    public Snapshot snapshot() {
        BsonTimestamp time = present();
        // To a reader beside the pipeline, such a transaction is one more change in flight.
        return feed != null && sharded()
                ? snapshot(
                        time,
                        new Overlay(new BsonTimestamp(time.getTime() + COMMIT_SECONDS, time.getInc()), feed.toCopy()))
                : new MongoSnapshot(connector, client, time, new Overlay(time, List.of()));
    }

    /** A snapshot that is read at one time, and has the position at which its overlay ends. */
    Snapshot snapshot(BsonTimestamp time, Overlay overlay) {
        try (MongoLog reader = open(new OplogPosition(time, null), null)) {
            long nudged = System.nanoTime() - NUDGES.toNanos();
            while (!reader.hasPassed(overlay.until)) {
                if (feed != null && !feed.isOpen()) {
                    throw new OutageException("The snapshot was interrupted.", null);
                } else if (System.nanoTime() - nudged >= NUDGES.toNanos()) {
                    nudged = System.nanoTime();
                    nudge();
                }
                reader.poll(overlay);
            }
        }
        return new MongoSnapshot(connector, client, time, overlay);
    }

    @Override
    public void serve(Feed pipeline) {
        feed = pipeline;
    }

    @Override
    public Optional<String> gapAt(String text) {
        if (log != null && log.isOpen()) {
            return Optional.empty(); // the server ends a stream that the oplog overtakes
        }
        OplogPosition position = OplogPosition.parse(text);
        Optional<String> gap =
                Optional.of("The oplog of " + connector.place() + " no longer holds the pipeline's position "
                        + OplogPosition.text(position.time()) + " (" + position.instant()
                        + "). The pipeline was behind for longer than the oplog"
                        + " reaches back, or the replica set was restored or replaced.");
        // A change stream itself accepts any position in the oplog of a new replica set.
        if (oldestEntry()
                .filter(oldest -> oldest.compareTo(position.time()) > 0)
                .isPresent()) {
            return gap;
        }
        try (MongoLog probe = open(position, null)) {
            probe.probe();
            return Optional.empty();
        } catch (RuntimeException e) {
            if (e.getCause() instanceof MongoException cause && HISTORY_LOST.contains(cause.getCode())) {
                return gap;
            }
            throw e;
        }
    }

    private Optional<BsonTimestamp> oldestEntry() {
        return sharded()
                ? Optional.empty()
                : ifPermitted(
                                "read the oplog",
                                () -> client.getDatabase("local")
                                        .getCollection("oplog.rs", BsonDocument.class)
                                        .find()
                                        .projection(new BsonDocument("ts", new BsonInt32(1)))
                                        .first())
                        .map(entry -> entry.getTimestamp("ts"));
    }

    /** For what helps but is not needed, and which the user or a hosted service may not allow. */
    private Optional<BsonDocument> ifPermitted(String action, Supplier<@Nullable BsonDocument> work) {
        try {
            return Optional.ofNullable(work.get());
        } catch (MongoCommandException refused) {
            return Optional.empty();
        } catch (MongoException e) {
            throw connector.failure(action, e);
        }
    }

    @Override
    public Log log(String position, Feed pipeline) {
        log = open(OplogPosition.parse(position), pipeline);
        return log;
    }

    private MongoLog open(OplogPosition position, @Nullable Feed pipeline) {
        // The options match a database's name in any letter case, but a change stream does not.
        Optional<String> database = selection
                .database()
                .map(name -> databases().stream().findFirst().orElse(name));
        return new MongoLog(
                connector, client, new ChangeStream(connector, client, database, ignored, position), pipeline);
    }

    /** An entry that changes nothing. Where the user may not write one, the primary does so every ten seconds. */
    @Override
    public void nudge() {
        ifPermitted(
                "write a note to the oplog",
                () -> client.getDatabase("admin")
                        .runCommand(
                                BsonDocument.parse("{appendOplogNote: 1, data: {by: 'bactrian'}}"),
                                BsonDocument.class));
    }

    @Override
    public boolean retainsAfter(String position) {
        return false;
    }

    @Override
    public long estimateRows(Shape table) {
        return connector.call(
                "count " + table.entity(),
                () -> client.getDatabase(table.schema())
                        .getCollection(table.table())
                        .estimatedDocumentCount());
    }

    @Override
    public Optional<SecondReader> trail() {
        return Optional.of(this::trail);
    }

    private void trail(String position, Consumer<Change> changes) {
        OplogPosition from = trailed != null ? trailed : OplogPosition.parse(position);
        BsonTimestamp present = present();
        trailed = from;
        try (MongoLog reader = open(from, null)) {
            Log.Listener listener = new Log.Listener() {
                @Override
                public void change(Change change) {
                    changes.accept(change);
                }

                @Override
                public void end(String reached) {
                    trailed = OplogPosition.parse(reached);
                }
            };
            do {
                reader.poll(listener);
            } while (!reader.hasRead(present));
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
