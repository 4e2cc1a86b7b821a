package io.bactrian.internal.apply;

import static java.util.Objects.requireNonNull;

import io.bactrian.Operation;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.Key;
import io.bactrian.internal.options.EntityOptions.ApplyMode;
import io.bactrian.internal.order.Scheduler;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a plan's rows in few statements, in an order that no constraint or trigger can tell from the source's. */
final class StatementWriter {
    /** The resource that stands for whatever triggers touch. */
    private static final Object TRIGGERS = new Object();

    private final Session session;
    private final CascadeGuard guard;
    private final MergedUpdates merges;
    private boolean suspended;
    private List<String> marked = List.of();

    StatementWriter(Session session, CascadeGuard guard, MergedUpdates merges) {
        this.merges = merges;
        this.session = session;
        this.guard = guard;
    }

    /**
     * Throws a {@link Failure.Signal} if the target refuses a statement.
     *
     * @param checked whether it is also a failure that an update or a delete finds no row
     * @param mayLoad whether BULK may use the target's loader
     */
    void write(Plan plan, boolean checked, boolean mayLoad) {
        marked = List.of(); // a rollback to a savepoint may have taken the last mark back
        try {
            List<RowWrite> merged = merges.of(plan);
            boolean distinct = plan.rewrites() == plan.ops().size() - merged.size();
            for (Scheduler.Group<RowWrite.Form, RowWrite> group : schedule(NetChanges.of(merged), distinct)) {
                RowWrite first = group.items().get(0);
                try {
                    boolean found = first.idle() ? read(group.items(), plan) : write(group, mayLoad);
                    if (!found && checked && group.kind().mustMatch()) {
                        throw new Failure.Signal(new Failure.Missed(first));
                    }
                } catch (RefusalException refusal) {
                    throw new Failure.Signal(new Failure.Refused(first, refusal));
                }
            }
        } finally {
            suspend(false);
        }
    }

    /** Throws what the session does. */
    void write(InsertRun run, boolean mayLoad) {
        marked = List.of();
        run.byForm().forEach((form, inserts) -> {
            mark(form.binding(), List.of());
            send(form.binding(), form.batch(inserts), mayLoad);
        });
    }

    /** {@code distinct}: whether no two rows have the same key. */
    private static List<Scheduler.Group<RowWrite.Form, RowWrite>> schedule(List<RowWrite> ops, boolean distinct) {
        RowWrite.Form first = ops.isEmpty() ? null : ops.get(0).form();
        if (first != null
                && first.operation() == Operation.INSERT
                && ops.stream().allMatch(op -> op.form().equals(first))) {
            return List.of(Scheduler.whole(first, ops));
        } else if (distinct && ops.stream().allMatch(StatementWriter::touchesOnlyItsKey)) {
            Map<RowWrite.Form, List<RowWrite>> byForm = new LinkedHashMap<>();
            ops.forEach(op -> byForm.computeIfAbsent(op.form(), unused -> new ArrayList<>())
                    .add(op));
            return byForm.entrySet().stream()
                    .map(group -> Scheduler.whole(group.getKey(), group.getValue()))
                    .toList();
        }
        Scheduler<RowWrite.Form, RowWrite> scheduler = new Scheduler<>();
        for (RowWrite op : ops) {
            scheduler.add(op.form(), keepsOrder(op.form()), op, footprint -> {
                op.binding().constraints().touch(footprint, op.before(), op.after());
                if (op.binding().table().triggers() && !isSilent(op)) {
                    footprint.claim(TRIGGERS);
                }
            });
        }
        return scheduler.groups();
    }

    private static boolean touchesOnlyItsKey(RowWrite op) {
        return op.form().match() == RowBatch.Match.KEY && !op.idle() && MergedUpdates.isTiedByKeyAlone(op.binding());
    }

    private static boolean isSilent(RowWrite op) {
        return op.form().suspended() && op.binding().reactions().silencesAll();
    }

    private static boolean keepsOrder(RowWrite.Form form) {
        return form.operation() == Operation.INSERT || form.match() != RowBatch.Match.KEY;
    }

    private void suspend(boolean off) {
        if (off != suspended) {
            suspended = off;
            session.reactions().suspend(off);
        }
    }

    private boolean write(Scheduler.Group<RowWrite.Form, RowWrite> group, boolean mayLoad) {
        suspend(group.kind().suspended());
        List<RowWrite> ops = group.items();
        mark(ops.get(0).binding(), group.kind().origins());
        boolean ordered = group.kind().operation() != Operation.INSERT && (group.ordered() || keepsOrder(group.kind()));
        if (group.kind().operation() == Operation.INSERT || ops.stream().noneMatch(CascadeGuard::concerns)) {
            return write(ops, ordered, mayLoad);
        }
        boolean found = true;
        for (List<RowWrite> independent : ordered ? ops.stream().map(List::of).toList() : List.of(ops)) {
            guard.inspect(independent);
            found &= write(independent, ordered, mayLoad);
        }
        return found;
    }

    private void mark(Binding binding, List<String> origins) {
        List<String> mark = binding.direction().mark(origins);
        if (!mark.isEmpty() && !mark.equals(marked)) {
            session.marks().mark(mark);
            marked = mark;
        }
    }

    private boolean write(List<RowWrite> ops, boolean ordered, boolean mayLoad) {
        return send(ops.get(0).binding(), RowWrite.batch(ops, ordered), mayLoad && !ordered);
    }

    private boolean send(Binding binding, RowBatch batch, boolean mayLoad) {
        return (mayLoad && binding.options().applyMode() == ApplyMode.BULK)
                ? session.load(batch)
                : session.write(batch);
    }

    private boolean read(List<RowWrite> ops, Plan plan) {
        Binding binding = ops.get(0).binding();
        Map<Key, Image> sought = new LinkedHashMap<>();
        ops.forEach(op -> sought.put(requireNonNull(binding.key().key(op.before())), requireNonNull(op.before())));
        LookedUpRows rows = new LookedUpRows(session);
        rows.look(binding, binding.key(), sought, true);
        for (RowWrite op : ops) {
            Image row = rows.row(binding.key().key(op.before()));
            if (row == null) {
                throw new Failure.Signal(new Failure.Missed(op));
            }
            plan.wasRead(op, row);
        }
        return true;
    }
}
