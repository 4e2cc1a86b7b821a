package io.bactrian.camel.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.testkit.Daemons;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** A real Redis. */
class RedisTargetTest extends KeyedContract {
    private final int port = Daemons.redis();

    private <T> T redis(Function<Jedis, T> work) {
        try (Jedis redis = new Jedis(Daemons.HOST, port, 60_000)) {
            return work.apply(redis);
        }
    }

    @Override
    protected String uri() {
        return "bactrian:spring-redis:" + Daemons.HOST + ":" + port + "?";
    }

    @Override
    protected List<Map<String, String>> read(String table) {
        return redis(redis -> redis.keys(table + ":*").stream()
                .filter(key -> redis.type(key).equals("hash"))
                .map(redis::hgetAll)
                .toList());
    }

    @Override
    protected String provokeRefusal() {
        redis(redis -> redis.set("refused:2", "no hash"));
        return "'b'";
    }

    @Override
    protected String refusalWords() {
        return "WRONGTYPE";
    }

    @Override
    protected Map<String, String> kinds() {
        return Map.of(
                "id",
                "9007199254740993",
                "price",
                "1.25",
                "yes",
                "true",
                "day",
                "2025-03-30",
                "at",
                "2025-10-26T00:30:00.000001Z",
                "doc",
                "{\"a\": [1]}");
    }

    @Test
    void anOptionThatNeedsALookUpIsRefused() {
        assertThat(refusal(() -> route("direct:in", route -> route.to(uri() + "updateMissingStrategy=FAIL"))))
                .contains("updateMissingStrategy=FAIL", "no look-up");
    }
}
