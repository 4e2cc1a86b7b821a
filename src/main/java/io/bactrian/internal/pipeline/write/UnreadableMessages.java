package io.bactrian.internal.pipeline.write;

import io.bactrian.Change;
import io.bactrian.internal.Ids;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.apply.StopException;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.source.Unreadable;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.Notification;
import io.bactrian.spi.StateStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** What a commit does when it reaches the stand-in for a message that could not be read. */
final class UnreadableMessages {
    private UnreadableMessages() {}

    /** Stops the entity, or records the message and drops it. */
    static void meet(Change change, long sequence, Rules rules, PendingState pending, StateStore store) {
        String reason = Unreadable.reason(change);
        ExceptionRecord record = new ExceptionRecord(
                Ids.next(),
                change.entity(),
                Instant.now(),
                ExceptionRecord.Kind.ERROR,
                rules.discard() ? ExceptionRecord.Resolution.DISCARDED : ExceptionRecord.Resolution.STOPPED,
                Map.of(),
                Map.of("message", Unreadable.message(change)),
                null,
                "",
                reason,
                change.transaction().id(),
                change.transaction().position());
        if (!rules.discard()) {
            throw new StopException(
                    change.shape(), sequence, reason + " Resume once with DISCARD to record it and go on.", record);
        }
        store.record(List.of(record));
        pending.edit(change.entity()).counts[Count.DISCARDED.ordinal()]++;
        pending.say(
                Notification.Level.WARNING,
                change.entity(),
                "Changes not applied to " + change.entity(),
                "The message at " + change.transaction().position()
                        + " was recorded instead of applied; see bactrian_exceptions.");
    }
}
