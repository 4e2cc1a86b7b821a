package io.bactrian.catalog.internal.documents;

import io.bactrian.catalog.internal.connection.Digests;
import io.bactrian.catalog.internal.documents.DocumentStore.Edit;
import io.bactrian.internal.log.Input;
import io.bactrian.internal.log.Output;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Describes edits so that they can be taken back. An edit is only taken back where the document is still as the edit
 * left it, so what another writer has put there since is safe.
 */
final class UndoEntries<D> {
    private static final long ABSENT = 0;

    private final DocumentStore<D> store;

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Step(String address, byte[] before, long after) {}

    UndoEntries(DocumentStore<D> store) {
        this.store = store;
    }

    byte[] describe(String collection, List<Edit<D>> edits, boolean ordered) {
        Output out = new Output().text(collection).number(ordered ? 1 : 0);
        for (Edit<D> edit : edits) {
            D before = edit.before();
            out.text(edit.address())
                    .bytes(before == null ? new byte[0] : store.bytes(before))
                    .number(digest(edit.after()));
        }
        return out.toBytes();
    }

    /** {@code entries} are oldest first. */
    void undo(List<byte[]> entries) {
        for (int i = entries.size() - 1; i >= 0; i--) {
            Input in = new Input(entries.get(i));
            String collection = in.text();
            boolean ordered = in.number() == 1;
            Deque<Step> steps = new ArrayDeque<>();
            while (in.hasMore()) {
                steps.push(new Step(in.text(), in.bytes(), in.number()));
            }
            Map<String, D> now =
                    store.get(collection, steps.stream().map(Step::address).toList());
            List<Edit<D>> edits = steps.stream()
                    .filter(step -> digest(now.get(step.address)) == step.after)
                    .map(step -> new Edit<D>(
                            step.address,
                            now.get(step.address),
                            step.before.length == 0 ? null : store.parse(step.address, step.before)))
                    .toList();
            if (!edits.isEmpty()) {
                store.write(collection, edits, ordered);
            }
        }
    }

    private long digest(@Nullable D document) {
        return document == null ? ABSENT : Digests.number(store.bytes(document)) | 1;
    }
}
