package io.bactrian.internal.audit;

import io.bactrian.internal.apply.Records;
import io.bactrian.spi.ExceptionRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Takes an applier's records without storing them, and protects no key. */
final class CollectedRecords implements Records {
    private List<ExceptionRecord> records = new ArrayList<>();

    @Override
    public void add(List<ExceptionRecord> more) {
        records.addAll(more);
    }

    @Override
    public List<Boolean> skipped(String entity, List<Map<String, Object>> keys) {
        return Collections.nCopies(keys.size(), false);
    }

    /** Those since the last call. */
    List<ExceptionRecord> take() {
        List<ExceptionRecord> taken = records;
        records = new ArrayList<>();
        return taken;
    }
}
