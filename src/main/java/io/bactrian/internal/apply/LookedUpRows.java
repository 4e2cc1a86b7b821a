package io.bactrian.internal.apply;

import io.bactrian.ColumnType;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Operation;
import io.bactrian.internal.Values;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Columns;
import io.bactrian.internal.mapping.Constraints;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.Key;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the target held when it was asked, for the keys of some steps: a few look-ups for each entity, however many
 * rows there are. An entity that was not looked up is planned on assumptions.
 */
final class LookedUpRows {
    /** Rows that hold more than this are read for fewer steps at a time. */
    private static final long MOST_BYTES = 12 << 20;

    private final Session session;
    private final Set<Binding> covered = new HashSet<>();
    private final Map<Key, Image> rows = new HashMap<>();
    private final Set<Key> skipped = new HashSet<>();

    LookedUpRows(Session session) {
        this.session = session;
    }

    /** Looks up the keys of one binding's steps. {@code wholeRows}: also where no strategy is expected to need them. */
    void add(Binding binding, List<Step> steps, boolean wholeRows, Records records) {
        covered.add(binding);
        Map<Key, Image> sought = new LinkedHashMap<>();
        Map<Key, Image> arriving = new LinkedHashMap<>();
        boolean needsOccupants =
                binding.options().recordOverwrites() || binding.options().softDeletes();
        boolean reloads = false;
        List<Step> skippable = new ArrayList<>();
        for (Step step : steps) {
            Key old = step.oldKey();
            Key now = step.newKey();
            seek(sought, old, step.before());
            seek(arriving, Objects.equals(old, now) ? null : now, step.after());
            reloads |= step.rules().sparesSkipped();
            needsOccupants |= step.rules().insertConflict() != InsertConflictStrategy.UPSERT;
            if (step.rules().insertConflict() == InsertConflictStrategy.SKIP
                    && step.change().operation() == Operation.INSERT) {
                skippable.add(step);
            }
        }
        // Rows may be large, so only those that a record may have to show are read whole.
        boolean allWhole = wholeRows
                || binding.options().protectSkipped()
                || steps.stream().anyMatch(Step::removesStaleRow);
        sought.keySet().removeAll(arriving.keySet());
        look(binding, binding.key(), sought, allWhole);
        look(binding, binding.key(), arriving, allWhole || needsOccupants);
        sought.putAll(arriving);
        if (!binding.key().exact()) {
            refuseAliases(binding, sought, steps);
        }
        for (Constraints.Unique unique : binding.constraints().uniques()) {
            if (unique.index().plain() && !unique.index().deferrable()) {
                Map<Key, Image> values = new LinkedHashMap<>();
                skippable.forEach(step -> seek(values, unique.columns().key(step.after()), step.after()));
                look(binding, unique.columns(), values, true);
            }
        }
        if ((reloads || binding.options().protectSkipped()) && !sought.isEmpty()) {
            String entity = binding.shape().entity();
            List<Map<String, Object>> keys =
                    sought.values().stream().map(binding.key()::toMap).toList();
            Iterator<Boolean> answers =
                    (reloads ? records.kept(entity, keys) : records.skipped(entity, keys)).iterator();
            sought.keySet().stream().filter(key -> answers.next()).forEachOrdered(skipped::add);
        }
    }

    private static void seek(Map<Key, Image> sought, @Nullable Key key, @Nullable Image row) {
        if (key != null && row != null) {
            sought.putIfAbsent(key, row);
        }
    }

    /** Looks up the rows that have these values in some columns. */
    void look(Binding binding, Columns by, Map<Key, Image> sought, boolean whole) {
        if (sought.isEmpty()) {
            return;
        }
        Table table = binding.table();
        int[] select = (whole ? IntStream.range(0, table.columns().size()) : binding.constrained().stream()).toArray();
        List<Object[]> keys =
                sought.values().stream().map(row -> row.values(by.positions())).toList();
        if (whole && keys.size() > 1 && session.size(table, by.list(), keys) > MOST_BYTES) {
            throw new Failure.Signal(new Failure.Unsure());
        }
        Iterator<@Nullable Object @Nullable []> found = session.find(
                        table,
                        by.list(),
                        keys,
                        Arrays.stream(select).mapToObj(table.columns()::get).toList())
                .iterator();
        for (Key key : sought.keySet()) {
            Object[] values = found.next();
            if (values != null) {
                rows.put(key, Image.of(table, select, values));
            }
        }
    }

    /** A row that only the collation calls equal has another key, and must neither be changed nor count as a duplicate. */
    private void refuseAliases(Binding binding, Map<Key, Image> sought, List<Step> steps) {
        for (Map.Entry<Key, Image> entry : sought.entrySet()) {
            Image row = rows.get(entry.getKey());
            if (row == null || same(binding.key(), entry.getValue(), row)) {
                continue;
            }
            Step step = steps.get(0);
            if (steps.size() == 1 && step.before() != null && same(binding.key(), step.before(), row)) {
                rows.remove(entry.getKey()); // the row's own key changes in case alone
            } else {
                throw new Failure.Signal(new Failure.Halted(StepOutcome.error(
                        step,
                        null,
                        "the target's collation calls it equal to the key "
                                + Values.show(binding.key().toMap(row))
                                + " of another row. Give the key's columns a binary collation")));
            }
        }
    }

    private static boolean same(Columns key, Image sought, Image found) {
        for (int i = 0; i < key.positions().length; i++) {
            boolean pads = key.list().get(i).type().kind() == ColumnType.Kind.CHAR;
            if (sought.get(key.positions()[i]) instanceof String a
                    && found.get(key.positions()[i]) instanceof String b
                    && !key.list().get(i).exact()
                    && !(pads ? a.stripTrailing().equals(b.stripTrailing()) : a.equals(b))) {
                return false;
            }
        }
        return true;
    }

    boolean covers(Binding binding) {
        return covered.contains(binding);
    }

    /** The row that had this key, or this value of a unique index. */
    @Nullable
    Image row(@Nullable Key key) {
        return rows.get(key);
    }

    boolean wasSkipped(Key key) {
        return skipped.contains(key);
    }
}
