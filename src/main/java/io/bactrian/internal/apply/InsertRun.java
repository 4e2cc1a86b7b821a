package io.bactrian.internal.apply;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.internal.CopyLine;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.PlainInsert;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The start of a chunk, for as long as it is {@link PlainInsert}s alone. Those need no steps, no plan and no schedule. */
final class InsertRun {
    private record Insert(Change change, long sequence, Rules rules) {}

    private final Map<Binding, Optional<PlainInsert>> forms = new HashMap<>();
    private final Map<PlainInsert, List<Change>> byForm = new LinkedHashMap<>();
    private final List<Insert> inserts = new ArrayList<>();

    /** Takes a change in, if it is such an insert. */
    boolean add(Binding binding, Change change, long sequence, Rules rules) {
        Row row = change.after();
        if (change.operation() != Operation.INSERT
                || row == null
                || !row.shape().equals(change.shape())
                || !change.transaction().origins().isEmpty()) {
            return false;
        }
        @Nullable
        PlainInsert form = forms.computeIfAbsent(binding, own -> Optional.ofNullable(PlainInsert.of(own)))
                .orElse(null);
        if (form == null || !isComplete(row)) {
            return false;
        }
        byForm.computeIfAbsent(form, unused -> new ArrayList<>()).add(change);
        inserts.add(new Insert(change, sequence, rules));
        return true;
    }

    private static boolean isComplete(Row row) {
        for (int i = CopyLine.of(row) != null ? 0 : row.shape().columns().size(); i > 0; i--) {
            if (row.value(i - 1) == Row.ABSENT) {
                return false;
            }
        }
        return true;
    }

    int size() {
        return inserts.size();
    }

    /** The inserts of each table, in their order. */
    Map<PlainInsert, List<Change>> byForm() {
        return byForm;
    }

    /** Ends the run unwritten, and adds a step for each of its inserts to a chunk. */
    void dissolve(Steps steps, List<Step> chunk) {
        inserts.forEach(insert -> chunk.add(steps.next(insert.change, insert.sequence, insert.rules)));
        clear();
    }

    void clear() {
        inserts.clear();
        byForm.clear();
    }
}
