package io.bactrian.internal.order;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Gathers items of one kind into few groups, such that running the groups in turn is indistinguishable from running
 * the items in turn. Each item goes to the earliest group of its kind that comes after all it depends on.
 *
 * @param <K> what one statement can do: items of equal kinds may share a group
 */
public final class Scheduler<K, T> {
    /** How many groups of a kind may run at once before the repeats of a hot key go into one that is ordered. */
    private static final int ROUNDS = 8;

    /** Neighbours this small are not worth a statement each. */
    private static final int SMALL = 8;

    /** Items of one kind. Unless it is ordered, none of them depends on another. */
    public static final class Group<K, T> {
        private final K kind;
        private final List<T> items = new ArrayList<>();
        private boolean ordered;

        private Group(K kind, boolean ordered) {
            this.kind = kind;
            this.ordered = ordered;
        }

        public K kind() {
            return kind;
        }

        public List<T> items() {
            return items;
        }

        public boolean ordered() {
            return ordered;
        }
    }

    /** All of some items, which must not depend on each other unless their kind keeps its order anyway. */
    public static <K, T> Group<K, T> whole(K kind, List<T> items) {
        Group<K, T> group = new Group<>(kind, false);
        group.items.addAll(items);
        return group;
    }

    /** The last groups that claim and that use a resource. */
    private static final class Mark {
        int claimed = -1;
        int used = -1;
    }

    private final List<Group<K, T>> groups = new ArrayList<>();
    private final Map<K, TreeSet<Integer>> byKind = new HashMap<>();
    private final Map<Object, Mark> marks = new HashMap<>();
    private final List<Mark> claims = new ArrayList<>();
    private final List<Mark> uses = new ArrayList<>();
    private final Footprint footprint = new Footprint() {
        @Override
        public void claim(Object resource) {
            claims.add(marks.computeIfAbsent(resource, unused -> new Mark()));
        }

        @Override
        public void use(Object resource) {
            uses.add(marks.computeIfAbsent(resource, unused -> new Mark()));
        }
    };

    /**
     * Adds the next item.
     *
     * @param keepsOrder whether a group of this kind runs its items in order in any case
     */
    public void add(K kind, boolean keepsOrder, T item, Consumer<Footprint> touches) {
        claims.clear();
        uses.clear();
        touches.accept(footprint);
        int after = -1;
        for (Mark mark : claims) {
            after = Math.max(after, Math.max(mark.claimed, mark.used));
        }
        for (Mark mark : uses) {
            after = Math.max(after, mark.claimed);
        }
        int place = place(kind, keepsOrder, after);
        groups.get(place).items.add(item);
        for (Mark mark : claims) {
            mark.claimed = place;
        }
        for (Mark mark : uses) {
            mark.used = Math.max(mark.used, place);
        }
    }

    private int place(K kind, boolean keepsOrder, int after) {
        TreeSet<Integer> own = byKind.computeIfAbsent(kind, unused -> new TreeSet<>());
        boolean follows = own.contains(after);
        if (follows && (keepsOrder || groups.get(after).ordered)) {
            return after;
        }
        Integer later = own.higher(after);
        if (later != null) {
            return later;
        }
        own.add(groups.size());
        groups.add(new Group<>(kind, follows && own.size() > ROUNDS));
        return groups.size() - 1;
    }

    /** The groups in their order. Call it once, after the last item. */
    public List<Group<K, T>> groups() {
        List<Group<K, T>> merged = new ArrayList<>();
        for (Group<K, T> group : groups) {
            Group<K, T> last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
            if (last != null && last.kind.equals(group.kind) && isSmallOrOrdered(last) && isSmallOrOrdered(group)) {
                last.items.addAll(group.items);
                last.ordered = true;
            } else {
                merged.add(group);
            }
        }
        return merged;
    }

    private static boolean isSmallOrOrdered(Group<?, ?> group) {
        return group.ordered || group.items.size() < SMALL;
    }
}
