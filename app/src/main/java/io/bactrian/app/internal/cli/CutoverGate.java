package io.bactrian.app.internal.cli;

import io.bactrian.Shape;
import io.bactrian.camel.internal.route.PipelineEnds;
import io.bactrian.internal.Values;
import io.bactrian.internal.audit.Difference;
import io.bactrian.internal.audit.SourceReader;
import io.bactrian.internal.audit.Verification;
import io.bactrian.internal.pipeline.StoredState;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.sources.internal.capture.CaptureReader;
import io.bactrian.sources.internal.capture.SecondReader;
import io.bactrian.sources.internal.capture.SourceDatabase;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.PipelineRecord;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What must hold before a cutover: every entity runs, the source is no longer written, and the target has all its rows.
 * It reads the pipeline's state in the target and the source's log, so the pipeline may run on any host. Where a condition
 * fails, it throws {@link ForbiddenException}.
 */
final class CutoverGate implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofSeconds(1);

    /** Longer than a lease, after which a standby would have taken over. */
    private static final Duration SILENCE = Duration.ofSeconds(30);

    private static final Duration STALL = Duration.ofMinutes(10);
    private static final int EXAMPLES = 5;

    private final PipelineEnds ends;
    private final Session session;
    private final StateStore store;
    private final List<String> entities;
    private final Consumer<String> progress;
    private @Nullable LogWatch watch;

    /** It stays as it is: a later position would hide the changes that the pipeline has applied meanwhile. */
    private String watchedFrom = "";

    CutoverGate(PipelineEnds ends, Session session, SourceReader source, Consumer<String> progress) {
        this.ends = ends;
        this.session = session;
        this.store = session.state(ends.name());
        this.entities = Stream.concat(source.tables().stream(), source.refused().keySet().stream())
                .map(Shape::entity)
                .toList();
        this.progress = progress;
    }

    /** Returns the pipeline's state, if it has run and none of its entities is stopped or paused. */
    StoredState requireRunning() {
        StoredState state = StoredState.read(ends.name(), store, ends.options());
        session.rollback();
        if (!state.hasRun()) {
            throw refusal("the pipeline has never run on this target. Start it with bactrian run.");
        }
        for (EntityStatus entity : statuses(state)) {
            if (entity.state() == EntityRecord.State.STOPPED || entity.state() == EntityRecord.State.PAUSED) {
                throw refusal(entity.name() + " is " + entity.state() + ". "
                        + Objects.toString(entity.error(), "Resume it."));
            }
        }
        return state;
    }

    private List<EntityStatus> statuses(StoredState state) {
        return entities.stream()
                .map(state.entities()::get)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Waits until every table is copied. */
    void awaitSnapshot() {
        await("Waiting for the snapshot.", this::isCopied);
    }

    private boolean isCopied(StoredState state) {
        return state.entities().keySet().containsAll(entities)
                && statuses(state).stream().allMatch(entity -> entity.copy().done());
    }

    /** Waits until the target has every change of the source, which must make no more. */
    void awaitCaughtUp() {
        LogWatch log = new LogWatch();
        watch = log;
        watchedFrom = requireRunning().position();
        log.changed(watchedFrom);
        pause();
        await("Waiting for the target to catch up.", earlier -> {
            requireQuiet();
            try (LogWatch unapplied = new LogWatch()) {
                // The log is kept before the position is read, so that no change falls between the two.
                StoredState now = requireRunning();
                return unapplied.changed(now.position()).isEmpty()
                        && isCopied(now)
                        && statuses(now).stream().allMatch(entity -> entity.backlog() == 0);
            }
        });
    }

    /** Refuses if the source has changed a captured table since {@link #awaitCaughtUp} began. */
    void requireQuiet() {
        Set<String> changed = Objects.requireNonNull(watch).changed(watchedFrom);
        if (!changed.isEmpty()) {
            throw refusal("the source is still being written, in " + String.join(", ", changed)
                    + ". Stop the application, and run cutover again.");
        }
    }

    private void await(String what, Predicate<StoredState> done) {
        Unchanged beat = new Unchanged();
        Unchanged work = new Unchanged();
        boolean said = false;
        for (StoredState state = requireRunning(); !done.test(state); state = requireRunning()) {
            PipelineRecord lease = store.pipeline().orElseThrow();
            session.rollback();
            if (lease.owner() == null || beat.since(lease.beat()).compareTo(SILENCE) > 0) {
                throw refusal(
                        "the target is behind the source, and the pipeline is not running. Start it with bactrian run.");
            } else if (work.since(state).compareTo(STALL) > 0) {
                throw refusal("the pipeline has made no progress for " + STALL.toMinutes()
                        + " minutes. See bactrian status.");
            } else if (!said) {
                progress.accept(what);
                said = true;
            }
            pause();
        }
    }

    /** Compares all rows. A row that a strategy or an operator has chosen to leave as it is counts as settled. */
    void verify() {
        List<String> examples = new ArrayList<>();
        long[] differing = {0};
        long[] skipped = {0};
        long rows;
        try (SourceReader source = new CaptureReader(ends.source());
                Verification verification = new Verification(ends.name(), session, ends.options(), source);
                ProgressBar bar = new ProgressBar()) {
            rows = verification.run(bar);
            verification.differences(found -> {
                if (found.reason() == Difference.Reason.SKIPPED) {
                    skipped[0]++;
                } else if (differing[0]++ < EXAMPLES) {
                    examples.add(found.entity() + " " + Values.show(found.key()) + " is " + found.kind());
                }
            });
            verification.notes().forEach(progress);
        }
        session.rollback();
        requireQuiet();
        if (differing[0] > 0) {
            throw refusal(differing[0] + " row(s) differ: " + String.join(", ", examples)
                    + ". Run bactrian verify to list them, and add --repair to mend them.");
        }
        progress.accept("Verified " + rows + " row(s). "
                + (skipped[0] == 0
                        ? "No difference."
                        : skipped[0] + " differ on purpose, as bactrian_exceptions records."));
    }

    private ForbiddenException refusal(String causeAndRemedy) {
        return new ForbiddenException(Values.oneLine("Cannot cut " + ends.name() + " over: " + causeAndRemedy));
    }

    private void pause() {
        try {
            Thread.sleep(PAUSE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw refusal("it was interrupted.");
        }
    }

    @Override
    public void close() {
        if (watch != null) {
            watch.close();
        }
    }

    /** A second reader of the pipeline's log. */
    private final class LogWatch implements AutoCloseable {
        private final SourceDatabase database = ends.source().connector().connect();
        private final SecondReader reader;
        private boolean started;

        LogWatch() {
            try {
                reader = database.trail()
                        .orElseThrow(() ->
                                refusal("the pipeline's part of the source's log cannot be read. Run bactrian check."));
            } catch (RuntimeException e) {
                database.close();
                throw e;
            }
        }

        /** The entities that have changed after a position, or since the last call. */
        Set<String> changed(String position) {
            if (!started) {
                database.gapAt(position).ifPresent(gap -> {
                    throw refusal("the source's log does not go on from the pipeline's position. " + gap);
                });
                started = true;
            }
            Set<String> changed = new TreeSet<>();
            reader.read(position, change -> changed.add(change.entity()));
            return changed;
        }

        @Override
        public void close() {
            database.close();
        }
    }

    /** Tells how long a value has been the same. */
    private static final class Unchanged {
        private @Nullable Object last;
        private long changed;

        Duration since(Object value) {
            if (!value.equals(last)) {
                last = value;
                changed = System.nanoTime();
            }
            return Duration.ofNanos(System.nanoTime() - changed);
        }
    }
}
