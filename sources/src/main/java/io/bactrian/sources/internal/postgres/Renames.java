package io.bactrian.sources.internal.postgres;

import io.bactrian.internal.source.Feed;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The entities whose table was changed while it had another name. Each is reloaded once a table has its name again,
 * which may be so soon that no look at the catalog ever finds it gone.
 */
final class Renames {
    private final PostgresCatalog catalog;
    private final Queue<String> heard = new ConcurrentLinkedQueue<>();
    private final Set<String> away = new HashSet<>();

    Renames(PostgresCatalog catalog) {
        this.catalog = catalog;
    }

    /** Any thread may call it. */
    void add(String entity) {
        heard.add(entity);
    }

    /** Call it on the pipeline's thread, before the position moves past what was heard. */
    void reloadReturned(Feed feed) {
        for (String entity = heard.poll(); entity != null; entity = heard.poll()) {
            away.add(entity);
            catalog.tables();
        }
        for (String entity : Set.copyOf(away)) {
            if (catalog.lastRead(entity).isPresent() && feed.copy(entity) != null) {
                feed.revisions()
                        .refill(
                                entity,
                                "Its table was changed while it had another name."
                                        + " Rows that the source has deleted meanwhile stay in the target.");
                away.remove(entity);
            }
        }
    }
}
