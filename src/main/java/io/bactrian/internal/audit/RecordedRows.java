package io.bactrian.internal.audit;

import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares the rows of one exception record as its entity's table holds them, or as text where that is gone. */
final class RecordedRows {
    private final Session session;
    private final ExceptionRecord record;
    private final Optional<Binding> binding;

    RecordedRows(Pipeline pipeline, Session session, ExceptionRecord record) {
        this.session = session;
        this.record = record;
        this.binding = session.state(pipeline.name()).entities().stream()
                .filter(entity -> entity.name().equals(record.entity()))
                .findFirst()
                .map(Entity::of)
                .flatMap(entity -> new Bindings(session, pipeline.options())
                        .find(entity.written != null ? entity.written : entity.shape));
    }

    /** The columns that both rows have, and in which they differ. */
    List<String> differing() {
        return differing(record.incomingRow(), record.existingRow());
    }

    /** After a collision on another unique index, the existing row is unknown or has another key. */
    boolean existingRowHasItsKey() {
        return record.existingRow() != null
                && differing(record.key(), record.existingRow()).isEmpty();
    }

    /** Whether the source sent every column, so that the change could become an insert. */
    boolean incomingRowIsWhole() {
        return binding.filter(found ->
                        Images.recorded(found.table(), record.incomingRow()).knows(Images.copied(found)))
                .isPresent();
    }

    private List<String> differing(@Nullable Map<String, Object> one, @Nullable Map<String, Object> other) {
        if (one == null || other == null) {
            return List.of();
        }
        Table table = binding.map(Binding::table).orElse(null);
        List<String> byType = table == null
                ? List.of()
                : Images.differing(
                        session, table, Images.all(table), Images.recorded(table, one), Images.recorded(table, other));
        return one.keySet().stream()
                .filter(name -> (table != null && table.indexOf(name) >= 0)
                        ? byType.contains(
                                table.columns().get(table.indexOf(name)).name())
                        : other.containsKey(name) && !Objects.equals(one.get(name), other.get(name)))
                .toList();
    }
}
