package io.bactrian.catalog;

/**
 * What the catalog says of a target.
 *
 * @param id lower case, such as {@code postgresql}
 * @param reason why its support is what it is, in one sentence
 * @param transactions whether a write and its checkpoint are committed together; on MongoDB, only by a replica set
 * @param camelScheme the Camel component that reaches it; empty if Camel has none
 * @param bulkLoader the loader that the apply mode BULK uses; empty if it writes the ordinary way
 */
public record CatalogEntry(
        String id,
        String name,
        Support support,
        String reason,
        boolean transactions,
        String camelScheme,
        String bulkLoader,
        Evidence evidence) {

    /** Whether {@code insertConflictStrategy} can take effect. */
    public enum Support {
        SUPPORTED,
        /** Only on those tables or collections whose key is enforced. */
        PER_OBJECT,
        /** The target never refuses a duplicate. */
        NOT_APPLICABLE
    }

    /** What Bactrian's tests write to in place of the target. */
    public enum Evidence {
        REAL_SERVER,
        /** An emulator, a mock by the maker, or a related product. */
        EMULATOR,
        /** Nothing: Bactrian follows the vendor's documentation. */
        DOCUMENTATION
    }

    /** A transactional SQL database that enforces its keys. */
    public static CatalogEntry sql(String id, String name, String reason, Evidence evidence) {
        return new CatalogEntry(id, name, Support.SUPPORTED, reason, true, "jdbc", "", evidence);
    }

    public CatalogEntry withSupport(Support other) {
        return new CatalogEntry(id, name, other, reason, transactions, camelScheme, bulkLoader, evidence);
    }

    public CatalogEntry withBulkLoader(String loader) {
        return new CatalogEntry(id, name, support, reason, transactions, camelScheme, loader, evidence);
    }
}
