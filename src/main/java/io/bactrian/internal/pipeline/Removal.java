package io.bactrian.internal.pipeline;

import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.internal.pipeline.entity.Limits;
import io.bactrian.internal.pipeline.lease.TwoPhaseBranches;
import io.bactrian.internal.source.Source;
import io.bactrian.spi.PipelineRecord;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import io.bactrian.spi.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** Takes away what a pipeline has made on both sides, and never data. */
public final class Removal {
    private final String name;
    private final Source source;
    private final Target target;
    private final Limits limits;

    public Removal(String name, Source source, Target target, Limits limits) {
        this.name = name;
        this.source = source;
        this.target = target;
        this.limits = limits;
    }

    /**
     * Lists what there is to remove, and with {@code execute} removes it.
     *
     * @throws ForbiddenException if it is to execute while the pipeline runs or has a backlog
     */
    public List<String> run(boolean execute) {
        List<String> found = new ArrayList<>(source.traces());
        try (Session session = target.open()) {
            StateStore store = session.state(name);
            PipelineRecord record = store.installed() ? store.pipeline().orElse(null) : null;
            if (record != null) {
                found.add("state and exception records on \"" + target.name() + "\"");
            }
            if (execute) {
                if (record != null) {
                    refuseIfNeeded(session, store, record);
                    TwoPhaseBranches.settleAll(session, record.checkpoint().getOrDefault(TwoPhaseBranches.DECIDED, ""));
                }
                source.removeTraces();
                if (store.installed()) {
                    store.remove();
                }
            }
        }
        return found;
    }

    private void refuseIfNeeded(Session session, StateStore store, PipelineRecord record) {
        if (record.owner() != null && !store.abandoned(record.epoch()) && beats(session, store, record)) {
            throw new ForbiddenException("The pipeline " + name + " is running. Stop it first.");
        }
        String waiting = store.entities().stream()
                .filter(entity -> entity.backlog() > 0)
                .map(entity -> entity.name() + " (" + entity.backlog() + ")")
                .collect(Collectors.joining(", "));
        if (!waiting.isEmpty()) {
            throw new ForbiddenException("The pipeline " + name + " has a backlog, whose changes exist nowhere else: "
                    + waiting + ". Run it and resume those entities first.");
        }
        session.rollback();
    }

    private boolean beats(Session session, StateStore store, PipelineRecord seen) {
        for (int i = 0; i < 40; i++) {
            session.rollback();
            LockSupport.parkNanos(limits.lease().dividedBy(40).toNanos());
            if (store.pipeline()
                    .filter(now -> now.owner() != null && (now.beat() != seen.beat() || now.epoch() != seen.epoch()))
                    .isPresent()) {
                return true;
            }
        }
        return false;
    }
}
