package io.bactrian.internal.order;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Shares items among lanes that can run at once: items that depend on each other, however remotely, share a lane. */
public final class Partitioner<T> {
    /** A cluster of dependent items is heavy if a lane has room for fewer than this many like it. */
    private static final int HEAVY = 8;

    private final List<T> items = new ArrayList<>();
    private final List<Integer> weights = new ArrayList<>();
    private final List<String> kinds = new ArrayList<>();
    private final List<Integer> parents = new ArrayList<>();
    private final Map<Object, Integer> claimed = new HashMap<>();
    private final Map<Object, List<Integer>> used = new HashMap<>();

    /** Adds the next item, and returns where to say what it touches. Each kind costs a lane that has it some statements. */
    public Footprint add(T item, String kind, int weight) {
        kinds.add(kind);
        int index = items.size();
        items.add(item);
        weights.add(weight);
        parents.add(index);
        return new Footprint() {
            @Override
            public void claim(Object resource) {
                Integer other = claimed.putIfAbsent(resource, index);
                if (other != null) {
                    join(other, index);
                }
            }

            @Override
            public void use(Object resource) {
                List<Integer> users = used.computeIfAbsent(resource, unused -> new ArrayList<>());
                if (users.isEmpty() || users.get(users.size() - 1) != index) {
                    users.add(index);
                }
            }
        };
    }

    /** At most this many lanes of about equal weight, none empty, each with its items in their order. */
    public List<List<T>> lanes(int count) {
        used.forEach((resource, users) -> {
            Integer claimer = claimed.get(resource);
            if (claimer != null) {
                users.forEach(user -> join(claimer, user));
            }
        });
        Map<Integer, Long> clusters = new TreeMap<>();
        for (int i = 0; i < items.size(); i++) {
            clusters.merge(root(i), (long) weights.get(i), Long::sum);
        }
        int[] laneOf = assign(clusters, count);
        Map<Integer, List<T>> lanes = new TreeMap<>();
        for (int i = 0; i < items.size(); i++) {
            lanes.computeIfAbsent(laneOf[root(i)], unused -> new ArrayList<>()).add(items.get(i));
        }
        return List.copyOf(lanes.values());
    }

    /** Heavy clusters go to the lightest lane. The others then fill one lane after another, kind by kind. */
    private int[] assign(Map<Integer, Long> clusters, int count) {
        long level = Math.floorDiv(
                clusters.values().stream().mapToLong(Long::longValue).sum() + count - 1, count);
        long[] load = new long[count];
        int[] laneOf = new int[items.size()];
        Map<Boolean, List<Map.Entry<Integer, Long>>> byWeight = clusters.entrySet().stream()
                .collect(Collectors.partitioningBy(cluster -> cluster.getValue() * HEAVY > level));
        List<Map.Entry<Integer, Long>> heavy = new ArrayList<>(byWeight.getOrDefault(true, List.of()));
        heavy.sort(Map.Entry.<Integer, Long>comparingByValue().reversed());
        for (Map.Entry<Integer, Long> cluster : heavy) {
            int lightest = 0;
            for (int lane = 1; lane < count; lane++) {
                lightest = load[lane] < load[lightest] ? lane : lightest;
            }
            load[lightest] += cluster.getValue();
            laneOf[cluster.getKey()] = lightest;
        }
        List<Map.Entry<Integer, Long>> light = new ArrayList<>(byWeight.getOrDefault(false, List.of()));
        light.sort(Comparator.comparing(cluster -> kinds.get(cluster.getKey())));
        int lane = 0;
        for (Map.Entry<Integer, Long> cluster : light) {
            while (lane < count - 1 && load[lane] >= level) {
                lane++;
            }
            load[lane] += cluster.getValue();
            laneOf[cluster.getKey()] = lane;
        }
        return laneOf;
    }

    private void join(int a, int b) {
        parents.set(root(b), root(a));
    }

    private int root(int item) {
        int at = item;
        while (parents.get(at) != at) {
            parents.set(at, parents.get(parents.get(at)));
            at = parents.get(at);
        }
        return at;
    }
}
