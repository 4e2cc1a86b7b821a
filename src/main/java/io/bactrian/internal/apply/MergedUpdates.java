package io.bactrian.internal.apply;

import static java.util.Objects.requireNonNull;

import io.bactrian.Operation;
import io.bactrian.internal.PassingValues;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.Key;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Session;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Folds a key's updates into the insert or update before them, where nothing in the target can tell. */
final class MergedUpdates {
    /** Asking the target costs a round trip, so at least one in this many of a full chunk's rows must repeat a key. */
    private static final int WORTHWHILE = 128;

    private final @Nullable PassingValues target;
    private final int fewest;

    MergedUpdates(Session session, int chunkSize) {
        this.target = session instanceof PassingValues values ? values : null;
        this.fewest = Math.max(1, chunkSize / WORTHWHILE);
    }

    /** A plan's rows to write, in their order. */
    List<RowWrite> of(Plan plan) {
        List<RowWrite> ops = plan.ops();
        if (target == null || plan.rewrites() < fewest) {
            return ops;
        }
        Map<String, Binding> candidates = candidates(ops);
        Map<String, PassingValues.Test> unwatched = candidates.isEmpty()
                ? Map.of()
                : target.unwatched(
                        candidates.values().stream().map(Binding::table).toList());
        Map<Binding, PassingValues.Test> tests = new HashMap<>();
        unwatched.forEach((table, test) -> tests.put(requireNonNull(candidates.get(table)), test));
        return tests.isEmpty() ? ops : merge(ops, tests);
    }

    /** By table, the bindings that have it to themselves, and whose rows are tied to nothing but their key. */
    private static Map<String, Binding> candidates(List<RowWrite> ops) {
        List<Binding> bindings = ops.stream().map(RowWrite::binding).distinct().toList();
        Map<String, Binding> byTable = new HashMap<>();
        bindings.forEach(binding -> byTable.putIfAbsent(binding.table().id(), binding));
        for (Binding binding : bindings) {
            if (!binding.equals(byTable.get(binding.table().id()))
                    || !isTiedByKeyAlone(binding)
                    || binding.version() >= 0) {
                byTable.remove(binding.table().id());
            }
        }
        return byTable;
    }

    /** Whether planned writes of different keys are independent, and reach the table as they were planned. */
    static boolean isTiedByKeyAlone(Binding binding) {
        return binding.key().exact()
                && binding.constraints().standsAlone()
                && !binding.table().triggers()
                && !NetChanges.applies(binding);
    }

    private static List<RowWrite> merge(List<RowWrite> ops, Map<Binding, PassingValues.Test> tests) {
        List<RowWrite> merged = new ArrayList<>(ops.size());
        // Where each key's last write stands, if it can take an update in.
        Map<Key, Integer> open = new HashMap<>(ops.size());
        for (RowWrite op : ops) {
            Binding binding = op.binding();
            PassingValues.Test test = tests.get(binding);
            if (test == null ? mayRunTrigger(op) : op.form().match() != RowBatch.Match.KEY) {
                open = open.isEmpty() ? open : new HashMap<>();
            } else if (test != null && isPlain(op)) {
                Key key = binding.key().key(op.before() != null ? op.before() : op.after());
                Integer at = key == null ? null : open.putIfAbsent(key, merged.size());
                if (at != null && op.before() != null && hides(op, merged.get(at), test)) {
                    merged.set(at, fold(merged.get(at), op));
                    continue;
                } else if (at != null) {
                    open.put(key, merged.size());
                }
            } else if (test != null) {
                open.remove(binding.key().key(op.before()));
                open.remove(binding.key().key(op.after()));
            }
            merged.add(op);
        }
        return merged;
    }

    /** Another table's trigger may read the rows as they are at this point. */
    private static boolean mayRunTrigger(RowWrite op) {
        return op.binding().table().triggers()
                || (!op.form().suspended()
                        && !op.binding()
                                .constraints()
                                .cascades(op.before(), op.after())
                                .isEmpty());
    }

    /** Whether it is an insert, or an update in place that only sets values. */
    private static boolean isPlain(RowWrite op) {
        RowWrite.Form form = op.form();
        BitSet key = op.binding().key().bits();
        return op.step() == null
                && (form.operation() == Operation.INSERT
                        || (form.operation() == Operation.UPDATE
                                && form.mustMatch()
                                && !op.idle()
                                && form.reset().isEmpty()
                                && form.where().equals(key)
                                && !form.set().intersects(key)));
    }

    /** Whether each value of an earlier write that an update replaces may go unwritten. */
    private static boolean hides(RowWrite update, RowWrite earlier, PassingValues.Test test) {
        Image old = requireNonNull(earlier.after());
        Image now = requireNonNull(update.after());
        BitSet set = update.form().set();
        for (int column = set.nextSetBit(0); column >= 0; column = set.nextSetBit(column + 1)) {
            // An insert that leaves a column out gives it a default, which the target may refuse.
            if (old.knows(column)
                    ? !Objects.deepEquals(old.get(column), now.get(column))
                            && !test.passes(update.binding().table().columns().get(column), old.get(column))
                    : earlier.before() == null) {
                return false;
            }
        }
        return true;
    }

    private static RowWrite fold(RowWrite earlier, RowWrite update) {
        Image after = requireNonNull(earlier.after()).merge(requireNonNull(update.after()));
        return earlier.before() == null
                ? RowWrite.insert(earlier.binding(), after)
                : RowWrite.update(earlier.binding(), earlier.before(), after, earlier.whole() || update.whole(), false);
    }
}
