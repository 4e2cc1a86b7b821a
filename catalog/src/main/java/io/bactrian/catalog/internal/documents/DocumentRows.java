package io.bactrian.catalog.internal.documents;

import static java.util.Objects.requireNonNull;

import io.bactrian.Operation;
import io.bactrian.catalog.internal.documents.Workspace.Slot;
import io.bactrian.internal.Values;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.RowBatch.Match;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and writes the rows of one table, in a session's workspace. */
final class DocumentRows<D> {
    private final DocumentStore<D> store;
    private final Workspace<D> workspace;
    private final Table table;
    private final DocumentLayout<D> layout;

    DocumentRows(DocumentStore<D> store, Workspace<D> workspace, Table table) {
        this.store = store;
        this.workspace = workspace;
        this.table = table;
        this.layout = store.layout(table);
    }

    boolean ordered() {
        return layout.ordered();
    }

    List<@Nullable Object @Nullable []> find(
            List<TableColumn> by, List<@Nullable Object[]> keys, List<TableColumn> select) {
        List<Object> sought = identities(by, keys);
        Map<Object, List<Slot<D>>> found = locate(by, keys, sought);
        List<@Nullable Object @Nullable []> rows = new ArrayList<>(keys.size());
        for (Object identity : sought) {
            List<Slot<D>> slots = found.get(identity);
            @Nullable Object[] row = slots == null ? null : read(requireNonNull(slots.get(0).wanted), select);
            if (row != null) {
                workspace.weigh(row);
            }
            rows.add(row);
        }
        return rows;
    }

    long size(List<TableColumn> by, List<@Nullable Object[]> keys) {
        return addresses(by)
                ? store.size(
                        table.name(),
                        identities(by, keys).stream().map(String.class::cast).toList())
                : 0;
    }

    void scan(List<TableColumn> select, Consumer<@Nullable Object[]> rows) {
        workspace.flush();
        store.select(table, List.of(), List.of(), document -> rows.accept(read(document, select)));
    }

    boolean write(RowBatch batch) {
        batch.rows().forEach(workspace::weigh);
        if (batch.operation() == Operation.INSERT) {
            insert(batch);
            return true;
        }
        List<TableColumn> by = batch.where();
        List<@Nullable Object[]> keys = new ArrayList<>();
        batch.rows().forEach(row -> keys.add(Arrays.copyOfRange(row, batch.set().size(), row.length)));
        List<Object> sought = identities(by, keys);
        if (batch.match() == Match.ALL && keys.size() == 1 && !addresses(by)) {
            return sweep(batch, keys, sought.get(0));
        }
        Map<Object, List<Slot<D>>> found = locate(by, keys, sought);
        boolean all = true;
        for (int i = 0; i < sought.size(); i++) {
            List<Slot<D>> matches = found.getOrDefault(sought.get(i), new ArrayList<>());
            all &= !matches.isEmpty();
            List<Slot<D>> taken =
                    matches.subList(0, batch.match() == Match.ALL ? matches.size() : Math.min(1, matches.size()));
            List<Slot<D>> slots = List.copyOf(taken);
            taken.clear();
            for (Slot<D> slot : slots) {
                Slot<D> now = change(slot, batch, batch.rows().get(i));
                if (now.wanted != null && batch.ordered()) {
                    found.computeIfAbsent(identity(by, now.address, now.wanted), unused -> new ArrayList<>())
                            .add(now);
                }
            }
        }
        return all;
    }

    private void insert(RowBatch batch) {
        List<D> documents = batch.rows().stream()
                .map(row -> layout.with(null, batch.set(), row, List.of()))
                .toList();
        List<String> addresses = documents.stream().map(layout::addressOf).toList();
        // Taking back a refused insert must not remove the document that was in its way.
        if (!store.transactional() && !layout.addressColumns().isEmpty()) {
            workspace.load(table, addresses);
        }
        for (int i = 0; i < documents.size(); i++) {
            Slot<D> slot = workspace.adopt(table, addresses.get(i), null);
            requireFree(slot);
            workspace.put(table, slot, documents.get(i), layout.ordered());
        }
    }

    private void requireFree(Slot<D> slot) {
        if (slot.wanted != null) {
            UniqueIndex index = table.uniqueIndexes().get(0);
            throw RefusalException.duplicate(store.duplicateError(table, index), null, table.id(), index.name());
        }
    }

    /** Changes all documents that match, however many there are. */
    private boolean sweep(RowBatch batch, List<@Nullable Object[]> keys, Object sought) {
        AtomicBoolean any = new AtomicBoolean();
        workspace.flush();
        store.select(table, batch.where(), keys, document -> {
            String address = layout.addressOf(document);
            if (identity(batch.where(), address, document).equals(sought)) {
                any.set(true);
                workspace.makeRoom();
                change(adopt(address, document), batch, batch.rows().get(0));
            }
        });
        return any.get();
    }

    /** Returns the slot that has the row afterwards. */
    private Slot<D> change(Slot<D> slot, RowBatch batch, @Nullable Object[] row) {
        D next = batch.operation() == Operation.DELETE
                ? null
                : layout.with(slot.wanted, batch.set(), row, batch.reset());
        String address = next == null ? slot.address : layout.addressOf(next);
        Slot<D> destination = slot;
        if (!address.equals(slot.address)) {
            destination = workspace.load(table, List.of(address)).get(0);
            requireFree(destination);
            workspace.put(table, slot, null, layout.ordered());
        }
        workspace.put(table, destination, next, layout.ordered());
        return destination;
    }

    /** The slots that hold a document, by its identity in these columns. */
    private Map<Object, List<Slot<D>>> locate(
            List<TableColumn> by, List<@Nullable Object[]> keys, List<Object> sought) {
        Map<Object, List<Slot<D>>> found = new HashMap<>();
        if (addresses(by)) {
            for (Slot<D> slot : workspace.load(
                    table, sought.stream().map(String.class::cast).toList())) {
                if (slot.wanted != null) {
                    found.put(slot.address, new ArrayList<>(List.of(slot)));
                }
            }
        } else if (!keys.isEmpty()) {
            workspace.flush();
            Set<String> seen = new HashSet<>();
            store.select(table, by, keys, document -> {
                String address = layout.addressOf(document);
                if (seen.add(address)) {
                    found.computeIfAbsent(identity(by, address, document), unused -> new ArrayList<>())
                            .add(adopt(address, document));
                }
            });
        }
        return found;
    }

    /** What was just read is newer than what the workspace may know, which has no changes. */
    private Slot<D> adopt(String address, D document) {
        Slot<D> slot = workspace.adopt(table, address, document);
        slot.stored = document;
        slot.wanted = document;
        return slot;
    }

    private boolean addresses(List<TableColumn> by) {
        return !by.isEmpty() && by.size() == layout.addressColumns().size() && by.containsAll(layout.addressColumns());
    }

    /** For each key, what is equal for all rows that have it: the address where it gives one. */
    private List<Object> identities(List<TableColumn> by, List<@Nullable Object[]> keys) {
        int[] order = addresses(by)
                ? layout.addressColumns().stream().mapToInt(by::indexOf).toArray()
                : null;
        List<Object> identities = new ArrayList<>(keys.size());
        for (@Nullable Object[] key : keys) {
            @Nullable Object[] values = new Object[by.size()];
            for (int i = 0; i < values.length; i++) {
                Object value = key[order == null ? i : order[i]];
                values[i] = order != null || value == null ? value : Values.identity(store.readBack(by.get(i), value));
            }
            identities.add(order == null ? Arrays.asList(values) : layout.address(values));
        }
        return identities;
    }

    private Object identity(List<TableColumn> by, String address, D document) {
        return addresses(by)
                ? address
                : Stream.of(read(document, by)).map(Values::identity).toList();
    }

    private @Nullable Object[] read(D document, List<TableColumn> columns) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = layout.read(document, columns.get(i));
        }
        return values;
    }
}
