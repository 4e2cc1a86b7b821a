package io.bactrian.sources.internal.capture;

import static java.util.Objects.requireNonNull;

import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.internal.audit.EntityVerification;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.Source;
import io.bactrian.internal.source.TableBehaviour;
import io.bactrian.internal.source.Verifier;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.spi.Notification.Level;
import io.bactrian.spi.OutageException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A database as a pipeline's source: its snapshots and its log, joined without a gap or an overlap.
 *
 * <p>What has been copied is always as the source was at the pipeline's position. To copy more, after a crash, for a new
 * table or for a reload, it takes a new snapshot, follows the log up to that snapshot for the rows that are copied
 * already, and only then copies on. So no row comes twice, and none stays that the source has deleted in between.
 */
public final class Capture implements Source {
    /** The position while the source's log is being claimed: what a crash leaves at the source then is ours. */
    private static final String BEGINNING = "beginning";

    private static final String NO_TABLE =
            "The source has no table that the include and exclude options select. One that appears later is captured.";

    private static final Logger LOG = LoggerFactory.getLogger(Capture.class);

    private final SourceConnector connector;
    private final DebeziumOptions options;
    private final RouteSteps steps;
    private final Set<String> said = new HashSet<>();
    private final Set<String> vanished = new HashSet<>();
    private final ColumnOptions columnOptions;
    private Set<String> present = Set.of();
    private boolean reloadAll;

    public Capture(SourceConnector connector, RouteSteps route) {
        this.connector = connector;
        this.options = connector.options();
        this.reloadAll = options.snapshotMode() == DebeziumOptions.SnapshotMode.ALWAYS;
        this.steps = new Masks(options, route);
        this.columnOptions = new ColumnOptions(options);
    }

    public SourceConnector connector() {
        return connector;
    }

    /** What a change goes through on its way to the target: the endpoint's masks and filters, and the route's steps. */
    public RouteSteps steps() {
        return steps;
    }

    @Override
    public List<Shape> inspect() {
        try (SourceDatabase database = connector.connect()) {
            database.check();
            List<SourceTable> tables = database.tables();
            if (database.traces().isEmpty()) {
                tables.stream().filter(SourceTable::denied).findFirst().ifPresent(table -> {
                    throw new ConfigurationException(String.valueOf(table.refusal()));
                });
            }
            return tables.stream().map(SourceTable::shape).toList();
        }
    }

    /**
     * What the snapshot locks and promises, and all that is wrong or risky at the source: its settings, the user's
     * privileges, and each table's limits. It writes nothing. A source that is out of reach is a finding too.
     */
    public List<Finding> findings() {
        List<Finding> findings = new ArrayList<>(connector.terms());
        try (SourceDatabase database = connector.connect()) {
            findings.addAll(database.findings());
            List<SourceTable> tables = database.tables();
            for (SourceTable table : tables) {
                Optional.ofNullable(table.refusal())
                        .ifPresent(
                                refusal -> findings.add(Finding.error(refusal).about(table.entity())));
                table.notes().forEach(note -> findings.add(Finding.warning(note).about(table.entity())));
            }
            if (tables.isEmpty()) {
                findings.add(Finding.warning(NO_TABLE));
            }
        } catch (ConfigurationException | OutageException e) {
            findings.add(Finding.error(String.valueOf(e.getMessage())));
        }
        return findings;
    }

    /** Why the pipeline could not go on from its stored position, or not begin if that is empty. It writes nothing. */
    public Optional<Finding> obstacleAt(String position) {
        try (SourceDatabase database = connector.connect()) {
            if (position.isEmpty()) {
                return unused(database);
            } else if (position.equals(BEGINNING)) {
                return Optional.empty();
            }
            return database.gapAt(position)
                    .map(gap -> options.snapshotMode() == DebeziumOptions.SnapshotMode.WHEN_NEEDED
                            ? Finding.warning(
                                    gap + " A start takes a new snapshot, and staleRows decides on deleted rows.")
                            : Finding.error(gap + " Remove the pipeline (bactrian remove), and start it anew."));
        } catch (ConfigurationException | OutageException alreadyAmongTheFindings) {
            return Optional.empty();
        }
    }

    /** Where the log is read from at the first start, with no snapshot. Each kind of source has its own form for it. */
    private Optional<String> startPosition() {
        return options.given("start.position");
    }

    private Optional<Finding> unused(SourceDatabase database) {
        try {
            startPosition().ifPresentOrElse(database::checkStart, database::checkUnused);
            return Optional.empty();
        } catch (ConfigurationException e) {
            return Optional.of(Finding.error(String.valueOf(e.getMessage())));
        }
    }

    @Override
    public boolean hasOrphan(Shape child, Shape parent, List<String> value) {
        try (SourceDatabase database = connector.connect()) {
            return database.hasOrphan(child, parent, value);
        }
    }

    @Override
    public List<String> traces() {
        try (SourceDatabase database = connector.connect()) {
            return database.traces();
        }
    }

    @Override
    public void removeTraces() {
        try (SourceDatabase database = connector.connect()) {
            database.removeTraces();
        }
    }

    @Override
    public Optional<Verifier> verifier() {
        return Optional.of((pipeline, target, targetOptions, entity, pause) -> {
            try (CaptureReader reader = new CaptureReader(this, true)) {
                return EntityVerification.run(pipeline, target, targetOptions, reader, entity, pause);
            }
        });
    }

    @Override
    public void run(Feed feed) {
        try (SourceDatabase database = connector.connect()) {
            announce(database);
            database.serve(feed);
            while (feed.isOpen()) {
                if (feed.position().isEmpty()) {
                    startPosition().ifPresentOrElse(start -> startAt(start, feed, database), database::checkUnused);
                }
                if (feed.position().isEmpty() || feed.position().equals(BEGINNING)) {
                    begin(feed, database);
                } else {
                    database.gapAt(feed.position())
                            .ifPresentOrElse(gap -> startOver(feed, database, gap), () -> goOn(feed, database));
                }
            }
        }
    }

    /** The settings are looked at after each outage too: a restart of the source may have changed them. */
    private void announce(SourceDatabase database) {
        for (Finding finding : Stream.concat(connector.terms().stream(), database.findings().stream())
                .toList()) {
            if (finding.isError()) {
                throw new ConfigurationException(finding.text());
            } else if (said.add(finding.text())) {
                if (finding.level() == Level.INFO) {
                    LOG.info("{}", finding.text());
                } else {
                    LOG.warn("{}", finding.text());
                }
            }
        }
    }

    /** The target has the rows as they were at that position, so only a table that the log does not carry is copied. */
    private void startAt(String start, Feed feed, SourceDatabase database) {
        reloadAll = false;
        database.checkStart(start);
        feed.declare(
                database.tables().stream()
                        .filter(SourceTable::logged)
                        .map(SourceTable::shape)
                        .toList(),
                false);
        sync(feed, database, true);
        feed.commit(database.startAt(start, feed), Map.of());
    }

    private void begin(Feed feed, SourceDatabase database) {
        reloadAll = false;
        feed.commit(BEGINNING, Map.of());
        Set<String> captured = sync(feed, database, true);
        try (Snapshot snapshot = database.begin(feed.threads())) {
            snapshot.remember(feed);
            feed.commit(snapshot.position(), Map.of());
            new Copier(feed, steps, options, snapshot, database, toCopy(feed, captured)).copy();
        }
    }

    private void startOver(Feed feed, SourceDatabase database, String gap) {
        // A process that has lost the lease sees its successor's progress as a gap. A commit tells it so.
        feed.commit(feed.position(), Map.of());
        if (options.snapshotMode() != DebeziumOptions.SnapshotMode.WHEN_NEEDED) {
            throw new ConfigurationException(gap
                    + " Changes may have been lost, so the pipeline does not go on. Remove it (bactrian remove), and start it"
                    + " anew with a snapshot.");
        }
        reload(feed, database, gap);
        database.removeTraces();
        feed.commit(BEGINNING, Map.of());
    }

    private void reload(Feed feed, SourceDatabase database, String reason) {
        database.tables().stream()
                .filter(table -> feed.copy(table.entity()) != null)
                .forEach(table -> feed.reload(table.entity(), reason));
    }

    private void goOn(Feed feed, SourceDatabase database) {
        if (reloadAll) {
            reload(feed, database, "snapshotMode is always.");
            reloadAll = false;
        }
        Set<String> captured = sync(feed, database, false);
        Streamer streamer = new Streamer(feed, steps, database);
        if (toCopy(feed, captured).isEmpty()) {
            streamer.follow(
                    () -> {
                        database.gapAt(feed.position()).ifPresent(gap -> {
                            throw new OutageException(gap, null);
                        });
                        feed.revisions().reloadStale();
                        return sync(feed, database, false);
                    },
                    captured);
            return;
        }
        feed.enter(Phase.SNAPSHOT);
        List<String> entities = toCopy(feed, captured);
        try (Snapshot snapshot = database.snapshotOf(entities, feed.threads())) {
            snapshot.remember(feed);
            if (streamer.catchUp(snapshot)) {
                // One that was renamed on the way is copied under its new name, in the next round.
                List<String> left = entities.stream()
                        .filter(entity -> !feed.revisions().isRetired(entity))
                        .toList();
                new Copier(feed, steps, options, snapshot, database, left).copy();
            }
        }
    }

    private static void storeBehaviours(Feed feed, SourceDatabase database) {
        Map<String, String> encoded = new HashMap<>();
        database.behaviours().forEach((entity, behaviour) -> {
            if (feed.copy(entity) != null) {
                encoded.put(entity, behaviour.encode());
            }
        });
        feed.storeFacts(TableBehaviour.FACT, encoded);
    }

    /** Follows the changes to the endpoint's table lists, column lists and masks, and notes which tables are gone. */
    private void followRoute(Feed feed, SourceDatabase database, List<SourceTable> usable, Set<String> selected) {
        columnOptions.follow(feed, usable.stream().map(SourceTable::shape).toList());
        for (Shape shape : feed.entities()) {
            String entity = shape.entity();
            if (selected.contains(entity)) {
                feed.select(entity, true);
                feed.gone(entity, false);
            } else if (ColumnOptions.isTable(feed, entity)
                    || requireNonNull(feed.copy(entity)).rows() > 0) {
                if (connector.selects(shape)) {
                    feed.gone(entity, !database.logsDrops());
                } else {
                    feed.select(entity, false);
                }
            }
        }
    }

    private static List<String> toCopy(Feed feed, Set<String> captured) {
        return feed.toCopy().stream().filter(captured::contains).toList();
    }

    /**
     * Makes the entities and the log match the source's tables, and returns those that are captured. The state learns
     * first that a table needs a snapshot, and the log carries it second, so that a crash in between loses nothing.
     */
    private Set<String> sync(Feed feed, SourceDatabase database, boolean first) {
        List<SourceTable> tables = database.tables();
        List<SourceTable> usable =
                tables.stream().filter(table -> table.refusal() == null).toList();
        for (SourceTable table : usable) {
            Shape old = feed.revisions().shape(table.entity());
            if (old != null && !old.equals(table.shape())) {
                Alterations.follow(feed, old, table.shape(), column -> database.fills(table.shape(), column));
            }
            if (!first && (vanished.remove(table.entity()) || !table.logged()) && feed.copy(table.entity()) != null) {
                feed.reload(
                        table.entity(),
                        "The source's log did not carry it for a while, or the table was created anew.");
            }
        }
        tables.stream()
                .collect(Collectors.partitioningBy(
                        table -> !first || options.snapshots(table.shape()),
                        Collectors.mapping(SourceTable::shape, Collectors.toList())))
                .forEach((copy, shapes) -> feed.declare(shapes, copy));
        storeBehaviours(feed, database);
        for (SourceTable table : tables) {
            if (table.refusal() != null) {
                feed.refuse(table.entity(), table.refusal());
            }
            table.notes().stream()
                    .filter(said::add)
                    .forEach(note -> feed.say(Level.WARNING, table.entity(), "Limit on " + table.entity(), note));
        }
        Set<String> names = tables.stream().map(SourceTable::entity).collect(Collectors.toSet());
        followRoute(feed, database, usable, names);
        present.stream()
                .filter(entity -> !database.logsDrops() && !names.contains(entity))
                .filter(entity -> !feed.revisions().isRetired(entity) && vanished.add(entity))
                .forEach(
                        entity -> feed.say(
                                Level.WARNING,
                                entity,
                                "Table gone for " + entity,
                                "It was dropped or renamed at the source. The target's table stays as it is. Under a new name it is another entity."));
        present = names;
        if (tables.isEmpty() && said.add("")) {
            feed.say(Level.WARNING, null, "No table is captured", NO_TABLE);
        }
        database.publish(usable);
        return usable.stream().map(SourceTable::entity).collect(Collectors.toSet());
    }
}
