package io.bactrian.internal.audit;

import io.bactrian.Change;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Shape;
import io.bactrian.internal.Values;
import io.bactrian.internal.apply.Applier;
import io.bactrian.internal.apply.Hints;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.SchemaEvolver;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.pipeline.StoredState;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.pipeline.entity.Limits;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Plans a snapshot without writing it. The applier runs once, under SKIP, which records every collision and lets none
 * stop it. What UPSERT and FAIL would do follows from those records.
 */
public final class Rehearsal {
    private static final int EXAMPLES = 3;
    private static final Rules RULES = new Rules(
            InsertConflictStrategy.SKIP,
            EntityOptions.UpdateMissing.INSERT,
            EntityOptions.DeleteMissing.IGNORE,
            true,
            false);

    private final Session session;
    private final SourceReader source;
    private final StoredState state;
    private final Bindings bindings;
    private final CollectedRecords records = new CollectedRecords();
    private final Applier applier;
    private final Map<String, Findings> entities = new TreeMap<>();

    /** The session and the source stay the caller's. */
    public Rehearsal(String pipeline, Session session, TargetOptions options, SourceReader source) {
        Scopes.requireReadable(session);
        Session dry = new DrySession(session);
        this.session = session;
        this.source = new MappedReader(source, options, session);
        this.state = StoredState.read(pipeline, session.state(pipeline), options);
        this.bindings = new Bindings(dry, options);
        this.applier = new Applier(pipeline, dry, bindings, records, new Hints(), Limits.DEFAULT.chunk());
    }

    /** Whether the target already holds rows that the pipeline wrote, which then count as duplicates. */
    public boolean hasRun() {
        return state.hasRun();
    }

    /** By entity. */
    public List<Forecast> run(ComparisonProgress progress) {
        source.tables().forEach(this::findings);
        source.refused().forEach((shape, reason) -> findings(shape).note = reason);
        SourcePass.run(source, bindings, progress, this::add);
        return entities.values().stream().map(this::forecast).toList();
    }

    private Findings findings(Shape shape) {
        return entities.computeIfAbsent(shape.entity(), unused -> new Findings(shape));
    }

    private void add(List<Change> rows) {
        Findings findings = findings(rows.get(0).shape());
        findings.shape = rows.get(0).shape();
        findings.rows += rows.size();
        bindings.find(findings.shape).ifPresent(binding -> {
            rows.forEach(row -> applier.add(row, 0, RULES));
            applier.flush();
            session.rollback();
            records.take().forEach(record -> sort(binding, record, findings));
        });
    }

    private void sort(Binding binding, ExceptionRecord record, Findings findings) {
        if (record.resolution() != ExceptionRecord.Resolution.SKIPPED) {
            findings.refused.add(record, record.error());
            return;
        }
        Table table = binding.table();
        Image incoming = Images.recorded(table, record.incomingRow());
        Image existing = Images.recorded(table, record.existingRow());
        if (binding.constraints().keyIndex() == null
                || !Images.differing(session, table, binding.key().positions(), incoming, existing)
                        .isEmpty()) {
            findings.otherIndex.add(record, "meets " + Values.show(binding.key().toMap(existing)));
            return;
        }
        List<String> columns = Images.differing(session, table, Images.copied(binding), incoming, existing);
        (columns.isEmpty() ? findings.identical : findings.different).add(record, String.join(", ", columns));
    }

    private Forecast forecast(Findings findings) {
        Shape shape = findings.shape;
        EntityOptions options = bindings.options(shape);
        EntityStatus stored = state.entities().get(shape.entity());
        InsertConflictStrategy strategy =
                stored != null ? stored.insertConflictStrategy() : options.insertConflictStrategy();
        Binding binding = bindings.find(shape).orElse(null);
        String note = findings.note;
        if (note == null && binding == null) {
            note = options.createTables()
                    ? "The table would be created."
                    : "The table is missing and createTables is false, so the entity would stop.";
        } else if (note == null && binding != null) {
            note = SchemaEvolver.unenforced(binding, strategy).orElse(null);
        }
        return new Forecast(
                shape.entity(),
                options.tableFor(shape),
                strategy,
                findings.rows,
                findings.identical.rows(),
                findings.different.rows(),
                findings.otherIndex.rows(),
                findings.refused.rows(),
                note);
    }

    private static final class Findings {
        final Sample identical = new Sample();
        final Sample different = new Sample();
        final Sample otherIndex = new Sample();
        final Sample refused = new Sample();
        Shape shape;
        long rows;

        @Nullable
        String note;

        Findings(Shape shape) {
            this.shape = shape;
        }
    }

    private static final class Sample {
        private final List<String> examples = new ArrayList<>();
        private long count;

        void add(ExceptionRecord record, String remark) {
            if (count++ < EXAMPLES) {
                examples.add(Values.show(record.key()) + (remark.isEmpty() ? "" : " (" + Values.oneLine(remark) + ")"));
            }
        }

        Forecast.Rows rows() {
            return new Forecast.Rows(count, List.copyOf(examples));
        }
    }
}
