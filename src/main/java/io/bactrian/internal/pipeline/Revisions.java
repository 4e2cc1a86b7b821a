package io.bactrian.internal.pipeline;

import io.bactrian.Shape;
import io.bactrian.internal.options.EntityOptions.SchemaEvolution;
import io.bactrian.spi.Notification.Level;
import io.bactrian.spi.Table;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Feed} that a source needs when a table's definition changes. */
public final class Revisions {
    private static final long CAUGHT_UP_MILLIS = 10_000;

    /** What becomes of a source's column on the target. */
    public enum Fate {
        STORED,
        /** The target's table lacks it so far, or there is no table. */
        AWAITED,
        /** The target's table lacks it, and {@code schemaEvolution} is IGNORE. */
        LEFT_OUT
    }

    private final Tenure tenure;
    private final Board board;
    private final Function<Supplier<Fate>, Fate> inTurn;
    private final Consumer<Consumer<Draft>> editor;

    Revisions(Tenure tenure, Function<Supplier<Fate>, Fate> inTurn, Consumer<Consumer<Draft>> editor) {
        this.tenure = tenure;
        this.board = tenure.context.board();
        this.inTurn = inTurn;
        this.editor = editor;
    }

    /** An entity's table as it was declared last; null if it is no entity. */
    public @Nullable Shape shape(String entity) {
        Entity found = board.entities.get(entity);
        return found == null ? null : found.shape;
    }

    /** By the target's table as it is now. */
    public Fate fate(String entity, String column) {
        Shape shape = board.entity(entity).shape;
        return inTurn.apply(() -> {
            tenure.bindings.refresh(shape);
            tenure.session.rollback();
            Table table = tenure.bindings.table(shape).orElse(null);
            if (table != null && table.indexOf(column) >= 0) {
                return Fate.STORED;
            }
            return table != null && tenure.bindings.options(shape).schemaEvolution() == SchemaEvolution.IGNORE
                    ? Fate.LEFT_OUT
                    : Fate.AWAITED;
        });
    }

    /**
     * Asks for a reload, because an entity's rows have changed without the log. It waits until the entity runs and has
     * caught up, so that its strategies hold for the changes until then. A snapshot that has yet to begin is new enough.
     */
    public void refill(String entity, String reason) {
        Copy copy = board.entity(entity).copy;
        if (copy.done() || !copy.cursor().isEmpty()) {
            editor.accept(draft -> draft.edit(entity).stale = reason);
        }
    }

    /** Starts each {@link #refill} that is due. Call it now and then while the log is followed. */
    public void reloadStale() {
        for (Entity entity : board.entities.values()) {
            String reason = entity.stale;
            if (reason != null
                    && entity.flows()
                    && board.status().phase() == Phase.STREAMING
                    && board.status().lagMillis() < CAUGHT_UP_MILLIS) {
                editor.accept(draft -> Commands.reload(draft, draft.edit(entity.name()), Level.WARNING, reason));
            }
        }
    }
}
