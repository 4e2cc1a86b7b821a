package io.bactrian.camel.internal.keyed;

import io.bactrian.camel.internal.endpoints.TargetRequest;
import io.bactrian.catalog.internal.documents.SharedClient;
import java.util.Optional;

/** The option {@code client} of a store that has no Camel component: a bean that the user has set up, as for TLS. */
final class ClientBeans {
    private ClientBeans() {}

    static <C> Optional<SharedClient<C>> find(TargetRequest request, Class<C> type) {
        return Optional.ofNullable(request.options().get("client")).map(given -> {
            String name = given.toString().strip().replaceFirst("^#(bean:)?", "");
            C bean = request.context().getRegistry().lookupByNameAndType(name, type);
            if (bean == null) {
                throw request.mistake(
                        "there is no " + type.getSimpleName() + " named " + name + ". Declare it under beans.");
            }
            return SharedClient.borrowed(bean);
        });
    }
}
