package io.bactrian.internal.source;

import io.bactrian.Change;
import io.bactrian.Shape;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Feed} that a source needs when a table's definition changes. */
public interface Revisions {
    /** What becomes of a source's column on the target. */
    enum Fate {
        STORED,
        /** The target's table lacks it so far, or there is no table. */
        AWAITED,
        /** The target's table lacks it, and {@code schemaEvolution} is IGNORE. */
        LEFT_OUT
    }

    /** An entity's table as it was declared last; null if it is no entity. */
    @Nullable
    Shape shape(String entity);

    /** By the target's table as it is now. */
    Fate fate(String entity, String column);

    /**
     * Asks for a reload, because an entity's rows have changed without the log. It waits until the entity runs and has
     * caught up, so that its strategies hold for the changes until then. A snapshot that has yet to begin is new enough.
     */
    void refill(String entity, String reason);

    /**
     * Hands over the {@linkplain Alteration#at stand-in} of an alteration, which takes effect with the next commit. Every
     * earlier transaction must be committed, and the earlier changes of its own added.
     */
    void alter(Change standIn);

    /** Hides an entity until the source has a table of its name. */
    void retire(String entity);

    /** Whether an entity's table has gone on under another name, or the route no longer selects it. */
    boolean isRetired(String entity);

    /** Starts each {@link #refill} that is due. Call it now and then while the log is followed. */
    void reloadStale();
}
