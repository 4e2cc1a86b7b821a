package io.bactrian.internal.apply;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.Ids;
import io.bactrian.internal.Values;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.options.ColumnExpression;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.EntityOptions.OnTruncate;
import io.bactrian.spi.ChangeSink;
import io.bactrian.spi.Delivery;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.ExceptionRecord.Resolution;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.UndeliverableException;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands changes to a target that is only written to. No duplicate can arise there, but a refusal stops its entity. */
public final class Forwarder implements ChangeReceiver {
    private final String pipeline;
    private final String stream;
    private final String target;
    private final ChangeSink sink;
    private final Bindings bindings;
    private final Records records;
    private final OutcomeCounts tally = new OutcomeCounts();
    private final Map<Shape, Address> addresses = new HashMap<>();
    private final Map<String, int[]> indexes = new HashMap<>();
    private long transaction = -1;
    private boolean unflushed;
    private boolean reloading;

    private record Address(EntityOptions options, String destination, List<String> key) {}

    public Forwarder(
            String pipeline, String stream, String target, ChangeSink sink, Bindings bindings, Records records) {
        this.pipeline = pipeline;
        this.stream = stream;
        this.target = target;
        this.sink = sink;
        this.bindings = bindings;
        this.records = records;
    }

    @Override
    public void add(Change change, long sequence, Rules rules) {
        if (sequence != transaction) {
            transaction = sequence;
            indexes.clear();
        }
        reloading = rules.sparesSkipped() && change.transaction().snapshot();
        Address address = addresses.computeIfAbsent(change.shape(), this::address);
        int index = indexes.computeIfAbsent(change.entity(), unused -> new int[1])[0]++;
        if (change.operation() == Operation.TRUNCATE && address.options.onTruncate() == OnTruncate.SKIP) {
            drop(
                    delivery(change, address, index),
                    Resolution.SKIPPED,
                    TruncateRules.declined(address.options).orElseThrow());
            return;
        } else if (rules.discard()) {
            flush(); // so that the next refusal is this change's
        }
        try {
            unflushed = true;
            sink.add(delivery(tailored(change, address), address, index));
            if (rules.discard()) {
                sink.flush();
            }
            tally.count(change.entity(), count(change.operation()));
        } catch (RefusalException e) {
            refused(delivery(change, address, index), e.getMessage(), rules);
        } catch (UndeliverableException e) {
            refused(e.delivery(), e.getMessage(), rules);
        }
    }

    @Override
    public void flush() {
        try {
            if (unflushed) {
                sink.flush();
            }
            unflushed = false;
        } catch (UndeliverableException e) {
            throw stop(e.delivery(), e.getMessage());
        }
    }

    @Override
    public OutcomeCounts tally() {
        return tally;
    }

    private Address address(Shape shape) {
        EntityOptions options = bindings.options(shape);
        return new Address(options, options.tableFor(shape), Binding.keyNames(shape, options));
    }

    private Delivery delivery(Change change, Address address, int index) {
        EntityOptions options = address.options;
        boolean named = options.sharesTable() || !options.table().equals("${table}");
        return new Delivery(
                change,
                address.destination,
                named,
                address.key,
                options.constants(),
                pipeline,
                transaction,
                index,
                stream,
                reloading,
                options.createTables());
    }

    private static Count count(Operation operation) {
        return switch (operation) {
            case INSERT -> Count.INSERTED;
            case UPDATE -> Count.UPDATED;
            case DELETE -> Count.DELETED;
            case TRUNCATE -> Count.TRUNCATED;
        };
    }

    /** The change with the columns that the options set. */
    private Change tailored(Change change, Address address) {
        EntityOptions options = address.options;
        if (change.operation() == Operation.TRUNCATE) {
            checkTruncate(change.shape(), options);
            return change;
        }
        Change marked = options.constants().isEmpty()
                ? change
                : change.mapRows(row -> {
                    Row result = row;
                    for (Map.Entry<String, String> constant :
                            options.constants().entrySet()) {
                        result = with(result, constant.getKey(), constant.getValue());
                    }
                    return result;
                });
        Map<String, ColumnExpression> expressions =
                switch (change.operation()) {
                    case INSERT -> options.onInsert();
                    case UPDATE -> options.onUpdate();
                    default -> options.onDelete();
                };
        if (expressions.isEmpty()) {
            return marked;
        }
        Row row = requireNonNull(marked.after() != null ? marked.after() : marked.before());
        for (Map.Entry<String, ColumnExpression> column : expressions.entrySet()) {
            try {
                row = with(row, column.getKey(), column.getValue().evaluator().evaluate(change));
            } catch (RuntimeException e) {
                throw RefusalException.other(
                        "the expression for column " + column.getKey() + " failed: "
                                + Values.oneLine(String.valueOf(e.getMessage())),
                        e,
                        null);
            }
        }
        return change.operation() == Operation.INSERT
                ? Change.insert(row, change.transaction())
                : Change.update(marked.before(), row, change.transaction());
    }

    private static Row with(Row row, String column, @Nullable Object value) {
        int position = row.shape().indexOf(column);
        return row.with(
                column,
                position >= 0 && value instanceof String text
                        ? Values.parse(
                                text, row.shape().columns().get(position).type().kind())
                        : value);
    }

    private void checkTruncate(Shape shape, EntityOptions options) {
        Optional<String> obstacle = TruncateRules.declined(options)
                .or(() -> options.softDeletes()
                        ? Optional.of(
                                "the source table was truncated, and this target's rows cannot all be marked as onDelete asks")
                        : Optional.empty())
                .or(() -> sink.removesRows() ? TruncateRules.endangers(shape, bindings) : Optional.empty());
        if (obstacle.isPresent()) {
            throw RefusalException.other(obstacle.get(), null, null);
        }
    }

    private void refused(Delivery delivery, String error, Rules rules) {
        if (!rules.discard()) {
            throw stop(delivery, error);
        }
        sink.discard();
        drop(delivery, Resolution.DISCARDED, error);
    }

    private void drop(Delivery delivery, Resolution resolution, String error) {
        records.add(List.of(record(delivery, resolution, error)));
        tally.drop(delivery, key(delivery));
    }

    private StopException stop(Delivery delivery, String error) {
        Map<String, Object> key = key(delivery);
        return new StopException(
                delivery.change().shape(),
                delivery.sequence(),
                "Cannot write " + delivery.change().entity() + " on \"" + target + "\": "
                        + (key.isEmpty() ? "" : "key " + Values.show(key) + " was refused: ")
                        + Values.sentence(error),
                StepOutcome.MEND_OR_DISCARD,
                record(delivery, Resolution.STOPPED, error));
    }

    private static Map<String, Object> key(Delivery delivery) {
        Map<String, Object> row = delivery.change().row();
        Map<String, Object> key = new LinkedHashMap<>();
        delivery.key().stream().filter(row::containsKey).forEach(column -> key.put(column, row.get(column)));
        return key;
    }

    private static ExceptionRecord record(Delivery delivery, Resolution resolution, String error) {
        Change change = delivery.change();
        return new ExceptionRecord(
                Ids.next(),
                change.entity(),
                Instant.now(),
                ExceptionRecord.Kind.ERROR,
                resolution,
                key(delivery),
                change.after(),
                null,
                "",
                error,
                change.transaction().id(),
                change.transaction().position());
    }
}
