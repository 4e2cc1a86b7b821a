package io.bactrian.internal.apply;

import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.StateStore;
import java.util.List;
import java.util.Map;

/** Where an applier's exception records go: into the transaction that it writes in. */
public interface Records {
    void add(List<ExceptionRecord> records);

    /** For each key in turn, whether a duplicate of it was skipped and that record is still open. */
    List<Boolean> skipped(String entity, List<Map<String, Object>> keys);

    /** For each key in turn, whether a strategy or an operator has decided for the target's row, which a reload then leaves. */
    default List<Boolean> kept(String entity, List<Map<String, Object>> keys) {
        return skipped(entity, keys);
    }

    static Records in(StateStore store) {
        return new Records() {
            @Override
            public void add(List<ExceptionRecord> records) {
                store.record(records);
            }

            @Override
            public List<Boolean> skipped(String entity, List<Map<String, Object>> keys) {
                return store.skipped(entity, keys);
            }

            @Override
            public List<Boolean> kept(String entity, List<Map<String, Object>> keys) {
                return store.kept(entity, keys);
            }
        };
    }
}
