package io.bactrian.catalog.internal.documents;

import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.internal.session.CatalogTarget;
import io.bactrian.catalog.internal.split.SplitTarget;
import io.bactrian.catalog.internal.split.StateStores;
import io.bactrian.spi.Session;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * A database of documents as a target. Its client is made for the first session, and shared by all.
 *
 * @param <C> the client
 */
public final class DocumentTarget<C> implements CatalogTarget, AutoCloseable {
    private final String name;
    private final CatalogEntry entry;
    private final SharedClient<C> client;
    private final Function<C, DocumentStore<?>> opener;
    private final StateStores stores;
    private final AtomicBoolean doubt = new AtomicBoolean();

    /** A store that has transactions holds the state itself. {@code opener} fails as {@link #open} does. */
    public DocumentTarget(
            String name,
            CatalogEntry entry,
            SharedClient<C> client,
            Function<C, DocumentStore<?>> opener,
            StateStores stores) {
        this.name = name;
        this.entry = entry;
        this.client = client;
        this.opener = opener;
        this.stores = stores;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public CatalogEntry entry() {
        return entry;
    }

    @Override
    public Session open() {
        Session session = new DocumentSession<>(opener.apply(client.get()), doubt);
        return session.transactional() ? session : SplitTarget.join(session, stores);
    }

    @Override
    public void close() {
        client.close();
    }
}
