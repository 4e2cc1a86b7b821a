package io.bactrian.internal.apply;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.Key;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.EntityOptions.ApplyMode;
import io.bactrian.internal.options.EntityOptions.UpdateMissing;
import io.bactrian.spi.RowBatch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * BATCH_OPTIMIZED: writes each key's net change. It works on decided writes, so it hides no conflict: an insert and a
 * delete of a key that the target holds are an overwrite and a delete by now, and net to a delete. Where a unique index
 * or a foreign key could tell that writes were merged, each stays in its place.
 */
final class NetChanges {
    private final List<RowWrite> result = new ArrayList<>();
    private final Map<Key, Net> pending = new LinkedHashMap<>();

    /** The writes to one key so far. */
    private static final class Net {
        final Binding binding;
        final @Nullable Image original;

        @Nullable
        Image row;

        @Nullable
        Step step;

        boolean whole;
        boolean deleted;

        Net(RowWrite first) {
            this.binding = first.binding();
            this.original = first.before();
        }
    }

    private NetChanges() {}

    static List<RowWrite> of(List<RowWrite> ops) {
        if (ops.stream().noneMatch(op -> applies(op.binding()))) {
            return ops;
        }
        NetChanges net = new NetChanges();
        ops.forEach(net::add);
        net.flush();
        return net.result;
    }

    static boolean applies(Binding binding) {
        // A merged write could not tell whether another writer has changed the version meanwhile.
        return binding.options().applyMode() == ApplyMode.BATCH_OPTIMIZED && binding.version() < 0;
    }

    private void add(RowWrite op) {
        Binding binding = op.binding();
        Key key = binding.key().key(op.before() != null ? op.before() : op.after());
        boolean moves = op.before() != null
                && op.after() != null
                && !op.before().keeps(op.after(), binding.key().positions());
        if (!applies(binding)
                || key == null
                || moves
                || op.idle()
                || op.form().match() != RowBatch.Match.KEY
                || !op.form().reset().isEmpty()) {
            if (pending.keySet().stream()
                    .anyMatch(waiting -> waiting.isIn(binding.table().id()))) {
                flush();
            }
            result.add(op);
            return;
        }
        Net net = pending.computeIfAbsent(key, unused -> new Net(op));
        if (net.binding != binding || !(op.form().mustMatch() || op.before() == null)) {
            flush(key, net);
            result.add(op);
            return;
        }
        net.step = op.step();
        net.deleted |= op.after() == null;
        net.whole = op.after() != null && (net.whole || op.whole());
        net.row = net.row == null || op.after() == null ? op.after() : net.row.merge(op.after());
        if (!binding.constraints().standsAlone() || !binding.key().exact()) {
            flush(key, net);
        }
    }

    private void flush() {
        pending.values().forEach(this::emit);
        pending.clear();
    }

    private void flush(Key key, Net net) {
        pending.remove(key);
        emit(net);
    }

    private void emit(Net net) {
        if (net.row == null && !net.deleted) {
            return;
        }
        EntityOptions options = net.binding.options();
        boolean anew = net.deleted
                || (net.whole
                        && options.insertConflictStrategy() == InsertConflictStrategy.UPSERT
                        && options.updateMissingStrategy() == UpdateMissing.INSERT);
        if (net.original != null && anew) {
            result.add(RowWrite.delete(net.binding, net.original).of(net.step));
        }
        if (net.row != null) {
            RowWrite write = net.original == null || anew
                    ? RowWrite.insert(net.binding, net.row)
                    : RowWrite.update(net.binding, net.original, net.row, net.whole, false);
            if (!write.idle()) {
                result.add(write.of(net.step));
            }
        }
    }
}
