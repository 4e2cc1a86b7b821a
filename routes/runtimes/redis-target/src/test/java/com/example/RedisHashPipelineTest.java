package com.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.bactrian.testkit.Daemons;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.Server;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

class RedisHashPipelineTest {
    private final String target = "bactrian:redis-hash:" + Daemons.HOST + ":" + Daemons.redis();

    @Test
    void replicatesAndFollowsEachTablesStrategy(@TempDir Path state) throws Exception {
        try (Database source = Server.postgres().newDatabase();
                Jedis redis = new Jedis(Daemons.HOST, Daemons.redis());
                CamelContext camel = new DefaultCamelContext()) {
            for (String table : new String[] {"orders", "customers"}) {
                source.execute(
                        "create table " + table + " (id int primary key, note text)",
                        "insert into " + table + " values (1, 'copied')");
                redis.hset("shop." + table, "2", row(2, "kept"));
            }
            String from = "bactrian:debezium-postgres:shop?databaseHostname=%s&databasePort=%d&databaseDbname=%s"
                            .formatted(source.host(), source.port(), source.name())
                    + "&databaseUser=" + source.user() + "&databasePassword=" + source.password();
            String to = target + "?prefix=shop.&stateStore=file:" + state
                    + "&insertConflictStrategy=UPSERT&entity.public.customers.insertConflictStrategy=SKIP";
            RouteBuilder.addRoutes(camel, routes -> routes.from(from).id("shop").to(to));
            camel.start();
            expect(redis, "shop.orders", Map.of("1", row(1, "copied"), "2", row(2, "kept")));

            for (String table : new String[] {"orders", "customers"}) {
                source.execute(
                        "insert into " + table + " values (2, 'new')", "update " + table + " set id = 3 where id = 1");
            }
            expect(redis, "shop.orders", Map.of("2", row(2, "new"), "3", row(3, "copied")));
            expect(redis, "shop.customers", Map.of("2", row(2, "kept"), "3", row(3, "copied")));
            source.execute("truncate orders");
            expect(redis, "shop.orders", Map.of());
        }
    }

    @Test
    void refusesAnOptionThatNobodyKnows() throws Exception {
        try (CamelContext camel = new DefaultCamelContext()) {
            camel.start();
            assertThatThrownBy(() -> camel.getEndpoint(target + "?colour=red"))
                    .hasMessageContaining("Unknown option colour");
        }
    }

    private static String row(int id, String note) {
        return "{\"id\":" + id + ",\"note\":\"" + note + "\"}";
    }

    private static void expect(Jedis redis, String hash, Map<String, String> rows) {
        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(redis.hgetAll(hash)).isEqualTo(rows));
    }
}
