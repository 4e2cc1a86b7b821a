package io.bactrian.internal.source;

import io.bactrian.Change;
import io.bactrian.Shape;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import java.util.List;

/** The part of a {@link Feed} that deals with stale rows: those that the target has, and a reload's snapshot lacks. */
public interface Reloads {
    /** A fact that only the entities have which are tables of the source, and so can be reloaded. */
    String TABLE_FACT = "source.columns";

    /** Whether an entity's reload has yet to look for stale rows. */
    boolean seeksStaleRows(String entity);

    /** Whether it removes those that it finds. If not, they are kept with a warning. */
    boolean removesStaleRows(String entity);

    /** Notes that the route leaves rows in an entity's table that the source lacks, so that {@code staleRows=AUTO} keeps them. */
    void holdsOtherRows(String entity);

    /** Writes an entity's backlog, if it runs. Returns whether its table now has every change. */
    boolean catchUp(String entity);

    /** The shape in which an entity's rows reach the target. */
    Shape written(String entity);

    TargetOptions options();

    /** A session of the caller's own, to read the target with. */
    Session openTarget();

    /** The pipeline's state in such a session. */
    StateStore state(Session session);

    /** Adds the deletes of stale rows to the feed. They have the target's column names, and are not mapped again. */
    void remove(List<Change> deletes);

    /** Counts stale rows whose deletes were added. It takes effect with the next commit. */
    void removed(String entity, long rows);

    /** Ends an entity's reload with the next commit. */
    void finish(String entity);

    /** As {@link #finish}, and gives the entity a warning. */
    void finishInDoubt(String entity, String reason);
}
