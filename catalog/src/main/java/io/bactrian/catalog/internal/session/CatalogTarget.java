package io.bactrian.catalog.internal.session;

import io.bactrian.catalog.CatalogEntry;
import io.bactrian.spi.Target;

/** A target that knows its place in the catalog. */
public interface CatalogTarget extends Target {
    /** Until the product is known this may connect, and then fails as {@link #open} does. */
    CatalogEntry entry();
}
