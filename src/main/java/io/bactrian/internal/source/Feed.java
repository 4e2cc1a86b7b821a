package io.bactrian.internal.source;

import io.bactrian.Change;
import io.bactrian.Shape;
import io.bactrian.spi.Notification;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.Table;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A pipeline as its source sees it. One thread calls it, and any method may throw {@link OutageException}. */
public interface Feed {
    /** False once the source should return. */
    boolean isOpen();

    /** The position that was committed last; empty if there is none. */
    String position();

    /**
     * Makes a table an entity, if it is none yet.
     *
     * @param copy whether the rows that it holds have to be copied
     */
    void declare(Collection<Shape> shapes, boolean copy);

    /** How far the snapshot of an entity has come; null if it is no entity. */
    @Nullable
    SnapshotProgress copy(String entity);

    /** The entities whose snapshot is not complete or whose stale rows are to be found, parents before their children. */
    List<String> toCopy();

    /**
     * Mends an entity that may differ, because changes of it may not have reached the log. It is copied again, and
     * {@code staleRows} decides on the rows that the source lacks. Until then, no change of it can stop it. This is
     * committed at once, so call it before committing a position past the cause.
     */
    void reload(String entity, String reason);

    /**
     * Says that an entity cannot be proved equal, where a reload would not help or is out of proportion. It carries the
     * reason as its warning until a verify that starts later finds it equal. This is committed at once.
     */
    void doubt(String entity, String reason);

    /**
     * Stops an entity because a change of it cannot be decoded, and lets the others go on. The source leaves that change
     * out, and so a resume reloads the entity. This is committed at once, and a repeated call does nothing.
     */
    void undecodable(String entity, String reason);

    /** A named fact about an entity, as it was committed last; null if there is no such fact or entity. */
    @Nullable
    String fact(String entity, String name);

    /** Stores a fact about an entity at once, unless it is stored already. Null removes it. */
    void storeFact(String entity, String name, @Nullable String value);

    /** As {@link #storeFact} for several entities, in one commit. */
    void storeFacts(String name, Map<String, String> byEntity);

    /** As {@link #storeFact}, but it takes effect with the next {@link #commit}, like an added change. */
    void addFact(String entity, String name, @Nullable String value);

    /** What is needed when a table's definition changes. */
    Revisions revisions();

    /** What is needed to bring a reload to its end. */
    Reloads reloads();

    /** Says whether the route's include and exclude options still select an entity. One that comes back is reloaded. */
    void select(String entity, boolean selected);

    /** Says whether the source lacks an entity's table now. The entity carries a warning for as long as it does. */
    void gone(String entity, boolean gone);

    /** Stops an entity whose changes the source cannot deliver. */
    void refuse(String entity, String reason);

    /** Says that changes from the log are on their way through the route, the oldest committed at this time. */
    void receive(long committedAt);

    /** Hands over changes, in source order. They take effect with the next {@link #commit}. */
    void add(List<Change> changes);

    /** Says that the changes added so far bring an entity's snapshot this far. It takes effect with them. */
    void addProgress(String entity, SnapshotProgress copy);

    /** How many batches of a snapshot can be written at once. */
    int threads();

    /** Forgets what was added since the last commit. */
    void discard();

    /**
     * Writes what was added, which ends with a whole transaction, together with the position after it.
     *
     * @param copies the entities whose snapshot these changes move on
     */
    void commit(String position, Map<String, SnapshotProgress> copies);

    /** The positions of a {@linkplain Source#partitioned partitioned} source by name, as this process last saw them. */
    Map<String, String> positions();

    /**
     * Writes what was added together with some partitions' new positions, unless another process has moved one of
     * them. Either way, what was added is gone and {@link #positions} is up to date.
     *
     * @param from the positions that the changes follow; empty for a partition that has none yet
     * @return whether it was written
     */
    boolean advance(Map<String, String> from, Map<String, String> to);

    /** The entities' shapes. */
    Collection<Shape> entities();

    /** The table that an entity is written to, if it exists. */
    Optional<Table> table(Shape entity);

    /** Lets the pipeline do its other work. Call it whenever there is nothing to deliver. */
    void idle();

    /** Reports {@link Phase#SNAPSHOT} or {@link Phase#STREAMING}. */
    void enter(Phase phase);

    /** Raises a notification. */
    void say(Notification.Level level, @Nullable String entity, String title, String message);

    /** The entries of a journal that the source keeps with the state, such as its schema history. */
    List<byte[]> journal(String name);

    /** Adds to a journal, durably. Unlike the other methods, any thread may call it. */
    void appendJournal(String name, byte[] entry);
}
