package io.bactrian.catalog.internal.singlestore;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UnenforcedKeysTest {
    @Test
    void anUnenforcedKeyIsLeftOutAndNamed() {
        List<UniqueIndex> keys = Stream.of("PRIMARY", "by`code")
                .map(name -> new UniqueIndex(name, List.of(), true, false))
                .toList();
        Table table = SingleStore.enforced(new Table("shop", "t", List.of(), keys, List.of(), false, false), """
                CREATE TABLE `t` (
                  PRIMARY KEY (`id`),
                  UNIQUE KEY `by``code` (`code`) USING HASH UNENFORCED RELY,
                  SORT KEY `id` (`id`)
                )
                """);
        assertThat(table.uniqueIndexes()).containsExactly(keys.get(0));
        assertThat(table.unenforced()).contains("by`code is UNENFORCED");
    }
}
