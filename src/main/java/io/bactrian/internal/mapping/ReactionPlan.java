package io.bactrian.internal.mapping;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.internal.mapping.ReplicatedTables.Reach;
import io.bactrian.internal.source.TableBehaviour.CascadeLog;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.ForeignKey.Action;
import io.bactrian.spi.Reactions.Trigger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one table's triggers and foreign keys from doing what the source did not. Where the target allows it, rows are
 * written suspended: with foreign keys and triggers off, and checked afterwards. An ordinary write is used where a trigger
 * or a cascade has to run, or nothing can be switched off. Immutable.
 */
public final class ReactionPlan {
    /** What it means that an ordinary write cascades through one foreign key. */
    public enum Cascade {
        /** It changes no replicated row, or stands in for a cascade that the source ran and did not log. */
        WANTED,
        /** The source's own cascade follows in the log, as changes of the children. */
        ECHOED,
        /** It would change rows that the source has left alone. */
        WRONG
    }

    private record Event(ForeignKey key, boolean deleting) {}

    private final TriggerPolicy triggers;
    private final CascadeLog log;
    private final List<KeyEnd> referrers;
    private final boolean mustSuspend;
    private final boolean maySuspend;
    private final boolean silencesAll;
    private final @Nullable UnfitException unmet;
    private final Map<Event, Reach> reaches = new HashMap<>();
    private final Set<ForeignKey> toOwnTables = new HashSet<>();
    private final Set<ForeignKey> atSource = new HashSet<>();

    /**
     * Plans for a table.
     *
     * @param strict whether triggers that cannot be silenced refuse every write
     * @param filled the columns that the entity's changes set
     */
    ReactionPlan(
            TriggerPolicy triggers,
            boolean strict,
            CascadeLog log,
            Constraints constraints,
            Columns filled,
            ReplicatedTables replicated) {
        this.triggers = triggers;
        this.log = log;
        this.referrers = constraints.referrers();
        this.unmet = strict ? triggers.unmet().orElse(null) : null;
        List<KeyEnd> ends = Stream.concat(constraints.references().stream(), referrers.stream())
                .toList();
        ends.stream().map(KeyEnd::key).filter(replicated::isAtSource).forEach(atSource::add);
        for (KeyEnd end : referrers) {
            if (!replicated.isReplicated(end.key().child())) {
                toOwnTables.add(end.key());
            }
            reaches.put(new Event(end.key(), true), replicated.reach(end.key(), true));
            reaches.put(new Event(end.key(), false), replicated.reach(end.key(), false));
        }
        // Only the target can check an exclusion constraint, or a reference that its own default supplies.
        boolean checkable =
                constraints.references().stream().allMatch(end -> end.columns().within(filled))
                        && constraints.uniques().stream()
                                .allMatch(unique -> unique.index().plain()
                                        || !unique.index().deferrable());
        List<Trigger> listed = triggers.triggers();
        this.silencesAll = listed != null && listed.stream().noneMatch(Trigger::runsWhenSuspended);
        this.mustSuspend = triggers.allowsSuspended() && !triggers.allowsOrdinary();
        this.maySuspend = triggers.allowsSuspended()
                && checkable
                && log != CascadeLog.UNKNOWN
                && ends.stream()
                        .anyMatch(end -> replicated.isReplicated(end.key().child())
                                && replicated.isReplicated(end.key().parent()));
    }

    public TriggerPolicy triggers() {
        return triggers;
    }

    /** Whether no trigger at all runs for a suspended write. */
    public boolean silencesAll() {
        return silencesAll;
    }

    /** Why no row may be written, if none may. */
    public @Nullable UnfitException unmet() {
        return unmet;
    }

    /** Whether a change is written suspended. The images are those of {@link Binding#before} and {@link Binding#after}. */
    public boolean suspends(Change change, @Nullable Image before, @Nullable Image after) {
        if (mustSuspend || !maySuspend) {
            return mustSuspend;
        }
        for (KeyEnd end : referrers) {
            if (end.isWithdrawn(before, after)
                    && end.action(after == null) != Action.REFUSE
                    && (toOwnTables.contains(end.key()) || standsIn(end, change, after == null))) {
                return false;
            }
        }
        return true;
    }

    /** Whether the source may have cascaded too, and left the children out of its log. */
    private boolean standsIn(KeyEnd end, Change change, boolean deleting) {
        return log == CascadeLog.NOWHERE && sourceCascaded(change) && objection(end, deleting) == null;
    }

    private static boolean sourceCascaded(Change change) {
        return !change.foreignKeysOff() && change.operation() != Operation.TRUNCATE;
    }

    /** For an ordinary write that withdraws a value of this end. */
    public Cascade cascade(KeyEnd end, Change change, boolean deleting) {
        if (log == CascadeLog.UNKNOWN || !reach(end, deleting).reachesReplicated()) {
            return Cascade.WANTED;
        } else if (!sourceCascaded(change) || objection(end, deleting) != null) {
            return Cascade.WRONG;
        } else if (log == CascadeLog.NOWHERE || change.transaction().snapshot() || toOwnTables.contains(end.key())) {
            // A row that a reload removes went from the source unseen, and so did its cascade.
            return Cascade.WANTED;
        }
        return log == CascadeLog.BEFORE_DELETE && deleting ? Cascade.WRONG : Cascade.ECHOED;
    }

    /** Why a cascade is wrong whatever the source's change, if it is. */
    public @Nullable String objection(KeyEnd end, boolean deleting) {
        return reach(end, deleting).objection();
    }

    private Reach reach(KeyEnd end, boolean deleting) {
        return Objects.requireNonNull(reaches.get(new Event(end.key(), deleting)));
    }

    /** Whether the log may hold the children's changes after their parent's. */
    public boolean mayEcho() {
        return log != CascadeLog.NOWHERE;
    }

    /** Whether the source has this foreign key too and did not check it, so that its orphans are the target's as well. */
    public boolean waives(ForeignKey key, Change change) {
        return change.foreignKeysOff() && atSource.contains(key);
    }

    /** What would let the table be written suspended, as the end of a message; empty if nothing is known. */
    public String hint() {
        return triggers.obstacle() == null
                ? ""
                : ". With the foreign keys off this could be avoided, but " + triggers.obstacle();
    }
}
