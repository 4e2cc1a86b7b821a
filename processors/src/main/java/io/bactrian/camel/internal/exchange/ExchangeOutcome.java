package io.bactrian.camel.internal.exchange;

import io.bactrian.camel.DuplicateKeyProcessor;
import io.bactrian.internal.apply.Count;
import java.util.List;
import java.util.Map;
import org.apache.camel.Message;

/** What became of the rows of one exchange. */
public record ExchangeOutcome(Map<Count, Long> counts, List<Map<String, Object>> skippedKeys, int backlogged) {
    public static final ExchangeOutcome NOTHING = new ExchangeOutcome(Map.of(), List.of(), 0);

    public void tell(Message message) {
        message.setHeader(DuplicateKeyProcessor.INSERTED, count(Count.INSERTED));
        message.setHeader(DuplicateKeyProcessor.OVERWRITTEN, count(Count.OVERWRITTEN));
        message.setHeader(DuplicateKeyProcessor.SKIPPED, count(Count.SKIPPED));
        message.setHeader(DuplicateKeyProcessor.SKIPPED_KEYS, skippedKeys);
        message.setHeader(DuplicateKeyProcessor.UPDATED, count(Count.UPDATED));
        message.setHeader(DuplicateKeyProcessor.DELETED, count(Count.DELETED));
        message.setHeader(DuplicateKeyProcessor.BACKLOGGED, backlogged);
    }

    private int count(Count count) {
        return Math.toIntExact(counts.getOrDefault(count, 0L));
    }
}
