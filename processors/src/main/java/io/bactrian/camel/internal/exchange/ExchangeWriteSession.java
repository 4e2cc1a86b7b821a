package io.bactrian.camel.internal.exchange;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.camel.internal.exchange.rows.Batches;
import io.bactrian.camel.internal.exchange.rows.ExchangeSession;
import io.bactrian.camel.internal.exchange.rows.PassingSession;
import io.bactrian.spi.LoaderException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The session of one exchange, as the core sees it. Collects the duplicates that are sent to {@code upsertUri} after the commit. */
final class ExchangeWriteSession extends PassingSession<Change> {
    private final ExchangeSession visit;
    private final @Nullable TableCache descriptions;
    private final boolean leavesOverwrites;
    private final Map<String, Optional<Table>> described = new HashMap<>();
    private @Nullable RefusalException refusal;
    private boolean wrote;

    ExchangeWriteSession(ExchangeSession visit, @Nullable TableCache descriptions, boolean leavesOverwrites) {
        super(visit.session());
        this.visit = visit;
        this.descriptions = descriptions;
        this.leavesOverwrites = leavesOverwrites;
    }

    @Override
    public Optional<Table> describe(String name) {
        TableCache shared = descriptions;
        return shared == null
                ? rows.describe(name)
                : described.computeIfAbsent(name, unused -> shared.get(name, rows::describe));
    }

    /** Describes the tables that were used anew, and tells whether one has changed. */
    boolean refresh() {
        Map<String, Optional<Table>> stale = new HashMap<>(described);
        described.clear();
        for (String name : stale.keySet()) {
            Optional.ofNullable(descriptions).ifPresent(shared -> shared.forget(name));
            describe(name);
        }
        return !stale.equals(described);
    }

    @Override
    public boolean write(RowBatch batch) {
        if (!leavesOverwrites || batch.operation() != Operation.UPDATE) {
            return watched(() -> rows.write(batch));
        }
        List<@Nullable Change> origins = batch.origins();
        boolean found = true;
        for (int i = 0; i < origins.size(); i++) {
            Change origin = origins.get(i);
            if (origin != null && origin.operation() == Operation.INSERT) {
                note(origin);
            } else {
                RowBatch one = Batches.part(batch, i, i + 1);
                found &= watched(() -> rows.write(one));
            }
        }
        return found;
    }

    @Override
    public boolean load(RowBatch batch) {
        if (visit.joined()) {
            throw new LoaderException("a loader may commit, and the transaction is the route's", null);
        }
        return leavesOverwrites ? write(batch) : watched(() -> rows.load(batch));
    }

    private boolean watched(BooleanSupplier write) {
        wrote = true;
        try {
            return write.getAsBoolean();
        } catch (RefusalException e) {
            refusal = e;
            throw e;
        }
    }

    /** The last that a write met. */
    Optional<RefusalException> refusal() {
        return Optional.ofNullable(refusal);
    }

    /** Whether the route's transaction holds rows that a rollback of this session leaves there. */
    boolean leavesRows() {
        return wrote && !canUndo();
    }

    private boolean canUndo() {
        return visit.canUndo().getAsBoolean();
    }

    @Override
    public boolean savepoints() {
        return canUndo() && super.savepoints();
    }

    @Override
    public boolean transactional() {
        return canUndo() && super.transactional();
    }
}
