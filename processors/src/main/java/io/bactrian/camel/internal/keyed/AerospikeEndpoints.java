package io.bactrian.camel.internal.keyed;

import com.aerospike.client.AerospikeException;
import com.aerospike.client.IAerospikeClient;
import io.bactrian.camel.internal.endpoints.TargetRequest;
import io.bactrian.catalog.internal.aerospike.AerospikeStore;
import io.bactrian.catalog.internal.documents.SharedClient;
import io.bactrian.catalog.internal.keyed.KeyedSink;
import io.bactrian.spi.ChangeSink;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code aerospike:host:port/namespace}. */
final class AerospikeEndpoints {
    private static final Pattern ADDRESS = Pattern.compile("aerospike:(?://)?([^/@]+)/([^/]+)");
    private static final String FORM = "Write it as aerospike:host:3000/namespace, with commas between several hosts.";

    private AerospikeEndpoints() {}

    static Supplier<ChangeSink> opener(TargetRequest request) {
        Matcher address = ADDRESS.matcher(request.uri());
        if (!address.matches()) {
            throw request.mistake("its address cannot be read. " + FORM);
        }
        boolean durable = request.choice("durableDeletes", "true", "false").equals("true");
        int inFlight = request.writesInFlight();
        client(request, address.group(1)); // refuses a wrong option now
        return () -> new KeyedSink<>(new AerospikeStore(
                request.name(), client(request, address.group(1)), address.group(2), durable, inFlight));
    }

    private static SharedClient<IAerospikeClient> client(TargetRequest request, String hosts) {
        try {
            return ClientBeans.find(request, IAerospikeClient.class)
                    .orElseGet(() -> AerospikeStore.client(
                            hosts,
                            Objects.toString(request.options().get("username"), null),
                            Objects.toString(request.options().get("password"), null)));
        } catch (AerospikeException e) {
            throw request.mistake("its hosts cannot be read. " + FORM);
        }
    }
}
