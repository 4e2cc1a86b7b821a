package io.bactrian.internal.mapping;

import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The foreign keys among the target's tables, as far as they have been described. Safe for concurrent reading. */
public final class Relations {
    private record Reach(String table, boolean deleting) {}

    private final Set<ForeignKey> links = new LinkedHashSet<>();
    private final Map<Reach, Set<String>> cascades = new ConcurrentHashMap<>();
    private final Map<String, Set<String>> dependents = new ConcurrentHashMap<>();

    /** Takes in a table's description, in place of what was known about its foreign keys. */
    void learn(Table table) {
        links.removeIf(link -> link.child().equals(table.id()) || link.parent().equals(table.id()));
        links.addAll(table.foreignKeys());
        cascades.clear();
        dependents.clear();
    }

    public boolean isEmpty() {
        return links.isEmpty();
    }

    List<ForeignKey> referringTo(String table) {
        return links.stream().filter(link -> link.parent().equals(table)).toList();
    }

    /** The tables that a delete from this one, or a change of its key, cascades to. */
    Set<String> cascades(String table, boolean deleting) {
        return cascades.computeIfAbsent(new Reach(table, deleting), unused -> {
            Set<String> reached = new HashSet<>();
            links.stream()
                    .filter(link ->
                            link.parent().equals(table) && (deleting ? link.deleteCascades() : link.updateCascades()))
                    .forEach(link -> reached.add(link.child()));
            int known;
            do {
                known = reached.size();
                links.stream()
                        .filter(link ->
                                reached.contains(link.parent()) && (link.deleteCascades() || link.updateCascades()))
                        .forEach(link -> reached.add(link.child()));
            } while (reached.size() > known);
            return reached;
        });
    }

    /** The tables that point to this one, or to one that it cascades to. */
    Set<String> dependents(String table) {
        return dependents.computeIfAbsent(
                table,
                unused -> links.stream()
                        .filter(link -> link.parent().equals(table)
                                || cascades(table, true).contains(link.parent())
                                || cascades(table, false).contains(link.parent()))
                        .map(ForeignKey::child)
                        .collect(Collectors.toSet()));
    }

    /** Items with each table's parents before it, and otherwise in the order given. A cycle is broken anywhere. */
    public <T> List<T> parentsFirst(List<T> items, Function<T, String> tableOf) {
        Map<String, List<T>> waiting = items.stream().collect(Collectors.groupingBy(tableOf));
        List<T> ordered = new ArrayList<>();
        Set<String> visited = new HashSet<>();
        items.forEach(item ->
                visit(tableOf.apply(item), visited, table -> ordered.addAll(waiting.getOrDefault(table, List.of()))));
        return ordered;
    }

    private void visit(String table, Set<String> visited, Consumer<String> emit) {
        if (visited.add(table)) {
            links.stream()
                    .filter(link -> link.child().equals(table))
                    .forEach(link -> visit(link.parent(), visited, emit));
            emit.accept(table);
        }
    }
}
