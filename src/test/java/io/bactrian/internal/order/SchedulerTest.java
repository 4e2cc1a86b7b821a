package io.bactrian.internal.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.order.Scheduler.Group;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchedulerTest {
    private final Scheduler<String, Integer> scheduler = new Scheduler<>();
    private int added;

    private void add(String kind, boolean keepsOrder, String claimed, String... used) {
        scheduler.add(kind, keepsOrder, ++added, footprint -> {
            footprint.claim(claimed);
            List.of(used).forEach(footprint::use);
        });
    }

    private List<String> groups() {
        return scheduler.groups().stream()
                .map(group -> group.kind() + group.items() + (group.ordered() ? " in order" : ""))
                .toList();
    }

    @Test
    void interleavedParentsAndChildrenBecomeTwoGroups() {
        for (int i = 0; i < 3; i++) {
            add("parent", false, "p" + i);
            add("child", false, "c" + i, "p" + i);
        }
        assertThat(groups()).containsExactly("parent[1, 3, 5]", "child[2, 4, 6]");
    }

    @Test
    void aParentIsDeletedAfterAllThatUseItAndInsertedAgainAfterThat() {
        add("insert", false, "c1", "p");
        add("insert", false, "c2", "p");
        add("delete", false, "p");
        add("insert", false, "p");
        add("insert", false, "unrelated");
        assertThat(groups()).containsExactly("insert[1, 2, 5]", "delete[3]", "insert[4]");
    }

    @Test
    void laterRoundsOfManyKeysStayUnordered() {
        for (int key = 0; key < 50; key++) {
            for (int round = 0; round < 3; round++) {
                add("update", false, "k" + key);
            }
        }
        assertThat(scheduler.groups()).hasSize(3).noneMatch(Group::ordered);
    }

    @Test
    void aHotRowTakesOneOrderedGroupAndLeavesTheOthersUnordered() {
        for (int i = 0; i < 12; i++) {
            add("update", false, "hot");
            add("update", false, "cold" + i);
        }
        assertThat(groups())
                .containsExactly(
                        "update[1, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24]",
                        "update[3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23] in order");
    }

    @Test
    void aKindThatKeepsItsOrderAnywayNeedsNoSecondGroup() {
        add("insert", true, "manager");
        add("insert", true, "clerk", "manager");
        assertThat(groups()).containsExactly("insert[1, 2]");
    }

    @Test
    void noItemRunsBeforeOrBesideOneThatItDependsOn() {
        for (long seed = 0; seed < 500; seed++) {
            List<Work> items = Work.random(seed);
            Scheduler<Character, Work> random = new Scheduler<>();
            items.forEach(item -> random.add(item.kind(), item.kind() == 'a', item, item::touch));
            List<Work> done = new ArrayList<>();
            for (Group<Character, Work> group : random.groups()) {
                List<Work> before = List.copyOf(done);
                for (Work item : group.items()) {
                    assertThat(item.kind()).isEqualTo(group.kind());
                    List<Work> finished = group.ordered() || item.kind() == 'a' ? done : before;
                    assertThat(items.stream().filter(item::mustFollow))
                            .as("seed %d, %s", seed, item)
                            .allMatch(finished::contains);
                    done.add(item);
                }
            }
            assertThat(done).containsExactlyInAnyOrderElementsOf(items);
        }
    }
}
