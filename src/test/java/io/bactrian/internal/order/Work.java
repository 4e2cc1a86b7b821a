package io.bactrian.internal.order;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An item to order: its place in the source, and the resources that it claims and uses. */
record Work(int number, char kind, Set<Integer> claims, Set<Integer> uses) {
    /** From a few resources, where nearly all depend on each other, to so many that few do. */
    static List<Work> random(long seed) {
        Random random = new Random(seed);
        int resources = 2 + random.nextInt(200);
        return IntStream.range(0, 1 + random.nextInt(60))
                .mapToObj(number -> new Work(
                        number, (char) ('a' + random.nextInt(3)), some(random, resources), some(random, resources)))
                .toList();
    }

    private static Set<Integer> some(Random random, int resources) {
        return random.ints(random.nextInt(3), 0, resources).boxed().collect(Collectors.toSet());
    }

    void touch(Footprint footprint) {
        claims.forEach(footprint::claim);
        uses.forEach(footprint::use);
    }

    /** The rule of {@link Footprint}, for one pair. */
    boolean mustFollow(Work other) {
        return other.number < number
                && !(Collections.disjoint(claims, other.claims)
                        && Collections.disjoint(claims, other.uses)
                        && Collections.disjoint(uses, other.claims));
    }
}
