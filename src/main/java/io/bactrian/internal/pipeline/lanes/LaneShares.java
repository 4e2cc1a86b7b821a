package io.bactrian.internal.pipeline.lanes;

import io.bactrian.Change;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.order.Footprint;
import io.bactrian.internal.order.Partitioner;
import io.bactrian.internal.pipeline.entity.Admission;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Divides a write into shares that do not depend on each other: by the rows they touch, or with subtasks by table. */
final class LaneShares {
    private record Numbered(long sequence, String entity) {}

    private LaneShares() {}

    /** Each share has its changes in source order. Changes that go to the backlog are in none. */
    static List<List<Piece>> of(Iterable<Piece> pieces, Admission admission, Bindings bindings, TargetOptions options) {
        Partitioner<Numbered> partitioner = new Partitioner<>();
        Map<Numbered, List<Change>> parts = new LinkedHashMap<>();
        for (Piece piece : pieces) {
            if (piece.transaction().snapshot()) {
                return List.of(); // a replay would cut its batches elsewhere
            }
            piece.changes().stream()
                    .filter(change -> admission.passes(change.entity(), piece.sequence()))
                    .forEach(change -> parts.computeIfAbsent(
                                    new Numbered(piece.sequence(), change.entity()), unused -> new ArrayList<>())
                            .add(change));
        }
        parts.forEach((part, changes) -> {
            Footprint footprint = partitioner.add(part, part.entity(), changes.size());
            for (Change change : changes) {
                Binding binding = bindings.get(change.shape());
                binding.touch(footprint, change);
                if (options.subtasks() > 1) {
                    footprint.claim(binding.table().id());
                }
                if (binding.table().deferrable()) {
                    footprint.claim(
                            part.sequence()); // only the whole transaction is known to satisfy its deferred constraints
                }
            }
        });
        List<List<Piece>> shares = new ArrayList<>();
        Map<Numbered, Integer> places = new HashMap<>();
        for (List<Numbered> lane : partitioner.lanes(options.applyThreads() * options.subtasks())) {
            lane.forEach(part -> places.put(part, shares.size()));
            shares.add(new ArrayList<>());
        }
        for (Piece piece : pieces) {
            Map<Integer, List<Change>> own = new HashMap<>();
            for (Change change : piece.changes()) {
                Integer place = places.get(new Numbered(piece.sequence(), change.entity()));
                if (place != null) {
                    own.computeIfAbsent(place, unused -> new ArrayList<>()).add(change);
                }
            }
            own.forEach((place, changes) ->
                    shares.get(place).add(new Piece(piece.sequence(), piece.transaction(), changes)));
        }
        return shares;
    }
}
