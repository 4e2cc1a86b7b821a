package io.bactrian.internal.mapping;

import io.bactrian.internal.order.Footprint;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The unique indexes and foreign keys of a table, as they bear on rows that are identified by one key. */
public final class Constraints {
    /** A unique index other than the key's. */
    public record Unique(UniqueIndex index, Columns columns) {}

    private record WholeIndex(String table, String index) {}

    private final String table;
    private final Columns key;
    private final @Nullable UniqueIndex keyIndex;
    private final List<Unique> uniques = new ArrayList<>();
    private final List<KeyEnd> parents = new ArrayList<>();
    private final List<KeyEnd> children = new ArrayList<>();
    private final Relations relations;

    Constraints(Table table, Columns key, Relations relations) {
        this.table = table.id();
        this.key = key;
        this.keyIndex = enforcing(table, key).orElse(null);
        this.relations = relations;
        for (UniqueIndex index : table.uniqueIndexes()) {
            Columns columns = Columns.named(this.table + " " + index.name(), table, index.columns());
            // An index that contains an enforced key can only collide when that key does.
            if (!(index.plain() && keyIndex != null && keyIndex.plain() && key.within(columns))) {
                uniques.add(new Unique(index, columns));
            }
        }
        for (ForeignKey link : table.foreignKeys()) {
            String scope = link.child() + " " + link.name();
            if (link.child().equals(this.table)) {
                parents.add(new KeyEnd(link, Columns.named(scope, table, link.childColumns())));
            }
            if (link.parent().equals(this.table)) {
                children.add(new KeyEnd(link, Columns.named(scope, table, link.parentColumns())));
            }
        }
    }

    /** The index that best keeps two rows from having one key. */
    static Optional<UniqueIndex> enforcing(Table table, Columns key) {
        return table.uniqueIndexes().stream()
                .filter(index -> !index.columns().isEmpty()
                        && index.columns().stream().allMatch(column -> table.indexOf(column) >= 0))
                .filter(index -> Columns.named("", table, index.columns()).within(key))
                .max(Comparator.comparing(UniqueIndex::plain)
                        .thenComparing(index -> index.columns().size()));
    }

    /** Null if the target does not enforce the key. */
    public @Nullable UniqueIndex keyIndex() {
        return keyIndex;
    }

    public List<Unique> uniques() {
        return uniques;
    }

    /** The foreign keys from this table. */
    public List<KeyEnd> references() {
        return parents;
    }

    /** The foreign keys to this table. */
    public List<KeyEnd> referrers() {
        return children;
    }

    /** Whether nothing but the key ties one of the table's rows to another row. */
    public boolean standsAlone() {
        return uniques.isEmpty() && parents.isEmpty() && children.isEmpty();
    }

    /** The tables whose rows point to this one's. */
    public List<String> children() {
        return children.stream().map(end -> end.key().child()).distinct().toList();
    }

    /**
     * Says what a write touches. Where the old value that would tell is unknown, it claims more.
     *
     * @param before what the target's row is known to hold; null for an insert
     * @param after what the write sets; null for a delete
     */
    public void touch(Footprint footprint, @Nullable Image before, @Nullable Image after) {
        Key old = key.likeness(before);
        if (before != null && old == null) {
            footprint.claim(table);
        } else {
            footprint.use(table);
        }
        claim(footprint, old);
        claim(footprint, key.likeness(after));
        if (standsAlone()) {
            return;
        }
        Image result = before == null || after == null ? after : before.merge(after);
        for (Unique unique : uniques) {
            touch(footprint, unique, before, after, result);
        }
        for (KeyEnd parent : parents) {
            Key referenced = parent.columns().key(result);
            if (referenced != null) {
                footprint.use(referenced.folded());
            } else if (after != null && refers(parent, before, after)) {
                // It points to a parent that cannot be named, through a default or a value that was not sent.
                footprint.claim(parent.key().parent());
            }
        }
        for (KeyEnd child : children) {
            Key referenced = child.columns().key(result);
            claim(footprint, referenced == null ? null : referenced.folded());
        }
        disturbed(before, after).forEach(footprint::claim);
    }

    private void touch(
            Footprint footprint, Unique unique, @Nullable Image before, @Nullable Image after, @Nullable Image result) {
        int[] columns = unique.columns.positions();
        boolean plain = unique.index.plain();
        if (plain && before != null && after != null && before.keeps(after, columns)) {
            return;
        }
        WholeIndex whole = new WholeIndex(table, unique.index.name());
        if (plain && (before == null || before.knows(columns)) && (result == null || result.knows(columns))) {
            footprint.use(whole);
            claim(footprint, unique.columns.likeness(before));
            claim(footprint, unique.columns.likeness(result));
        } else {
            footprint.claim(whole);
        }
    }

    private static void claim(Footprint footprint, @Nullable Key key) {
        if (key != null) {
            footprint.claim(key);
        }
    }

    /** The tables that a write relies on or could break: its parents, and the children that it disturbs. */
    public Set<String> dependencies(@Nullable Image before, @Nullable Image after) {
        Set<String> tables = new HashSet<>(disturbed(before, after));
        for (KeyEnd parent : parents) {
            if (after != null && refers(parent, before, after)) {
                tables.add(parent.key().parent());
            }
        }
        return tables;
    }

    /** Whether a write may make its row point to a parent. */
    private static boolean refers(KeyEnd parent, @Nullable Image before, Image after) {
        int[] columns = parent.columns().positions();
        return Arrays.stream(columns).allMatch(column -> after.get(column) != null)
                && (before == null || Arrays.stream(columns).anyMatch(after::knows));
    }

    /** The tables whose rows the target itself may change or remove because of a write. */
    public Set<String> cascades(@Nullable Image before, @Nullable Image after) {
        return withdraws(before, after) ? relations.cascades(table, after == null) : Set.of();
    }

    private Set<String> disturbed(@Nullable Image before, @Nullable Image after) {
        return withdraws(before, after) ? relations.dependents(table) : Set.of();
    }

    /** Whether a write may take away a value that children point to. */
    private boolean withdraws(@Nullable Image before, @Nullable Image after) {
        for (KeyEnd child : children) {
            if (child.isWithdrawn(before, after)) {
                return true;
            }
        }
        return false;
    }
}
