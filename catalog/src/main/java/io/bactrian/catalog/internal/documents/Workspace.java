package io.bactrian.catalog.internal.documents;

import io.bactrian.catalog.internal.documents.DocumentStore.Edit;
import io.bactrian.internal.Values;
import io.bactrian.spi.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The documents that a session has read, and the changes to them that it has not sent yet. */
final class Workspace<D> {
    private static final int MOST_DOCUMENTS = 20_000;
    private static final long MOST_BYTES = 24 << 20;

    /** Sends the edits of one collection, and gives the documents as they are then stored. */
    interface Sender<D> {
        List<@Nullable D> send(String collection, List<Edit<D>> edits, boolean ordered);
    }

    /** One address: what the server holds there, and what it is to hold. */
    static final class Slot<D> {
        final String address;

        @Nullable
        D stored;

        @Nullable
        D wanted;

        Slot(String address, @Nullable D stored) {
            this.address = address;
            this.stored = stored;
            this.wanted = stored;
        }
    }

    private final DocumentStore<D> store;
    private final Sender<D> sender;
    private final Map<String, Map<String, Slot<D>>> known = new HashMap<>();
    private final Map<String, Set<Slot<D>>> changed = new LinkedHashMap<>();
    private final Set<String> ordered = new HashSet<>();
    private long bytes;

    Workspace(DocumentStore<D> store, Sender<D> sender) {
        this.store = store;
        this.sender = sender;
    }

    /** The slot of each address in turn. Those that are not known yet are read together. */
    List<Slot<D>> load(Table table, List<String> addresses) {
        Map<String, Slot<D>> slots = slots(table);
        Set<String> unknown = new LinkedHashSet<>();
        addresses.stream().filter(address -> !slots.containsKey(address)).forEach(unknown::add);
        Map<String, D> found = unknown.isEmpty() ? Map.of() : store.get(table.name(), unknown);
        return addresses.stream()
                .map(address -> adopt(table, address, found.get(address)))
                .toList();
    }

    /** The slot of an address. If it is not known yet, the server is taken to hold this. */
    Slot<D> adopt(Table table, String address, @Nullable D stored) {
        return slots(table).computeIfAbsent(address, unused -> new Slot<>(address, stored));
    }

    private Map<String, Slot<D>> slots(Table table) {
        return known.computeIfAbsent(table.name(), unused -> new HashMap<>());
    }

    /** Changes to one address are merged, unless {@code inOrder}. */
    void put(Table table, Slot<D> slot, @Nullable D wanted, boolean inOrder) {
        if (inOrder) {
            if (changed.getOrDefault(table.name(), Set.of()).contains(slot)) {
                flush();
            }
            ordered.add(table.name());
        }
        changed.computeIfAbsent(table.name(), unused -> new LinkedHashSet<>()).add(slot);
        slot.wanted = wanted;
    }

    void weigh(@Nullable Object[] row) {
        for (Object value : row) {
            bytes += Values.weight(value);
        }
    }

    boolean hasChanges() {
        return !changed.isEmpty();
    }

    void flush() {
        changed.forEach((collection, all) -> {
            List<Slot<D>> slots = all.stream()
                    .filter(slot -> !Objects.equals(slot.stored, slot.wanted))
                    .toList();
            if (!slots.isEmpty()) {
                Iterator<@Nullable D> stored = sender.send(
                                collection,
                                slots.stream()
                                        .map(slot -> new Edit<D>(slot.address, slot.stored, slot.wanted))
                                        .toList(),
                                ordered.contains(collection))
                        .iterator();
                for (Slot<D> slot : slots) {
                    slot.stored = stored.next();
                    slot.wanted = slot.stored;
                }
            }
        });
        changed.clear();
        ordered.clear();
    }

    /** Sends and forgets everything once it takes too much memory. No slot may be in use. */
    void makeRoom() {
        if (bytes > MOST_BYTES || known.values().stream().mapToInt(Map::size).sum() > MOST_DOCUMENTS) {
            flush();
            clear();
        }
    }

    void clear() {
        known.clear();
        changed.clear();
        ordered.clear();
        bytes = 0;
    }
}
