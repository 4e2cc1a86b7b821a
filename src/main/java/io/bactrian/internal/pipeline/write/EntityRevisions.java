package io.bactrian.internal.pipeline.write;

import io.bactrian.Shape;
import io.bactrian.internal.options.EntityOptions.SchemaEvolution;
import io.bactrian.internal.pipeline.entity.Board;
import io.bactrian.internal.pipeline.entity.Commands;
import io.bactrian.internal.pipeline.entity.Draft;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.lease.Tenure;
import io.bactrian.internal.source.Copy;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.Revisions;
import io.bactrian.spi.Notification.Level;
import io.bactrian.spi.Table;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers a source's questions about a changed table from the pipeline's state, and schedules the reloads that it asks for. */
final class EntityRevisions implements Revisions {
    private static final long CAUGHT_UP_MILLIS = 10_000;

    private final Tenure tenure;
    private final Board board;
    private final Function<Supplier<Fate>, Fate> inTurn;
    private final Consumer<Consumer<Draft>> editor;

    EntityRevisions(Tenure tenure, Function<Supplier<Fate>, Fate> inTurn, Consumer<Consumer<Draft>> editor) {
        this.tenure = tenure;
        this.board = tenure.context.board();
        this.inTurn = inTurn;
        this.editor = editor;
    }

    @Override
    public @Nullable Shape shape(String entity) {
        Entity found = board.entities.get(entity);
        return found == null ? null : found.shape;
    }

    @Override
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

    @Override
    public void refill(String entity, String reason) {
        Copy copy = board.entity(entity).copy;
        if (copy.done() || !copy.cursor().isEmpty()) {
            editor.accept(draft -> draft.edit(entity).stale = reason);
        }
    }

    @Override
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
