package io.bactrian.internal.mapping;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.Shape;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Orders a snapshot's rows for a table that refers to itself. A snapshot has them by key, and a parent may come late. */
public final class ParentsFirstOrder {
    private ParentsFirstOrder() {}

    /** The rows, each after those that it refers to. They stay as they are unless all are inserts of distinct rows. */
    public static List<Change> parentsFirst(List<Change> rows, Bindings bindings) {
        Shape shape = rows.get(0).shape();
        List<ForeignKey> links = bindings.table(shape).stream()
                .flatMap(table -> table.foreignKeys().stream())
                .filter(link -> link.child().equals(link.parent()))
                .toList();
        if (links.isEmpty()
                || !rows.stream()
                        .allMatch(row -> row.operation() == Operation.INSERT
                                && row.transaction().snapshot()
                                && row.shape().equals(shape))) {
            return rows;
        }
        Binding binding = bindings.get(shape);
        Table table = binding.table();
        List<Image> images =
                rows.stream().map(row -> binding.image(row.after())).toList();
        List<List<Integer>> parents = Stream.<List<Integer>>generate(ArrayList::new)
                .limit(rows.size())
                .toList();
        for (ForeignKey link : links) {
            Columns referred = Columns.named("", table, link.parentColumns());
            Columns referring = Columns.named("", table, link.childColumns());
            Map<Key, Integer> places = new HashMap<>();
            for (int i = 0; i < images.size(); i++) {
                Key key = referred.key(images.get(i));
                if (key != null && places.put(key, i) != null) {
                    return rows;
                }
            }
            for (int i = 0; i < images.size(); i++) {
                Integer parent = places.get(referring.key(images.get(i)));
                if (parent != null) {
                    parents.get(i).add(parent);
                }
            }
        }
        return order(parents).stream().map(rows::get).toList();
    }

    /** Depth first, and without recursion, since a chain may be as long as the batch. A cycle is cut where it is met. */
    private static List<Integer> order(List<List<Integer>> parents) {
        List<Integer> order = new ArrayList<>(parents.size());
        BitSet met = new BitSet();
        Deque<Integer> path = new ArrayDeque<>();
        for (int start = 0; start < parents.size(); start = met.nextClearBit(start)) {
            met.set(start);
            path.push(start);
            while (!path.isEmpty()) {
                Integer next = parents.get(path.getFirst()).stream()
                        .filter(parent -> !met.get(parent))
                        .findFirst()
                        .orElse(null);
                if (next == null) {
                    order.add(path.pop());
                } else {
                    met.set(next);
                    path.push(next);
                }
            }
        }
        return order;
    }
}
