package io.bactrian.internal.apply;

import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.Key;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The target as it will be once the steps planned so far are written: the look-up, and what has happened since. */
final class PlannedRows {
    private final LookedUpRows lookedUp;
    private final Map<Key, Optional<Image>> written = new HashMap<>();
    private final Set<Key> skipped = new HashSet<>();

    /** Tables in which any row may have changed since the look-up, by a cascade or a truncate. */
    private final Set<String> shaken = new HashSet<>();

    /** Tables in which some row has changed or gone since the look-up. */
    private final Set<String> altered = new HashSet<>();

    private int rewrites;

    PlannedRows(LookedUpRows lookedUp) {
        this.lookedUp = lookedUp;
    }

    /** What is known of the row with this key; null if there is none. Without a look-up, it is {@code assumed}. */
    @Nullable
    Image row(Binding binding, @Nullable Key key, @Nullable Image assumed) {
        Optional<Image> planned = written.get(key);
        if (planned != null) {
            return planned.orElse(null);
        }
        return key != null && lookedUp.covers(binding) ? lookedUp.row(key) : assumed;
    }

    /**
     * Gives up the plan unless {@link #row} is certain for this key. A write checks its own assumption, since the
     * target refuses it or finds no row. A decision not to write, and a record of the target's row, have no such check.
     */
    void requireCertain(Binding binding, @Nullable Key key) {
        requireLookUp(binding);
        if (wasWritten(key)) {
            throw new Failure.Signal(new Failure.Unsure());
        }
    }

    /** As {@link #requireCertain}, but a row that this plan writes may exist with values that only the target knows. */
    void requireLookUp(Binding binding) {
        if (!lookedUp.covers(binding) || shaken.contains(binding.table().id())) {
            throw new Failure.Signal(new Failure.Unsure());
        }
    }

    boolean wasWritten(@Nullable Key key) {
        return written.getOrDefault(key, Optional.empty()).isPresent();
    }

    /** The row that certainly holds this value of a unique index, if the look-up tells. */
    @Nullable
    Image holder(Binding binding, @Nullable Key value) {
        String table = binding.table().id();
        return altered.contains(table) || shaken.contains(table) ? null : lookedUp.row(value);
    }

    boolean wasSkipped(@Nullable Key key) {
        return key != null && (skipped.contains(key) || lookedUp.wasSkipped(key));
    }

    void skip(@Nullable Key key) {
        if (key != null) {
            skipped.add(key);
        }
    }

    /** How many writes have met a row that this plan had written already. */
    int rewrites() {
        return rewrites;
    }

    void write(RowWrite op) {
        Binding binding = op.binding();
        Image before = op.before();
        Image after = op.after();
        Key old = binding.key().key(before);
        if (before != null) {
            altered.add(binding.table().id());
            if (!op.form().suspended()) {
                shaken.addAll(binding.constraints().cascades(before, after));
            }
            if (old != null) {
                rewrites += written.put(old, Optional.empty()) == null ? 0 : 1;
            } else {
                shaken.add(binding.table().id());
                written.keySet().removeIf(key -> key.isIn(binding.table().id()));
            }
        }
        Image result = before == null || after == null ? after : before.merge(after);
        Key key = binding.key().key(result);
        if (key != null && result != null) {
            rewrites += written.put(key, Optional.of(result)) == null || key.equals(old) ? 0 : 1;
        }
    }
}
