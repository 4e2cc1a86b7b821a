package io.bactrian.internal.audit;

import io.bactrian.Change;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.Values;
import io.bactrian.internal.apply.Applier;
import io.bactrian.internal.apply.Hints;
import io.bactrian.internal.apply.ReplayException;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.apply.StopException;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.ExceptionRecord.Kind;
import io.bactrian.spi.ExceptionRecord.Resolution;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import io.bactrian.spi.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The writes that close one exception record. The caller commits them. */
final class Settlement {
    private static final int PAGE = 1000;
    private static final Rules RULES = new Rules(
            InsertConflictStrategy.UPSERT,
            EntityOptions.UpdateMissing.INSERT,
            EntityOptions.DeleteMissing.IGNORE,
            false,
            false);

    private final Pipeline pipeline;
    private final Session session;
    private final StateStore store;
    private final Shape shape;
    private final ExceptionRecord record;
    private final Action action;

    /** {@code shape} is that of the entity's changes, after the route's steps. */
    Settlement(Pipeline pipeline, Session session, Shape shape, ExceptionRecord record, Action action) {
        this.pipeline = pipeline;
        this.session = session;
        this.store = session.state(pipeline.name());
        this.shape = shape;
        this.record = record;
        this.action = action;
    }

    /** Returns what else the operator should know, with a space in front, or nothing. */
    String run() {
        if (action == Action.DISMISS) {
            resolve(record);
            return "";
        }
        Bindings bindings = new Bindings(session, pipeline.options());
        Binding binding = bindings.find(shape).orElseThrow(() -> refuse("the table no longer exists."));
        Hints hints = new Hints();
        while (true) {
            try {
                return write(bindings, binding, hints);
            } catch (ReplayException e) {
                session.rollback();
            } catch (StopException e) {
                throw refuse(e.record().map(ExceptionRecord::error).orElse(e.getMessage()));
            }
        }
    }

    private String write(Bindings bindings, Binding binding, Hints hints) {
        Table table = binding.table();
        Image key = Images.recorded(table, record.key());
        if (!key.knows(binding.key().positions()) || binding.key().key(key) == null) {
            throw refuse("the table's key is no longer that of the record.");
        }
        Image current = current(binding, key);
        requireUnchanged(binding, key, current);
        List<ExceptionRecord> closing =
                action == Action.APPLY && binding.options().protectSkipped() ? skippedOfKey() : List.of(record);
        closing.forEach(this::resolve);
        Image row = current;
        for (ExceptionRecord each : closing) {
            Map<String, Object> values = action == Action.UNDO ? each.existingRow() : each.incomingRow();
            Image image = Images.recorded(table, values);
            row = values == null ? null : row == null ? image : row.merge(image);
        }
        if (row == null) {
            int[] columns = binding.key().positions();
            apply(
                    bindings,
                    hints,
                    Change.delete(Row.of(Images.shape(binding, columns), key.values(columns)), Images.OPERATOR));
        } else {
            put(binding, hints, row, current);
        }
        if (closing.size() > 1) {
            return " So are the " + (closing.size() - 1) + " other change(s) that were recorded for that key.";
        }
        return record.kind() == Kind.UPDATE_EXISTS && !binding.options().protectSkipped() && action == Action.APPLY
                ? " The change gave the row a new key, and the row with the old key is still there."
                : "";
    }

    private @Nullable Image current(Binding binding, Image key) {
        Table table = binding.table();
        List<Object[]> keys = Collections.singletonList(key.values(binding.key().positions()));
        Object[] values =
                session.find(table, binding.key().list(), keys, table.columns()).get(0);
        return values == null ? null : Image.of(table, Images.all(table), values);
    }

    private void requireUnchanged(Binding binding, Image key, @Nullable Image current) {
        Table table = binding.table();
        Map<String, Object> left = action == Action.UNDO ? record.incomingRow() : record.existingRow();
        Image expected = Images.recorded(table, left);
        // After a collision on another unique index, the existing row is one with another key.
        boolean existed = left != null
                && Images.differing(session, table, binding.key().positions(), key, expected)
                        .isEmpty();
        if (existed != (current != null)) {
            throw refuse(existed ? "the row has been deleted since." : "a row with that key has been written since.");
        }
        int[] columns = Arrays.stream(Images.all(table))
                .filter(column -> !binding.generated().get(column))
                .toArray();
        List<String> changed =
                current == null ? List.of() : Images.differing(session, table, columns, expected, current);
        if (!changed.isEmpty()) {
            throw refuse("the row has changed since, in " + String.join(", ", changed) + ".");
        }
    }

    /** Oldest first. While one of them is open the key stays protected, and only all of them give the source's row. */
    private List<ExceptionRecord> skippedOfKey() {
        StateStore.Filter filter = new StateStore.Filter(record.entity(), Resolution.SKIPPED, record.key());
        List<ExceptionRecord> all = new ArrayList<>();
        List<ExceptionRecord> page = store.exceptions(filter, Long.MAX_VALUE, PAGE);
        while (!page.isEmpty()) {
            page.stream()
                    .filter(each -> Action.allowed(each).contains(Action.APPLY))
                    .forEach(all::add);
            page = store.exceptions(filter, page.get(page.size() - 1).id(), PAGE);
        }
        if (all.stream().noneMatch(each -> each.id() == record.id())) {
            throw refuse("it has just been closed.");
        }
        Collections.reverse(all);
        return all;
    }

    /** Sets what differs. A recorded row is the target's own, so no constant and no expression applies to it again. */
    private void put(Binding binding, Hints hints, Image row, @Nullable Image current) {
        Table table = binding.table();
        if (current == null && !row.knows(Images.copied(binding))) {
            throw refuse("the source did not send the whole row. Reload the entity.");
        }
        BitSet set = row.known();
        if (current != null) {
            set = (BitSet) binding.key().bits().clone();
            Images.differing(session, table, Images.all(table), row, current).stream()
                    .mapToInt(table::indexOf)
                    .forEach(set::set);
        }
        int[] columns = set.stream().toArray();
        Row values = Row.of(Images.shape(binding, columns), row.values(columns));
        TargetOptions plain =
                TargetOptions.parse(Map.of("table", binding.options().tableFor(shape)), text -> change -> text);
        apply(
                new Bindings(session, plain),
                hints,
                current == null
                        ? Change.insert(values, Images.OPERATOR)
                        : Change.update(null, values, Images.OPERATOR));
    }

    private void apply(Bindings bindings, Hints hints, Change change) {
        Applier applier = new Applier(pipeline.target().name(), session, bindings, new CollectedRecords(), hints, 1);
        applier.add(change, 0, RULES);
        applier.flush();
    }

    private void resolve(ExceptionRecord open) {
        if (!store.resolve(open.id(), open.resolution(), action.resolution)) {
            throw refuse("it has just been closed.");
        }
    }

    private ForbiddenException refuse(String cause) {
        return new ForbiddenException("Cannot " + action.word() + " the record " + record.id() + " of "
                + record.entity() + " " + Values.show(record.key()) + ": " + cause);
    }
}
