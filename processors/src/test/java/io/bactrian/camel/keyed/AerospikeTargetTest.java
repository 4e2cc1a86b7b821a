package io.bactrian.camel.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.AerospikeException;
import com.aerospike.client.Bin;
import com.aerospike.client.IAerospikeClient;
import com.aerospike.client.Key;
import com.aerospike.client.Record;
import com.aerospike.client.ResultCode;
import com.aerospike.client.ScanCallback;
import com.aerospike.client.policy.RecordExistsAction;
import com.aerospike.client.policy.WritePolicy;
import io.bactrian.testkit.Server;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The interface of Aerospike's client, over a map that behaves as its manual says. No server runs. */
class AerospikeTargetTest extends KeyedContract {
    private final Map<Key, Map<String, Object>> records = new ConcurrentHashMap<>();

    @BeforeEach
    void bindTheClient() {
        context.getRegistry()
                .bind(
                        "cluster",
                        Proxy.newProxyInstance(
                                getClass().getClassLoader(),
                                new Class<?>[] {IAerospikeClient.class},
                                (self, method, given) -> answer(method, given)));
    }

    private Object answer(Method method, Object[] given) {
        switch (method.getName()) {
            case "copyWritePolicyDefault":
                return new WritePolicy();
            case "put":
                put((WritePolicy) given[0], (Key) given[1], (Bin[]) given[2]);
                return null;
            case "delete":
                assertThat(((WritePolicy) given[0]).durableDelete).isTrue();
                return records.remove((Key) given[1]) != null;
            case "get":
                return records.containsKey((Key) given[1]) ? new Record(records.get((Key) given[1]), 1, 0) : null;
            case "scanAll":
                Map.copyOf(records).forEach((key, bins) -> {
                    if (key.setName.equals(given[2])) {
                        ((ScanCallback) given[3]).scanCallback(key, new Record(bins, 1, 0));
                    }
                });
                return null;
            case "hashCode":
                return 0;
            case "equals":
                return false;
            case "toString":
                return "cluster";
            default:
                throw new UnsupportedOperationException(method.getName());
        }
    }

    private void put(WritePolicy policy, Key key, Bin[] bins) {
        assertThat(policy.expiration).isEqualTo(-1);
        Map<String, Object> now = new HashMap<>(
                policy.recordExistsAction == RecordExistsAction.REPLACE
                        ? Map.of()
                        : records.getOrDefault(key, Map.of()));
        for (Bin bin : bins) {
            if (bin.value.estimateSize() > 1 << 20) {
                throw new AerospikeException(ResultCode.RECORD_TOO_BIG);
            }
            now.compute(bin.name, (name, old) -> bin.value.getObject());
        }
        records.put(key, now);
    }

    @Override
    protected String uri() {
        return "bactrian:aerospike:127.0.0.1:1/shop?client=#cluster&";
    }

    @Override
    protected List<Map<String, String>> read(String table) {
        return records.entrySet().stream()
                .filter(record -> record.getKey().setName.equals(table))
                .map(record -> record.getValue().entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                bin -> (table.equals("kinds")
                                                ? bin.getValue().getClass().getSimpleName() + " "
                                                : "")
                                        + bin.getValue())))
                .toList();
    }

    @Override
    protected String provokeRefusal() {
        return "repeat('x', 2000000)";
    }

    @Override
    protected String refusalWords() {
        return "Record too big";
    }

    @Override
    protected Map<String, String> kinds() {
        return Map.of(
                "id", "Long 9007199254740993",
                "price", "String 1.25",
                "yes", "Boolean true",
                "day", "String 2025-03-30",
                "at", "String 2025-10-26T00:30:00.000001Z",
                "doc", "String {\"a\": [1]}");
    }

    @Test
    void aColumnWhoseNameIsTooLongForABinStopsItsEntity() {
        source = closing(Server.postgres().newDatabase());
        source.execute("create table t (id int primary key, sixteen_letters_x int)", "insert into t values (1, 1)");
        route(sourceUri(""), route -> route.to(uri() + "stateStore=file:" + folder));
        expectStop("t", "15 bytes", "rename.sixteen_letters_x");
    }
}
