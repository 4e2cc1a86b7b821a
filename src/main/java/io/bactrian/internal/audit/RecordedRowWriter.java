package io.bactrian.internal.audit;

import io.bactrian.Change;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.apply.Applier;
import io.bactrian.internal.apply.Hints;
import io.bactrian.internal.apply.Replay;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.UnfitException;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.Limits;
import io.bactrian.internal.pipeline.entity.StoredBehaviours;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of exception records to one entity's table. A recorded row is the target's own, so no constant, no
 * expression and no version applies to it again. A delete is the source's, and is soft where the route says so.
 */
final class RecordedRowWriter {
    /** A row that another writer adds or removes meanwhile is refused, like one that the target will not take. */
    private static final Rules RULES = new Rules(
            InsertConflictStrategy.FAIL,
            EntityOptions.UpdateMissing.FAIL,
            EntityOptions.DeleteMissing.IGNORE,
            true,
            false);

    private final String target;
    private final Session session;
    private final Bindings routed;
    private final Bindings plain;
    private final Binding binding;
    private final int[] all;
    private final Map<BitSet, Shape> shapes = new HashMap<>();
    private final List<Change> deletes = new ArrayList<>();
    private final List<Change> puts = new ArrayList<>();
    private final Map<Integer, String> refused = new HashMap<>();
    private int added;

    /** @throws UnfitException if the table no longer exists */
    RecordedRowWriter(Pipeline pipeline, Session session, Shape shape) {
        this.target = pipeline.target().name();
        this.session = session;
        List<Entity> entities = session.state(pipeline.name()).entities().stream()
                .map(Entity::of)
                .toList();
        EntityOptions options = pipeline.options().of(shape.entity());
        routed = Bindings.unmarked(session, pipeline.options());
        plain = Bindings.unmarked(
                session,
                TargetOptions.parse(
                        Map.of(
                                "table",
                                options.tableFor(shape),
                                "targetTriggers",
                                options.targetTriggers().name()),
                        text -> change -> text));
        StoredBehaviours.teach(routed, entities);
        StoredBehaviours.teach(
                plain,
                entities.stream()
                        .filter(entity -> entity.name().equals(shape.entity()))
                        .toList());
        binding = routed.find(shape).orElseThrow(() -> new UnfitException("the table no longer exists"));
        all = Images.all(binding.table());
    }

    Binding binding() {
        return binding;
    }

    /** Asks that a key's row become {@code row}. Null is no row. Only what differs is set. */
    void add(Image key, @Nullable Image current, @Nullable Image row) {
        int number = added++;
        Transaction transaction = new Transaction(Integer.toString(number), "", 0, false);
        Table table = binding.table();
        if (row == null) {
            deletes.add(Change.delete(row(key, binding.key().bits()), transaction));
        } else if (current == null && !row.knows(Images.copied(binding))) {
            refused.put(number, "the source did not send the whole row. Reload the entity.");
        } else if (current == null) {
            puts.add(Change.insert(row(row, row.known()), transaction));
        } else {
            BitSet set = new BitSet();
            Images.differing(session, table, all, row, current).forEach(name -> set.set(table.indexOf(name)));
            set.andNot(binding.generated());
            if (!set.isEmpty()) {
                set.or(binding.key().bits());
                puts.add(Change.update(null, row(row, set), transaction));
            }
        }
    }

    private Row row(Image image, BitSet set) {
        int[] columns = set.stream().toArray();
        return Row.of(shapes.computeIfAbsent(set, unused -> Images.shape(binding, columns)), image.values(columns));
    }

    /** Writes without committing. Returns why each refused row was, by its place among those added. */
    Map<Integer, String> write() {
        Hints deleteHints = new Hints();
        Hints putHints = new Hints();
        // A target without a schema describes a table anew when it meets a shape, so they all come before the rows.
        shapes.values().forEach(plain::table);
        List<ExceptionRecord> discarded = Replay.run(session::rollback, () -> {
            CollectedRecords records = new CollectedRecords();
            apply(routed, deletes, records, deleteHints);
            apply(plain, puts, records, putHints);
            return records.take();
        });
        discarded.forEach(record -> refused.put(Integer.valueOf(record.transactionId()), record.error()));
        return refused;
    }

    private void apply(Bindings bindings, List<Change> changes, CollectedRecords records, Hints hints) {
        Applier applier = new Applier(target, session, bindings, records, hints, Limits.DEFAULT.chunk());
        for (int i = 0; i < changes.size(); i++) {
            applier.add(changes.get(i), i, RULES);
        }
        applier.flush();
    }
}
