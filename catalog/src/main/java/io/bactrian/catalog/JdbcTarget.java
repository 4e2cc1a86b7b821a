package io.bactrian.catalog;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.CatalogTarget;
import io.bactrian.catalog.internal.Connector;
import io.bactrian.catalog.jdbc.Dialect;
import io.bactrian.spi.Session;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A SQL database as a target. The product is recognised from the first connection. */
public final class JdbcTarget implements CatalogTarget {
    private final Connector connector;

    JdbcTarget(String name, DataSource dataSource, Catalog catalog, @Nullable String targetId) {
        connector = new Connector(
                name, dataSource, catalog.dialects(), targetId == null ? null : dialect(catalog, targetId));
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

    private static Dialect dialect(Catalog catalog, String id) {
        if (catalog.provider(id) instanceof Dialect dialect) {
            return dialect;
        }
        throw new ConfigurationException(catalog.entry(id).name() + " is not written through JDBC. Use one of: "
                + catalog.dialects().stream().map(each -> each.entry().id()).collect(Collectors.joining(", ")) + ".");
    }
}
