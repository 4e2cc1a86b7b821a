package io.bactrian.catalog.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.catalog.JsonStore;
import io.bactrian.catalog.JsonStore.Edit;
import io.bactrian.catalog.JsonStoreProvider;
import io.bactrian.catalog.contract.Subject.Gap;
import io.bactrian.catalog.internal.documents.JsonStoreAdapter;
import io.bactrian.catalog.internal.split.StateStores;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every {@link JsonStore} does. Its author's subclass says where an empty store is. */
public abstract class JsonStoreContract extends DocumentContract {
    /** The id of the provider's entry. It is looked up as a route's would be, so its registration is tested too. */
    protected abstract String id();

    /** What a route would put after {@code bactrian:<id>:}. */
    protected abstract String address();

    protected Map<String, String> options() {
        return Map.of();
    }

    private JsonStoreProvider provider() {
        return JsonStoreProvider.find(id())
                .orElseThrow(() -> new AssertionError("No JsonStoreProvider with the id " + id()
                        + " is listed in META-INF/services/io.bactrian.catalog.TargetProvider"));
    }

    @Override
    protected final Target target() {
        return JsonStoreAdapter.target(id(), provider(), address(), options(), StateStores.embedded());
    }

    @Override
    protected Set<Gap> gaps() {
        return Set.of(Gap.TRANSACTIONS, Gap.KEYLESS_TABLES, Gap.UNIQUE);
    }

    @Test
    void anInsertNeverReplacesWhatIsThere() {
        String table = Bench.unique("t");
        try (JsonStore store = provider().open(address(), options())) {
            store.write(table, List.of(new Edit("1", null, "{\"id\":1}")));
            assertThatThrownBy(() -> store.write(table, List.of(new Edit("1", null, "{\"id\":2}"))))
                    .isInstanceOfSatisfying(
                            RefusalException.class,
                            refusal -> assertThat(refusal.isDuplicate()).isTrue());
            assertThat(store.get(table, List.of("1", "2"))).containsOnlyKeys("1");
            assertThat(store.get(table, List.of("1")).get("1")).isEqualToIgnoringWhitespace("{\"id\":1}");
        }
    }

    @Test
    void keysAndTablesStayApartAndJsonComesBackAsWritten() {
        String table = Bench.unique("t");
        String json = "{\"z\":12345678901234567890.10,\"a\":\"å🐫\",\"n\":null}";
        List<String> keys = List.of("a", "A", "a ", "../a", "a:b", "*", "å🐫", "k".repeat(200));
        try (JsonStore store = provider().open(address(), options())) {
            store.write(
                    table, keys.stream().map(key -> new Edit(key, null, json)).toList());
            store.write(table + "0", List.of(new Edit("other", null, json)));
            List<String> scanned = new ArrayList<>();
            store.scan(table, (key, found) -> scanned.add(key));
            assertThat(scanned).containsExactlyInAnyOrderElementsOf(keys);
            assertThat(store.get(table, keys).values())
                    .hasSameSizeAs(keys)
                    .allSatisfy(found -> assertThat(found).isEqualToIgnoringWhitespace(json));
        }
    }

    @Test
    void aScanReachesEveryKeyWhileItsRowsAreDeleted() {
        String table = Bench.unique("t");
        List<String> keys = IntStream.range(0, 1500).mapToObj(Integer::toString).toList();
        try (JsonStore store = provider().open(address(), options())) {
            store.write(
                    table, keys.stream().map(key -> new Edit(key, null, "{}")).toList());
            store.scan(table, (key, json) -> store.write(table, List.of(new Edit(key, json, null))));
            assertThat(store.get(table, keys)).isEmpty();
        }
    }
}
