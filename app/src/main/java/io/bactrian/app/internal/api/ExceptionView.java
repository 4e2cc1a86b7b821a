package io.bactrian.app.internal.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.bactrian.internal.Values;
import io.bactrian.internal.audit.Action;
import io.bactrian.spi.ExceptionRecord;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An exception record, as REST shows it.
 *
 * @param actions the calls that can close it
 * @param columns both rows side by side; left out of lists
 */
record ExceptionView(
        long id,
        String pipeline,
        String entity,
        Instant occurredAt,
        String kind,
        ExceptionRecord.Resolution resolution,
        Map<String, Object> key,
        String keyText,
        @Nullable Map<String, Object> incomingRow,
        @Nullable Map<String, Object> existingRow,
        String statement,
        String error,
        String transactionId,
        String sourcePosition,
        List<String> actions,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Pair> columns) {

    /** Values are text, which no client rounds. */
    record Pair(
            String name,
            @Nullable String incoming,
            @Nullable String existing,
            boolean differs) {}

    static ExceptionView of(String pipeline, ExceptionRecord record, @Nullable List<String> differing) {
        return new ExceptionView(
                record.id(),
                pipeline,
                record.entity(),
                record.occurredAt(),
                record.kind().name().toLowerCase(Locale.ROOT),
                record.resolution(),
                record.key(),
                Values.show(record.key()),
                record.incomingRow(),
                record.existingRow(),
                record.statement(),
                record.error(),
                record.transactionId(),
                record.sourcePosition(),
                Action.allowed(record).stream().map(Action::word).toList(),
                differing == null ? null : pairs(record, differing));
    }

    private static List<Pair> pairs(ExceptionRecord record, List<String> differing) {
        Map<String, Object> incoming = Objects.requireNonNullElse(record.incomingRow(), Map.of());
        Map<String, Object> existing = Objects.requireNonNullElse(record.existingRow(), Map.of());
        return Stream.of(record.key(), incoming, existing)
                .flatMap(row -> row.keySet().stream())
                .distinct()
                .map(name ->
                        new Pair(name, text(incoming.get(name)), text(existing.get(name)), differing.contains(name)))
                .toList();
    }

    private static @Nullable String text(@Nullable Object value) {
        return value == null ? null : Values.text(value);
    }
}
