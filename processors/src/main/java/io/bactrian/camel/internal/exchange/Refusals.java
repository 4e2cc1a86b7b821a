package io.bactrian.camel.internal.exchange;

import io.bactrian.camel.DuplicateKeyException;
import io.bactrian.camel.internal.exchange.rows.ChangeMaker;
import io.bactrian.internal.Values;
import io.bactrian.internal.apply.StopException;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Says why an exchange was not written. The core's own words are for a pipeline, which can be resumed. */
final class Refusals {
    private Refusals() {}

    /** {@code last} is the refusal that the target gave last, which a duplicate that was looked up does not have. */
    static RuntimeException of(StopException stop, Table table, Optional<RefusalException> last, ChangeMaker intake) {
        ExceptionRecord record = stop.record().orElseThrow();
        String said =
                stop.getMessage().replaceFirst("(?s)(.*)\\. [^.]* and resume, or resume once with [A-Z or]+\\.$", "$1");
        String message = Values.oneLine(said + ". Nothing of this exchange was written.");
        return switch (record.kind()) {
            case INSERT_EXISTS, UPDATE_EXISTS ->
                new DuplicateKeyException(
                        message + " Handle it with onException, or choose another insertConflictStrategy.",
                        table.id(),
                        intake.present(record.key()),
                        intake.present(Objects.requireNonNullElse(record.incomingRow(), Map.of())),
                        intake.present(Objects.requireNonNullElse(record.existingRow(), Map.of())));
            default ->
                RefusalException.other(
                        message,
                        last.filter(refusal -> refusal.getMessage().equals(record.error()))
                                .map(Throwable::getCause)
                                .orElse(null),
                        table.id());
        };
    }
}
