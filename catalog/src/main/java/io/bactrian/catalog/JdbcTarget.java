package io.bactrian.catalog;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.session.CatalogTarget;
import io.bactrian.catalog.internal.session.SessionFactory;
import io.bactrian.spi.Session;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A SQL database as a target. The product is recognised from the first connection. */
public final class JdbcTarget implements CatalogTarget {
    private final SessionFactory connector;

    JdbcTarget(String name, DataSource dataSource, Catalog catalog, @Nullable String targetId) {
        connector = SessionFactory.of(name, dataSource, catalog, targetId);
    }

    /**
     * Connects to nothing yet.
     *
     * @param name what messages call it
     * @param targetId the id of a catalog entry, to treat the database as that product; null to recognise it
     * @throws ConfigurationException if {@code targetId} names no SQL target
     */
    public static JdbcTarget of(String name, DataSource dataSource, @Nullable String targetId) {
        return new JdbcTarget(name, dataSource, Catalog.load(), targetId);
    }

    @Override
    public String name() {
        return connector.name();
    }

    @Override
    public Session open() {
        return connector.open();
    }

    /** The product's entry. Until the product is known this connects, and fails as {@link #open} does. */
    @Override
    public CatalogEntry entry() {
        return connector.dialect().entry();
    }
}
