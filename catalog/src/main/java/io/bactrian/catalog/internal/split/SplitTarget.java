package io.bactrian.catalog.internal.split;

import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.internal.session.CatalogTarget;
import io.bactrian.spi.ChangeSink;
import io.bactrian.spi.Session;
import io.bactrian.spi.Target;
import java.util.function.Supplier;

/** A target whose pipelines keep their state somewhere else. */
public final class SplitTarget implements CatalogTarget {
    private final Target rows;
    private final Supplier<CatalogEntry> entry;
    private final StateStores stores;

    public SplitTarget(Target rows, Supplier<CatalogEntry> entry, StateStores stores) {
        this.rows = rows;
        this.entry = entry;
        this.stores = stores;
    }

    /** A target that is only written to. A session opens its sink when it first needs it. */
    public static SplitTarget of(String name, CatalogEntry entry, Supplier<ChangeSink> opener, StateStores stores) {
        Target sinks = new Target() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public Session open() {
                return new SinkSession(opener);
            }
        };
        return new SplitTarget(sinks, () -> entry, stores);
    }

    /** Joins one session with the state. */
    public static Session join(Session rows, StateStores stores) {
        return new SplitSession(rows, stores);
    }

    @Override
    public String name() {
        return rows.name();
    }

    @Override
    public Session open() {
        return join(rows.open(), stores);
    }

    @Override
    public CatalogEntry entry() {
        return entry.get();
    }
}
