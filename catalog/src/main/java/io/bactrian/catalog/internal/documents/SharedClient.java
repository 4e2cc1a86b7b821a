package io.bactrian.catalog.internal.documents;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A client that is made when it is first needed, and anew if it is needed after it was closed. */
public final class SharedClient<C> implements AutoCloseable {
    private final Supplier<C> maker;
    private final Consumer<C> closer;
    private @Nullable C client;

    public SharedClient(Supplier<C> maker, Consumer<C> closer) {
        this.maker = maker;
        this.closer = closer;
    }

    /** A client that somebody else has made, and closes. */
    public static <C> SharedClient<C> borrowed(C client) {
        return new SharedClient<>(() -> client, unused -> {});
    }

    public synchronized C get() {
        if (client == null) {
            client = maker.get();
        }
        return client;
    }

    @Override
    public synchronized void close() {
        C open = client;
        client = null;
        if (open != null) {
            closer.accept(open);
        }
    }
}
