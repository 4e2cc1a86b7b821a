package io.bactrian.sources.internal.relational;

import io.bactrian.internal.source.Feed;
import java.util.function.BiConsumer;

/**
 * Where a reader of the log reports that it cannot carry a change of one entity. Both take the entity and the reason.
 *
 * @param stop as {@link Feed#undecodable}
 * @param doubt as {@link Feed#doubt}
 */
public record EntityAlerts(BiConsumer<String, String> stop, BiConsumer<String, String> doubt) {
    /** For a reader that only wants to know which keys changed. */
    static final EntityAlerts NONE = new EntityAlerts((entity, reason) -> {}, (entity, reason) -> {});
}
