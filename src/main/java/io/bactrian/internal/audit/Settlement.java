package io.bactrian.internal.audit;

import io.bactrian.Shape;
import io.bactrian.internal.apply.StopException;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.Key;
import io.bactrian.internal.mapping.UnfitException;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.ExceptionRecord.Kind;
import io.bactrian.spi.ExceptionRecord.Resolution;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import io.bactrian.spi.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Closes a page of one entity's exception records, and commits that with the rows which it changes. The result is that
 * of closing them one by one, newest first, but it takes a few statements however many there are.
 */
final class Settlement {
    private static final int IDS_PER_SEARCH = 1000;

    private final Pipeline pipeline;
    private final Session session;
    private final StateStore store;
    private final Shape shape;
    private final Action action;

    /** What becomes of one key's row. */
    private static final class Plan {
        final Image key;

        /** Those of the page, newest first. */
        final List<ExceptionRecord> records = new ArrayList<>(1);

        /** The page's records that the new row settles. */
        final List<ExceptionRecord> taken = new ArrayList<>(1);

        /** For a protected key, all its open records, which are closed in place of those taken. */
        final List<Long> protecting = new ArrayList<>(0);

        @Nullable
        Image current;

        @Nullable
        Image row;

        Plan(Image key) {
            this.key = key;
        }
    }

    /** {@code shape} is that of the entity's changes, after the route's steps. */
    Settlement(Pipeline pipeline, Session session, Shape shape, Action action) {
        this.pipeline = pipeline;
        this.session = session;
        this.store = session.state(pipeline.name());
        this.shape = shape;
        this.action = action;
    }

    /** The records come newest first, and allow the action. */
    Settled run(List<ExceptionRecord> records) {
        Settled outcome = new Settled();
        String cause;
        try {
            if (resolve(action == Action.DISMISS ? ids(records) : write(records, outcome), outcome)) {
                session.commit();
                return outcome;
            }
            cause = "it has just been closed.";
        } catch (RefusalException e) {
            cause = e.getMessage();
        } catch (StopException e) {
            if (e.record().isEmpty()) {
                session.rollback();
                return Settled.refusing(records, e.getMessage());
            }
            cause = e.record().get().error();
        } catch (UnfitException e) {
            session.rollback();
            return Settled.refusing(records, e.advice());
        }
        session.rollback();
        if (records.size() == 1) {
            return Settled.refusing(records, cause);
        }
        // A check that was put off to the end does not tell which row is to blame.
        Settled halves = run(records.subList(0, records.size() / 2));
        halves.add(run(records.subList(records.size() / 2, records.size())));
        return halves;
    }

    private static Map<Resolution, List<Long>> ids(List<ExceptionRecord> records) {
        Map<Resolution, List<Long>> ids = new EnumMap<>(Resolution.class);
        records.forEach(record -> ids.computeIfAbsent(record.resolution(), unused -> new ArrayList<>())
                .add(record.id()));
        return ids;
    }

    private boolean resolve(Map<Resolution, List<Long>> ids, Settled outcome) {
        ids.values().forEach(some -> outcome.done += some.size());
        return ids.entrySet().stream()
                .allMatch(some -> store.resolveAll(some.getValue(), some.getKey(), action.resolution));
    }

    /** Returns the records that the written rows settle. */
    private Map<Resolution, List<Long>> write(List<ExceptionRecord> records, Settled outcome) {
        RecordedRowWriter writer = new RecordedRowWriter(pipeline, session, shape);
        Binding binding = writer.binding();
        List<Plan> plans = lookUp(binding, records, outcome);
        plans.forEach(plan -> decide(binding, plan, outcome));
        plans.removeIf(plan -> plan.taken.isEmpty());
        foldProtected(
                binding,
                plans.stream().filter(plan -> isProtected(binding, plan)).toList());
        // A parent is inserted before its children, and removed after them.
        if (action == Action.APPLY) {
            Collections.reverse(plans);
        }
        plans.forEach(plan -> writer.add(plan.key, plan.current, plan.row));
        Map<Integer, String> refused = writer.write();
        List<ExceptionRecord> settled = new ArrayList<>();
        List<Long> protecting = new ArrayList<>();
        for (int i = 0; i < plans.size(); i++) {
            Plan plan = plans.get(i);
            String cause = refused.get(i);
            if (cause != null) {
                plan.taken.forEach(record -> outcome.refuse(record, cause));
                outcome.refusedByTarget = true;
            } else if (isProtected(binding, plan)) {
                protecting.addAll(plan.protecting);
            } else {
                settled.addAll(plan.taken);
                outcome.oldKeysStay |=
                        action == Action.APPLY && plan.taken.get(0).kind() == Kind.UPDATE_EXISTS;
            }
        }
        Map<Resolution, List<Long>> ids = ids(settled);
        if (!protecting.isEmpty()) {
            ids.computeIfAbsent(Resolution.SKIPPED, unused -> new ArrayList<>()).addAll(protecting);
        }
        return ids;
    }

    private List<Plan> lookUp(Binding binding, List<ExceptionRecord> records, Settled outcome) {
        Table table = binding.table();
        Map<Key, Plan> plans = new LinkedHashMap<>();
        for (ExceptionRecord record : records) {
            Image image = Images.recorded(table, record.key());
            Key key = binding.key().key(image);
            if (key == null) {
                outcome.refuse(record, "the table's key is no longer that of the record.");
            } else {
                plans.computeIfAbsent(key, unused -> new Plan(image)).records.add(record);
            }
        }
        if (!plans.isEmpty()) {
            int[] all = Images.all(table);
            List<Object[]> keys = plans.values().stream()
                    .map(plan -> plan.key.values(binding.key().positions()))
                    .toList();
            Iterator<@Nullable Object @Nullable []> found = session.find(
                            table, binding.key().list(), keys, table.columns())
                    .iterator();
            for (Plan plan : plans.values()) {
                Object[] values = found.next();
                plan.current = values == null ? null : Image.of(table, all, values);
                plan.row = plan.current;
            }
        }
        return new ArrayList<>(plans.values());
    }

    /** Once a key's record is refused so are its older ones, whose rows would be out of date. */
    private void decide(Binding binding, Plan plan, Settled outcome) {
        String cause = null;
        for (ExceptionRecord record : plan.records) {
            cause = cause != null ? cause : change(binding, record, plan);
            if (cause != null) {
                outcome.refuse(record, cause);
                continue;
            }
            plan.taken.add(record);
            if (isProtected(binding, plan)) {
                plan.records.stream().skip(1).filter(Settlement::isDuplicate).forEach(plan.taken::add);
                plan.records.stream()
                        .filter(older -> !isDuplicate(older))
                        .forEach(older -> outcome.refuse(older, "a newer record of that key comes first."));
                return;
            }
            Map<String, Object> values = action == Action.UNDO ? record.existingRow() : record.incomingRow();
            plan.row = values == null ? null : over(plan.row, Images.recorded(binding.table(), values));
        }
    }

    private static Image over(@Nullable Image older, Image newer) {
        return older == null ? newer : older.merge(newer);
    }

    private static boolean isDuplicate(ExceptionRecord record) {
        return record.kind() == Kind.INSERT_EXISTS || record.kind() == Kind.UPDATE_EXISTS;
    }

    private boolean isProtected(Binding binding, Plan plan) {
        return action == Action.APPLY && binding.options().protectSkipped() && isDuplicate(plan.records.get(0));
    }

    /** How the row differs from what the record left it as; null if it does not. */
    private @Nullable String change(Binding binding, ExceptionRecord record, Plan plan) {
        Table table = binding.table();
        Image row = plan.row;
        if (record.resolution() == Resolution.REMOVED) {
            return row == null || binding.softDeletes().marks(row)
                    ? null
                    : "a row with that key has been written since.";
        }
        Map<String, Object> left = action == Action.UNDO ? record.incomingRow() : record.existingRow();
        Image expected = Images.recorded(table, left);
        // After a collision on another unique index, the existing row is one with another key.
        boolean existed = left != null
                && Images.differing(session, table, binding.key().positions(), plan.key, expected)
                        .isEmpty();
        if (existed != (row != null)) {
            return existed ? "the row has been deleted since." : "a row with that key has been written since.";
        }
        int[] columns = Arrays.stream(Images.all(table))
                .filter(column -> !binding.generated().get(column))
                .toArray();
        List<String> changed = row == null ? List.of() : Images.differing(session, table, columns, expected, row);
        return changed.isEmpty() ? null : "the row has changed since, in " + String.join(", ", changed) + ".";
    }

    /**
     * While one of a protected key's records is open the key stays protected, and only all of them give the source's
     * row. They are read newest first, and a delete ends what the older ones have to say.
     */
    private void foldProtected(Binding binding, Collection<Plan> plans) {
        if (plans.isEmpty()) {
            return;
        }
        Map<Key, Plan> byKey = new HashMap<>();
        plans.forEach(plan -> {
            byKey.put(binding.key().key(plan.key), plan);
            plan.row = null;
        });
        Set<Plan> deleted = new HashSet<>();
        List<Long> ids = new ArrayList<>(store.skippedRecords(
                shape.entity(),
                plans.stream().map(plan -> plan.records.get(0).key()).toList()));
        ids.sort(Comparator.reverseOrder());
        for (int from = 0; from < ids.size(); from += IDS_PER_SEARCH) {
            Set<Long> some = Set.copyOf(ids.subList(from, Math.min(ids.size(), from + IDS_PER_SEARCH)));
            StateStore.Search search = new StateStore.Search(null, Set.of(), Map.of(), some);
            List<ExceptionRecord> page = store.search(search, Long.MAX_VALUE, some.size(), true);
            while (!page.isEmpty()) {
                page.forEach(record -> fold(binding, record, byKey, deleted));
                page = store.search(search, page.get(page.size() - 1).id(), some.size(), true);
            }
        }
        plans.stream()
                .filter(plan -> !deleted.contains(plan))
                .forEach(plan -> plan.row = plan.row == null ? plan.current : over(plan.current, plan.row));
    }

    private static void fold(Binding binding, ExceptionRecord record, Map<Key, Plan> byKey, Set<Plan> deleted) {
        Plan plan = byKey.get(binding.key().key(Images.recorded(binding.table(), record.key())));
        if (plan == null) {
            return;
        }
        plan.protecting.add(record.id());
        if (record.incomingRow() == null) {
            deleted.add(plan);
        } else if (!deleted.contains(plan)) {
            Image older = Images.recorded(binding.table(), record.incomingRow());
            plan.row = plan.row == null ? older : older.merge(plan.row);
        }
    }
}
