package io.bactrian.internal.audit;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.Values;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.Notification;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import io.bactrian.spi.StateStore.Search;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;

/** A pipeline's exception records, as operators read and close them. Each call has a session of its own. */
public final class Exceptions {
    /** The most records that are closed between two of the pipeline's writes. */
    private static final int PAGE = 5000;

    /** A row that the target refuses may be taken once an older one is there, such as its parent. */
    private static final int PASSES = 3;

    private final Pipeline pipeline;

    /** Keeps other operators from closing a record between its being read and its row being written. */
    private final ReentrantLock closing = new ReentrantLock(true);

    private final AtomicReference<Progress> progress = new AtomicReference<>();

    /** A record, and the columns in which its two rows differ. */
    public record Detail(ExceptionRecord record, List<String> differing) {}

    /** How far the closing of many records has come. */
    public record Progress(String action, long done, long refused, long total) {}

    public Exceptions(Pipeline pipeline) {
        this.pipeline = pipeline;
    }

    public Pipeline pipeline() {
        return pipeline;
    }

    /** See {@link StateStore#search}. */
    public List<ExceptionRecord> page(Search search, long before, int limit, boolean whole) {
        return read(store -> store.search(search, before, limit, whole), List.of());
    }

    public long count(Search search, long before) {
        return read(store -> store.count(search, before), 0L);
    }

    private <T> T read(Function<StateStore, T> query, T absent) {
        try (Session session = pipeline.target().open()) {
            StateStore store = session.state(pipeline.name());
            return store.installed() ? query.apply(store) : absent;
        }
    }

    /** One record; a {@link NoSuchElementException} if there is none. */
    public Detail detail(long id) {
        try (Session session = pipeline.target().open()) {
            ExceptionRecord record = require(session, id);
            return new Detail(record, new RecordedRows(pipeline, session, record).differing());
        }
    }

    /**
     * Closes a record, in one transaction with the row that this changes.
     *
     * @throws ForbiddenException if the record does not allow it, the row has changed since, or the target refuses
     */
    public void close(long id, Action action) {
        try (Session session = pipeline.target().open()) {
            Settled outcome = inTurn(() -> {
                ExceptionRecord record = require(session, id);
                Settled settled = new Settled();
                settle(session, List.of(record), action, settled);
                if (settled.done > 0) {
                    pipeline.say(
                            Notification.Level.INFO,
                            record.entity(),
                            "Exception on " + record.entity() + " closed",
                            "The record " + id + " of key " + Values.show(record.key()) + " is " + action.resolution
                                    + "."
                                    + (settled.done > 1
                                            ? " So are the " + (settled.done - 1)
                                                    + " other change(s) that were recorded for that key."
                                            : "")
                                    + (settled.oldKeysStay
                                            ? " The change gave the row a new key, and the row with the old key is still there."
                                            : ""));
                }
                return settled;
            });
            if (outcome.done == 0) {
                throw new ForbiddenException("Cannot " + action.word() + " the record "
                        + outcome.refusals.stream()
                                .findFirst()
                                .map(Exceptions::describe)
                                .orElse(id + ": it has just been closed."));
            }
        }
    }

    private static String describe(Settled.Refusal refusal) {
        return refusal.id() + " of " + refusal.entity() + " " + refusal.keyText() + ": " + refusal.reason();
    }

    /**
     * Closes the records that a search selects below an id, a page at a time, and raises one notification for them all.
     * Those that are made meanwhile stay open.
     *
     * @throws ForbiddenException if another such call is under way, or this one is cut short
     */
    public Settled closeAll(Search search, long before, Action action) {
        if (!progress.compareAndSet(null, new Progress(action.word(), 0, 0, 0))) {
            throw new ForbiddenException(
                    "Records of " + pipeline.name() + " are being settled already. Try again when that has ended.");
        }
        Settled outcome = new Settled();
        try (Session session = pipeline.target().open()) {
            StateStore store = session.state(pipeline.name());
            List<ExceptionRecord> newest = store.installed() ? store.search(search, before, 1, false) : List.of();
            long below = newest.isEmpty() ? 0 : newest.get(0).id() + 1;
            long total = newest.isEmpty() ? 0 : store.count(search, below);
            for (int pass = 1; pass <= PASSES && total > 0; pass++) {
                outcome.forgetRefusals();
                long doneBefore = outcome.done;
                pass(session, search, below, action, outcome, total);
                // Among chosen ids, a second pass would take those that the first has closed for refused.
                if (!outcome.refusedByTarget
                        || outcome.done == doneBefore
                        || !search.ids().isEmpty()) {
                    break;
                }
            }
            announce(search, action, outcome, "");
            return outcome;
        } catch (ForbiddenException | OutageException | RefusalException | ConfigurationException e) {
            if (outcome.done == 0) {
                throw e;
            }
            announce(search, action, outcome, " It was cut short: " + e.getMessage());
            throw new ForbiddenException(outcome.done + " record(s) are " + action.resolution
                    + ", and the rest stay open. Call again to go on. " + e.getMessage());
        } finally {
            progress.set(null);
        }
    }

    /** Of the call to {@link #closeAll} that is under way. */
    public Optional<Progress> progress() {
        return Optional.ofNullable(progress.get());
    }

    private void pass(Session session, Search search, long before, Action action, Settled outcome, long total) {
        StateStore store = session.state(pipeline.name());
        for (long below = before; below > 0; ) {
            progress.set(new Progress(action.word(), outcome.done, outcome.refused, total));
            long start = below;
            below = inTurn(() -> {
                List<ExceptionRecord> page = store.search(search, start, PAGE, action != Action.DISMISS);
                settle(session, page, action, outcome);
                return page.isEmpty() ? 0 : page.get(page.size() - 1).id();
            });
        }
    }

    private void settle(Session session, List<ExceptionRecord> records, Action action, Settled outcome) {
        session.rollback();
        Map<String, List<ExceptionRecord>> byEntity = new LinkedHashMap<>();
        for (ExceptionRecord record : records) {
            action.obstacle(record)
                    .ifPresentOrElse(
                            obstacle -> outcome.refuse(record, obstacle),
                            () -> byEntity.computeIfAbsent(record.entity(), unused -> new ArrayList<>())
                                    .add(record));
        }
        byEntity.forEach((entity, own) -> pipeline.intervene(entity, "", shape -> {
            outcome.add(new Settlement(pipeline, session, shape, action).run(own));
            return "";
        }));
    }

    private void announce(Search search, Action action, Settled outcome, String remark) {
        if (outcome.done > 0) {
            pipeline.say(
                    outcome.refused > 0 || !remark.isEmpty() ? Notification.Level.WARNING : Notification.Level.INFO,
                    search.entity(),
                    "Exceptions" + (search.entity() == null ? "" : " on " + search.entity()) + " closed",
                    String.format(Locale.ROOT, "%,d record(s) are %s.", outcome.done, action.resolution)
                            + (outcome.refused == 0
                                    ? ""
                                    : String.format(
                                            Locale.ROOT,
                                            " %,d were refused, such as %s",
                                            outcome.refused,
                                            describe(outcome.refusals.get(0))))
                            + (outcome.oldKeysStay
                                    ? " Where a change gave a row a new key, the row with the old key is still there."
                                    : "")
                            + remark);
        }
    }

    private <T> T inTurn(Supplier<T> work) {
        closing.lock();
        try {
            return work.get();
        } finally {
            closing.unlock();
        }
    }

    private ExceptionRecord require(Session session, long id) {
        return find(session.state(pipeline.name()), id)
                .orElseThrow(() -> new NoSuchElementException(
                        "The pipeline " + pipeline.name() + " has no exception record " + id + "."));
    }

    static Optional<ExceptionRecord> find(StateStore store, long id) {
        return store.installed()
                ? store.search(new Search(null, Set.of(), Map.of(), Set.of(id)), id + 1, 1, true).stream()
                        .findFirst()
                : Optional.empty();
    }
}
