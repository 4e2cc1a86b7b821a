package io.bactrian.camel.internal.exchange;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.camel.DuplicateKeyException;
import io.bactrian.camel.internal.exchange.rows.ChangeMaker;
import io.bactrian.camel.internal.exchange.rows.RowDestination;
import io.bactrian.camel.internal.exchange.rows.UnreadableCellException;
import io.bactrian.internal.Values;
import io.bactrian.internal.apply.StopException;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;

/** Says why an exchange was not written. The core's own remedies are for a pipeline, which can be resumed. */
record Refusals(RowDestination destination, Exchange exchange, int items) {
    private static final String NOTHING_WRITTEN = " Nothing of this exchange was written.";

    /** A field of the item at this position cannot be read. */
    RefusalException unreadable(int item, UnreadableCellException cell) {
        return RefusalException.other(
                "Cannot write " + row(item).orElse("the row") + " to \""
                        + destination.target().name() + "\": " + cell.getMessage() + NOTHING_WRITTEN,
                null,
                null);
    }

    /**
     * A row that the core stopped on.
     *
     * @param last the refusal that the target gave last, which a duplicate that was looked up does not have
     * @param positions the position of each change's item, in the order of the changes
     */
    RuntimeException stopped(
            StopException stop,
            Table table,
            Optional<RefusalException> last,
            ChangeMaker intake,
            List<Map.Entry<Change, Integer>> positions) {
        ExceptionRecord record = stop.record().orElse(null);
        String place = positions.stream()
                .filter(change -> record != null && isOf(record, change.getKey()))
                .findFirst()
                .flatMap(change -> row(change.getValue()))
                .map(row -> " That is " + row + ".")
                .orElse("");
        String message = Values.oneLine(stop.reason() + place + NOTHING_WRITTEN);
        if (record == null) {
            return RefusalException.other(message, null, table.id());
        }
        return switch (record.kind()) {
            case INSERT_EXISTS, UPDATE_EXISTS -> {
                DuplicateKeyException duplicate = new DuplicateKeyException(
                        message + " Handle it with onException, or choose another insertConflictStrategy.",
                        table.id(),
                        intake.present(record.key()),
                        intake.present(Objects.requireNonNullElse(record.incomingRow(), Map.of())),
                        intake.present(Objects.requireNonNullElse(record.existingRow(), Map.of())));
                last.filter(RefusalException::isDuplicate)
                        .map(Throwable::getCause)
                        .or(() -> destination.duplicateError(record.error()))
                        .ifPresent(duplicate::initCause);
                yield duplicate;
            }
            default ->
                RefusalException.other(
                        message,
                        last.filter(refusal -> refusal.getMessage().equals(record.error()))
                                .map(Throwable::getCause)
                                .orElse(null),
                        table.id());
        };
    }

    /** Counted from 1, without a file's header. A body of one row has a number only if a splitter gave it one. */
    private Optional<String> row(int item) {
        Integer split = exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX, Integer.class);
        return items == 1 && split != null
                ? Optional.of("row " + (split + 1))
                : items > 1 || exchange.getIn().getBody() instanceof Collection
                        ? Optional.of("row " + (item + 1))
                        : Optional.empty();
    }

    /** A record has the table's spelling of the columns, and only those that the table has. */
    private static boolean isOf(ExceptionRecord record, Change change) {
        Map<String, Object> recorded = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        recorded.putAll(Objects.requireNonNullElse(record.incomingRow(), record.key()));
        return !recorded.isEmpty()
                && change.operation() != Operation.TRUNCATE
                && change.row().entrySet().stream()
                        .filter(field -> recorded.containsKey(field.getKey()))
                        .allMatch(field -> Objects.equals(
                                Values.identity(field.getValue()), Values.identity(recorded.get(field.getKey()))));
    }
}
