package io.bactrian.camel.internal.keyed;

import io.bactrian.camel.internal.endpoints.TargetRequest;
import io.bactrian.catalog.internal.keyed.KeyedSink;
import io.bactrian.catalog.internal.redis.RedisStore;
import io.bactrian.spi.ChangeSink;
import java.util.function.Supplier;
import org.apache.camel.component.redis.RedisComponent;
import org.apache.camel.component.redis.RedisEndpoint;
import org.apache.camel.support.EndpointHelper;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.RedisTemplate;

/** Finds the server or the connections of a stock {@code spring-redis:} endpoint. */
final class RedisEndpoints {
    private RedisEndpoints() {}

    static Supplier<ChangeSink> opener(TargetRequest request) {
        RedisEndpoint endpoint = (RedisEndpoint) request.endpoint();
        RedisConnectionFactory borrowed = borrowed(request, (RedisComponent) endpoint.getComponent());
        String[] address = endpoint.getServiceUrl().split(":", -1);
        if (borrowed == null && !address[1].matches("\\d+")) {
            throw request.mistake("it names no server. Write spring-redis:host:port, or set connectionFactory.");
        }
        return () -> new KeyedSink<>(
                borrowed != null
                        ? RedisStore.borrowing(request.name(), borrowed)
                        : RedisStore.at(request.name(), address[0], Integer.parseInt(address[1])));
    }

    /** The stock endpoint does not show its configuration, so its references are resolved again. */
    private static @Nullable RedisConnectionFactory borrowed(TargetRequest request, RedisComponent component) {
        Object given = request.options()
                .getOrDefault("redisTemplate", request.options().get("connectionFactory"));
        Object bean = given instanceof String reference
                ? EndpointHelper.resolveReferenceParameter(request.context(), reference, Object.class)
                : given != null ? given : component.getRedisTemplate();
        return bean instanceof RedisTemplate<?, ?> template
                ? template.getRequiredConnectionFactory()
                : (RedisConnectionFactory) bean;
    }
}
