package io.bactrian.sources.internal.mysql;

import io.bactrian.Change;
import io.bactrian.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Puts a parent's key change before the updates that it cascades to. MySQL 9.6 logs them the other way round, which a
 * target with the same foreign key would refuse.
 */
final class Cascades {
    private static final int MOST_HELD = 100_000;

    private record Held(Change change, Set<String> parents) {}

    private final Map<String, List<MySqlCatalog.Cascade>> links;
    private final List<Held> held = new ArrayList<>();

    Cascades(Map<String, List<MySqlCatalog.Cascade>> links) {
        this.links = links;
    }

    /** Hands a change on, now or after its parent's. {@code statement} tells the entities that its statement writes. */
    void pass(Change change, Predicate<String> statement, Consumer<Change> out) {
        Row before = change.before();
        Row after = change.after();
        if (before == null || after == null || held.size() >= MOST_HELD) {
            flush(out);
        } else if (links.containsKey(change.entity())) {
            Set<String> parents = links.get(change.entity()).stream()
                    .filter(link ->
                            link.onUpdate() && !link.parent().equals(change.entity()) && statement.test(link.parent()))
                    .filter(link -> !Objects.deepEquals(before.get(link.column()), after.get(link.column())))
                    .map(MySqlCatalog.Cascade::parent)
                    .collect(Collectors.toSet());
            if (!parents.isEmpty()) {
                held.add(new Held(change, parents));
                return;
            }
        }
        release(change, out);
    }

    private void release(Change change, Consumer<Change> out) {
        out.accept(change);
        if (!held.isEmpty()) {
            List<Held> children = held.stream()
                    .filter(child -> child.parents.contains(change.entity()))
                    .toList();
            held.removeIf(child -> child.parents.contains(change.entity()));
            children.forEach(child -> release(child.change, out));
        }
    }

    /** The statement has ended: what is still held was no cascade. */
    void flush(Consumer<Change> out) {
        held.forEach(child -> out.accept(child.change));
        held.clear();
    }
}
