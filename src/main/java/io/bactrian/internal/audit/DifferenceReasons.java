package io.bactrian.internal.audit;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.internal.apply.RowComparison;
import io.bactrian.internal.audit.Difference.Reason;
import io.bactrian.internal.log.Backlog;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.pipeline.StoredState;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.ExceptionRecord.Resolution;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What explains a difference, row by row. The source's log is kept first, the pipeline's position is read second and its
 * backlog third. So any change is either in the target before the comparison begins, or in that backlog, or in that log.
 */
final class DifferenceReasons implements AutoCloseable {
    private static final int PAGE = 1000;
    private static final Set<Resolution> DELIBERATE =
            EnumSet.of(Resolution.SKIPPED, Resolution.DISCARDED, Resolution.UNDONE, Resolution.DISMISSED);

    /** A newer record of the row says that it was written after all. */
    private static final long SETTLED = 1L << Reason.values().length;

    private final Session session;
    private final StateStore store;
    private final Bindings bindings;
    private final Scopes scopes;
    private final SourceReader source;
    private final boolean logged;
    private final StoredState state;
    private final DigestTable marks = new DigestTable();

    DifferenceReasons(
            String pipeline,
            Session session,
            TargetOptions options,
            Bindings bindings,
            Scopes scopes,
            SourceReader source) {
        this.session = session;
        this.store = session.state(pipeline);
        this.bindings = bindings;
        this.scopes = scopes;
        this.source = source;
        this.logged = source.keepLog();
        this.state = StoredState.read(pipeline, store, options);
        if (state.hasRun()) {
            new Backlog(store)
                    .read(
                            state.entities().keySet(),
                            0,
                            () -> false,
                            (piece, bytes) -> mark(piece.changes(), Reason.BACKLOG));
        }
        session.rollback();
    }

    /** Why changes that are under way cannot be told from other differences, if so. */
    Optional<String> blindness() {
        if (!state.hasRun()) {
            return Optional.of("The pipeline has never run on this target");
        }
        return logged ? Optional.empty() : Optional.of("The pipeline's part of the source's log cannot be read");
    }

    /** Learns what the source has changed up to now. */
    void followLog() {
        if (blindness().isEmpty()) {
            source.trail(state.position(), changes -> mark(changes, Reason.IN_FLIGHT));
        }
    }

    void readRecords() {
        if (state.hasRun()) {
            source.tables()
                    .forEach(shape -> bindings.find(state.written().getOrDefault(shape.entity(), shape))
                            .ifPresent(this::readRecords));
        }
        session.rollback();
    }

    private void readRecords(Binding binding) {
        StateStore.Search search = new StateStore.Search(binding.shape().entity(), Set.of(), Map.of(), Set.of());
        List<ExceptionRecord> page = store.search(search, Long.MAX_VALUE, PAGE, true);
        while (!page.isEmpty()) {
            page.stream()
                    .filter(record ->
                            record.resolution() != Resolution.STOPPED && record.resolution() != Resolution.RESUMED)
                    .forEach(record -> mark(binding, record));
            page = store.search(search, page.get(page.size() - 1).id(), PAGE, true);
        }
    }

    private void mark(Binding binding, ExceptionRecord record) {
        Scope scope = scopes.of(binding);
        Image row = Images.recorded(binding.table(), binding.key().isEmpty() ? record.incomingRow() : record.key());
        boolean truncate = record.kind() == ExceptionRecord.Kind.ERROR
                && record.incomingRow() == null
                && !row.knows(scope.identity());
        long deliberate = DELIBERATE.contains(record.resolution()) ? bit(Reason.SKIPPED) : 0;
        marks.merge(
                truncate ? scope.whole() : scope.digest(row),
                deliberate,
                (old, news) -> (old & SETTLED) != 0 ? old : old | news | SETTLED);
    }

    private void mark(List<Change> changes, Reason reason) {
        for (Change change : changes) {
            bindings.find(change.shape())
                    .ifPresent(binding -> digests(binding, change)
                            .forEach(digest -> marks.merge(digest, bit(reason), (old, news) -> old | news)));
        }
    }

    /** Those of the rows that a change touches. An expression that fails on it does not bear on which they are. */
    private Stream<Digest> digests(Binding binding, Change change) {
        Scope scope = scopes.of(binding);
        if (change.operation() == Operation.TRUNCATE) {
            return Stream.of(scope.whole());
        }
        Image before = change.before() == null ? null : binding.image(change.before());
        Image after = change.after() == null ? null : binding.image(change.after());
        return Stream.of(before, before != null && after != null ? before.merge(after) : after)
                .filter(Objects::nonNull)
                .map(scope::digest);
    }

    /** The reason for the difference that this change would mend. */
    Reason of(Change mend) {
        EntityStatus entity = state.entities().get(mend.entity());
        boolean copying = state.hasRun() && (entity == null || !entity.copy().done());
        long found = copying && mend.operation() != Operation.DELETE ? bit(Reason.IN_FLIGHT) : 0;
        Binding binding = bindings.find(mend.shape()).orElse(null);
        if (binding == null) {
            found |= entity != null && entity.backlog() > 0 ? bit(Reason.BACKLOG) : 0;
        } else {
            Scope scope = scopes.of(binding);
            long whole = marks.get(scope.whole());
            found |= marks.get(scope.digest(binding.image(mend.after() != null ? mend.after() : mend.before())));
            found |= losesByVersion(binding, mend) ? bit(Reason.SKIPPED) : 0;
            // A truncate that was skipped leaves rows behind, and explains nothing else.
            found |= mend.operation() == Operation.DELETE ? whole : whole & ~bit(Reason.SKIPPED);
        }
        return Reason.values()[Long.numberOfTrailingZeros(found | bit(Reason.UNEXPLAINED))];
    }

    /** The target's row is the newer by {@code versionColumn}. A tie is no reason: the rows may just have drifted apart. */
    private boolean losesByVersion(Binding binding, Change mend) {
        if (binding.version() < 0 || mend.operation() != Operation.UPDATE) {
            return false;
        }
        Image incoming = binding.image(mend.after());
        Image held = binding.image(mend.before());
        return !Images.differing(session, binding.table(), new int[] {binding.version()}, incoming, held)
                        .isEmpty()
                && new RowComparison(session).loses(binding, incoming, held);
    }

    private static long bit(Reason reason) {
        return 1L << reason.ordinal();
    }

    @Override
    public void close() {
        marks.close();
    }
}
