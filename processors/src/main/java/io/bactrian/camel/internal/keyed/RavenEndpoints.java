package io.bactrian.camel.internal.keyed;

import io.bactrian.camel.internal.endpoints.TargetRequest;
import io.bactrian.catalog.internal.documents.SharedClient;
import io.bactrian.catalog.internal.keyed.KeyedSink;
import io.bactrian.catalog.internal.ravendb.RavenStore;
import io.bactrian.spi.ChangeSink;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.ravendb.client.documents.IDocumentStore;

/** Reads {@code ravendb:http://host:port/database}. */
final class RavenEndpoints {
    private static final Pattern ADDRESS = Pattern.compile("ravendb:(?://)?(https?://[^/@]+)/([\\w.-]+)");

    private RavenEndpoints() {}

    static Supplier<ChangeSink> opener(TargetRequest request) {
        Matcher address = ADDRESS.matcher(request.uri());
        if (!address.matches()) {
            throw request.mistake("its address cannot be read. Write it as ravendb:http://host:8080/database.");
        }
        String url = address.group(1);
        String database = address.group(2);
        Optional<SharedClient<IDocumentStore>> bean = ClientBeans.find(request, IDocumentStore.class);
        if (bean.isEmpty() && url.startsWith("https")) {
            throw request.mistake("over HTTPS, RavenDB needs a client certificate. Set client to an initialized"
                    + " DocumentStore bean that has it.");
        }
        return () -> new KeyedSink<>(
                new RavenStore(request.name(), bean.orElseGet(() -> RavenStore.client(url, database)), database));
    }
}
