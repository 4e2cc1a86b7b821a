package io.bactrian.internal.order;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

class PartitionerTest {
    private final Partitioner<String> partitioner = new Partitioner<>();

    @Test
    void childrenOfOneParentRunApartUntilTheParentChanges() {
        partitioner.add("child 1", "", 1).use("parent");
        partitioner.add("child 2", "", 1).use("parent");
        assertThat(partitioner.lanes(2)).containsExactly(List.of("child 1"), List.of("child 2"));

        partitioner.add("parent", "", 1).claim("parent");
        assertThat(partitioner.lanes(2)).containsExactly(List.of("child 1", "child 2", "parent"));
    }

    @Test
    void anItemThatTouchesTwoOthersJoinsThem() {
        partitioner.add("a", "", 1).claim("x");
        partitioner.add("alone", "", 1).claim("z");
        partitioner.add("b", "", 1).claim("y");
        Footprint both = partitioner.add("both", "", 1);
        both.claim("x");
        both.claim("y");
        assertThat(partitioner.lanes(4)).containsExactly(List.of("a", "b", "both"), List.of("alone"));
    }

    @Test
    void lanesAreBalancedByWeight() {
        List.of("a", "b", "c").forEach(item -> partitioner.add(item, "", 1).claim(item));
        partitioner.add("heavy", "", 3).claim("heavy");
        assertThat(partitioner.lanes(2)).containsExactlyInAnyOrder(List.of("heavy"), List.of("a", "b", "c"));
    }

    @Test
    void independentItemsOfOneKindShareALane() {
        for (int i = 0; i < 400; i++) {
            partitioner.add(i % 8 + ":" + i, "t" + i % 8, 1).claim(i);
        }
        assertThat(partitioner.lanes(4)).hasSize(4).allSatisfy(lane -> {
            assertThat(lane).hasSize(100);
            assertThat(lane.stream().map(item -> item.charAt(0)).distinct()).hasSize(2);
        });
    }

    @Test
    void noItemsNeedNoLane() {
        assertThat(partitioner.lanes(4)).isEmpty();
    }

    @Test
    void everyItemIsInOneLaneAfterAllThatItDependsOn() {
        for (long seed = 0; seed < 500; seed++) {
            List<Work> items = Work.random(seed);
            Partitioner<Work> random = new Partitioner<>();
            items.forEach(item -> item.touch(random.add(item, "t" + item.number() % 3, 1 + item.number() % 5)));
            List<List<Work>> lanes = random.lanes(4);
            assertThat(lanes).hasSizeLessThanOrEqualTo(4);
            assertThat(lanes.stream().flatMap(List::stream)).containsExactlyInAnyOrderElementsOf(items);
            for (List<Work> lane : lanes) {
                assertThat(lane).isNotEmpty().isSortedAccordingTo(Comparator.comparing(Work::number));
                for (Work item : lane) {
                    assertThat(items.stream().filter(item::mustFollow))
                            .as("seed %d, %s", seed, item)
                            .allMatch(lane::contains);
                }
            }
        }
    }
}
