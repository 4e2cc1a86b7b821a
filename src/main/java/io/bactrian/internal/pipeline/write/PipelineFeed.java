package io.bactrian.internal.pipeline.write;

import io.bactrian.Change;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.Ids;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.mapping.ParentsFirstOrder;
import io.bactrian.internal.pipeline.entity.CommittedState;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.EntityCommands;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.entity.PipelineContext;
import io.bactrian.internal.pipeline.lanes.CopiedBatch;
import io.bactrian.internal.pipeline.lanes.Lanes;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.internal.pipeline.lease.Outbox;
import io.bactrian.internal.pipeline.lease.PartitionPositions;
import io.bactrian.internal.source.Alteration;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.Reloads;
import io.bactrian.internal.source.Revisions;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.internal.transform.TargetDates;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.spi.Notification.Level;
import io.bactrian.spi.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The feed of a process that holds the lease. The source's thread writes through it, and operators' commands take
 * turns with those writes. After any failure of the target it is broken for good: the state has to be read again.
 */
public final class PipelineFeed implements Feed, AutoCloseable {
    private static final int PIECE = 1000;
    private static final long PIECE_BYTES = 1 << 20;
    private final PipelineContext context;
    private final CommittedState committed;
    private final LeasedState leased;
    private final SchemaCheck schemaCheck;
    private final Lanes lanes;
    private final Outbox outbox;
    private final EntityDeclarations declarations;
    private final BacklogLimit backlogLimit;
    private final Consumer<Phase> phases;
    private final TargetTurns turns;
    private final TargetWrites writes;
    private final MappingStage mapping;
    private final RouteChanges routeChanges;
    private final EntityReloads reloads;
    private final AlteredEntities altered;
    private final List<Consumer<PendingState>> addedEdits = new ArrayList<>();
    private final List<CopiedBatch> batches = new ArrayList<>();
    private Spool added;
    private long sequence;
    private @Nullable Transaction transaction;

    /** When the source committed the newest change since the last commit, whether or not the route let it through. */
    private @Nullable Long received;

    private long lastWrite = System.nanoTime();
    /** {@code copies}: whether the source can copy a table again. {@code phases} hears each phase that the source reports. */
    public PipelineFeed(LeasedState leased, Lanes lanes, boolean copies, Consumer<Phase> phases) {
        this.context = leased.context;
        this.committed = context.committed();
        this.leased = leased;
        this.schemaCheck = new SchemaCheck(leased);
        this.lanes = lanes;
        this.outbox = new Outbox(leased);
        this.declarations = new EntityDeclarations(leased);
        this.backlogLimit = new BacklogLimit(context);
        this.phases = phases;
        this.turns = new TargetTurns(leased);
        this.writes = new TargetWrites(leased, schemaCheck, lanes, turns);
        this.mapping = new MappingStage(
                this,
                context,
                new TargetDates((kind, value) ->
                        inTurn(() -> TargetDates.of(leased.session.foresight()).holds(kind, value))),
                copies);
        this.altered = new AlteredEntities(this, leased, mapping, addedEdits::add);
        this.routeChanges = new RouteChanges(leased, mapping, copies);
        this.reloads = new EntityReloads(leased, turns, this::work, this::spool, addedEdits::add);
        this.added = new Spool(context.limits().memory());
        this.sequence = committedSequence();
    }

    private long committedSequence() {
        return leased.lease.shared()
                ? SharedChanges.UNNUMBERED
                : Long.parseLong("0" + leased.checkpoint(LeasedState.SEQUENCE));
    }

    /** Sends the write that an earlier process had begun to send. */
    public void recover() {
        if (outbox.pages() > 0) {
            try (Spool unsent = new Spool(context.limits().memory())) {
                outbox.read(unsent);
                writes.write(unsent, outbox::clear);
            }
        }
    }

    public boolean isBroken() {
        return turns.isBroken();
    }

    private <T> T inTurn(Supplier<T> work) {
        return turns.take(work);
    }

    private void edit(Consumer<PendingState> work) {
        turns.edit(work);
    }

    /** Changes an entity for an operator, who waits only so long for the write under way. */
    public void command(String name, BiConsumer<PendingState, Entity> work) {
        turns.command(pending -> {
            Entity entity = pending.edit(name);
            State before = entity.state;
            work.accept(pending, entity);
            if (entity.state == State.RUNNING && before != State.RUNNING) {
                schemaCheck.forget(entity.shape);
                leased.bindings.refresh(entity.shape);
            }
        });
    }

    /** Who holds the lock that the write under way waits for, if the server tells. Any thread may ask. */
    public Optional<String> blocker() {
        return leased.session.blocker().or(lanes::blocker);
    }

    /** Whether the target is only written to, so that its rows cannot be compared with the source's. */
    public boolean writesOnly() {
        return leased.session.sink().isPresent();
    }

    /** Reloads the entities that the route maps otherwise than it did. */
    public void followRoute() {
        inTurn(routeChanges::follow);
    }

    @Override
    public boolean isOpen() {
        return context.running().getAsBoolean();
    }

    @Override
    public String position() {
        return leased.checkpoint(LeasedState.POSITION);
    }

    @Override
    public void declare(Collection<Shape> shapes, boolean copy) {
        List<Shape> news = shapes.stream().filter(mapping::isNews).toList();
        declareMapped(
                news.stream().map(mapping::shape).toList(),
                copy,
                pending -> news.forEach(shape -> mapping.noteSource(pending.edit(shape.entity()), shape)));
    }

    private void declareMapped(List<Shape> news, boolean copy, Consumer<PendingState> then) {
        if (!news.isEmpty()) {
            Set<String> empty = inTurn(() -> declarations.withEmptyTables(news));
            edit(pending -> {
                news.forEach(shape -> declarations.declare(pending, shape, copy, empty.contains(shape.entity())));
                then.accept(pending);
            });
        }
    }

    @Override
    public @Nullable SnapshotProgress copy(String entity) {
        Entity found = committed.entities.get(altered.committedName(entity));
        return found == null ? null : found.copy;
    }

    @Override
    public Revisions revisions() {
        return new EntityRevisions(leased, this::inTurn, this::edit, this::alter);
    }

    private void alter(Change standIn) {
        altered.take(Alteration.in(standIn)).ifPresent(alteration -> {
            added = altered.renameEarlierChanges(added, alteration);
            spool(List.of(alteration.at(standIn.transaction())));
        });
    }

    @Override
    public Reloads reloads() {
        return reloads;
    }

    @Override
    public void select(String entity, boolean selected) {
        if (committed.entity(entity).deselected == selected) {
            edit(pending -> EntityCommands.select(pending, pending.edit(entity), selected));
        }
    }

    @Override
    public void gone(String entity, boolean gone) {
        if (committed.entity(entity).gone != gone) {
            edit(pending -> pending.edit(entity).gone = gone);
        }
    }

    @Override
    public List<String> toCopy() {
        List<Entity> waiting = committed.entities.values().stream()
                .filter(Entity::needsSnapshot)
                .toList();
        return waiting.isEmpty() ? List.of() : inTurn(() -> declarations.parentsFirst(waiting));
    }

    @Override
    public void reload(String entity, String reason) {
        edit(pending -> EntityCommands.reload(pending, pending.edit(entity), Level.WARNING, reason));
    }

    @Override
    public void doubt(String entity, String reason) {
        edit(pending -> EntityCommands.doubt(pending, pending.edit(entity), reason));
    }

    @Override
    public void undecodable(String entity, String reason) {
        if (!committed.entity(entity).undecodable) {
            edit(pending -> {
                pending.stop(entity, reason);
                pending.edit(entity).undecodable = true;
            });
        }
    }

    @Override
    public @Nullable String fact(String entity, String name) {
        Entity found = committed.entities.get(entity);
        return found == null ? null : found.facts.get(name);
    }

    @Override
    public void storeFact(String entity, String name, @Nullable String value) {
        if (!Objects.equals(value, fact(entity, name))) {
            edit(pending -> pending.edit(entity).fact(name, value));
        }
    }

    @Override
    public void storeFacts(String name, Map<String, String> byEntity) {
        Map<String, String> changed = new HashMap<>(byEntity);
        changed.entrySet().removeIf(fact -> fact.getValue().equals(fact(fact.getKey(), name)));
        if (!changed.isEmpty()) {
            edit(pending ->
                    changed.forEach((entity, value) -> pending.edit(entity).fact(name, value)));
        }
    }

    @Override
    public void addFact(String entity, String name, @Nullable String value) {
        addedEdits.add(pending -> pending.edit(entity).fact(name, value));
    }

    @Override
    public void refuse(String entity, String reason) {
        if (committed.entity(entity).state != State.STOPPED) {
            edit(pending -> pending.stop(entity, reason));
        }
    }

    @Override
    public void receive(long committedAt) {
        committed.awaitWrite(committedAt);
        received = committedAt;
    }

    @Override
    public void add(List<Change> given) {
        List<Change> changes = mapping.map(given);
        spool(
                changes.size() > 1 && changes.get(0).transaction().snapshot()
                        ? inTurn(() -> ParentsFirstOrder.parentsFirst(changes, leased.bindings))
                        : changes);
    }

    private void spool(List<Change> changes) {
        int from = 0;
        long weight = 0;
        for (int to = 1; to <= changes.size(); to++) {
            Transaction own = changes.get(from).transaction();
            weight += Piece.weight(changes.get(to - 1));
            if (to == changes.size()
                    || to - from == PIECE
                    || weight > PIECE_BYTES
                    || !changes.get(to).transaction().equals(own)) {
                if (!own.snapshot()) {
                    receive(own.committedAt());
                }
                sequence += transaction != null && own.isSameAs(transaction) ? 0 : 1;
                transaction = own;
                added.add(new Piece(sequence, own, List.copyOf(changes.subList(from, to))));
                from = to;
                weight = 0;
            }
        }
    }

    @Override
    public void addProgress(String entity, SnapshotProgress copy) {
        batches.add(new CopiedBatch(sequence, entity, copy));
        transaction = null;
    }

    @Override
    public int threads() {
        return Math.max(1, lanes.size());
    }

    @Override
    public void discard() {
        added.close();
        added = new Spool(context.limits().memory());
        addedEdits.clear();
        batches.clear();
        received = null;
        mapping.discard();
        altered.discard();
        sequence = committedSequence();
        transaction = null;
    }

    @Override
    public void commit(String position, Map<String, SnapshotProgress> copies) {
        commit(pending -> {
            pending.checkpoint.put(LeasedState.POSITION, position);
            pending.checkpoint.put(LeasedState.SEQUENCE, Long.toString(sequence));
            addedEdits.forEach(edit -> edit.accept(pending));
            mapping.countInto(pending);
            batches.forEach(batch -> reloads.advance(pending, batch.entity(), batch.progress(), batch.sequence()));
            copies.forEach((name, copy) -> reloads.advance(pending, name, copy, sequence));
        });
    }

    @Override
    public Map<String, String> positions() {
        return PartitionPositions.positions(leased.checkpoint());
    }

    @Override
    public boolean advance(Map<String, String> from, Map<String, String> to) {
        return commit(pending -> {
            PartitionPositions.advance(pending.checkpoint, from, to);
            mapping.countInto(pending);
            if (!leased.lease.shared()) {
                pending.checkpoint.put(LeasedState.SEQUENCE, Long.toString(sequence));
            }
        });
    }

    @Override
    public Collection<Shape> entities() {
        return committed.entities.values().stream()
                .map(MappingStage::sourceShape)
                .toList();
    }

    @Override
    public Optional<Table> table(Shape source) {
        Shape entity = mapping.shape(source);
        return inTurn(() -> {
            if (leased.bindings.table(entity).isEmpty()) {
                leased.bindings.refresh(entity);
            }
            leased.session.rollback();
            return leased.bindings.table(entity);
        });
    }

    private boolean commit(Consumer<PendingState> progress) {
        declareMapped(declarations.news(declarations.impliedBy(added.shapes().keySet())), false, pending -> {});
        backlogLimit.awaitRoom(this::work);
        boolean committed = inTurn(() -> {
            if (added.changes() == 0 || !outbox.isWanted()) {
                return writes.write(added, batches, progress);
            }
            leased.edit(progress.andThen(pending -> outbox.put(pending, added)));
            return writes.write(added, outbox::clear);
        });
        if (received != null) {
            this.committed.lag(System.currentTimeMillis() - received);
            lastWrite = System.nanoTime();
        }
        long written = added.changes();
        discard();
        writes.refresh();
        writes.drain(2 * written);
        return committed;
    }

    @Override
    public void idle() {
        if (!work()
                && added.changes() == 0
                && System.nanoTime() - lastWrite > TimeUnit.SECONDS.toNanos(1)
                && committed.status().phase() == Phase.STREAMING) {
            committed.lag(0);
        }
    }

    /** Does what needs no source. Returns whether there may be more. */
    public boolean work() {
        return writes.work();
    }

    @Override
    public void enter(Phase phase) {
        work();
        phases.accept(phase);
    }

    @Override
    public void say(Level level, @Nullable String entity, String title, String message) {
        context.notifier().raise(level, entity, title, message);
    }

    @Override
    public List<byte[]> journal(String name) {
        return inTurn(() -> {
            List<byte[]> entries = leased.store.journal(name);
            leased.session.rollback();
            return entries;
        });
    }

    @Override
    public void appendJournal(String name, byte[] entry) {
        edit(pending -> leased.store.appendJournal(name, Ids.next(), entry));
    }

    @Override
    public void close() {
        turns.end();
        added.close();
    }
}
