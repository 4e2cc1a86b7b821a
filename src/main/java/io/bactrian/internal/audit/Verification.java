package io.bactrian.internal.audit;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.internal.audit.Difference.Kind;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.internal.pipeline.entity.StoredBehaviours;
import io.bactrian.spi.Session;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Compares a pipeline's source with its target, whether it runs or not. The heap that it takes does not grow with the rows. */
public final class Verification implements AutoCloseable {
    private final Session session;
    private final SourceReader source;
    private final Bindings bindings;
    private final Scopes scopes;
    private final Set<String> notes = new LinkedHashSet<>();
    private final DifferenceReasons reasons;
    private final Comparison comparison;

    /** The session and the source stay the caller's. */
    public Verification(String pipeline, Session session, TargetOptions options, SourceReader source) {
        this(pipeline, session, options, source, () -> {});
    }

    /** {@code pause} is called now and then while a table of the target is scanned. */
    Verification(String pipeline, Session session, TargetOptions options, SourceReader source, Runnable pause) {
        Scopes.requireReadable(session);
        this.session = session;
        this.source = new MappedReader(source, options, session);
        this.bindings = new Bindings(session, options);
        StoredBehaviours.teach(bindings, session.state(pipeline));
        this.scopes = new Scopes(session);
        this.reasons = new DifferenceReasons(pipeline, session, options, bindings, scopes, this.source);
        this.comparison = new Comparison(session, bindings, scopes, notes, pause);
    }

    /** Compares, and returns how many rows the source has. It writes nothing. */
    public long run(ComparisonProgress progress) {
        source.refused().forEach((shape, reason) -> notes.add(shape.entity() + " is not compared. " + reason));
        reasons.blindness()
                .ifPresent(cause -> notes.add(cause + ", so no difference is put down to a change in flight."));
        long rows = SourcePass.run(source, bindings, progress, comparison::add);
        comparison.finish(source);
        if (comparison.mends().iterator().hasNext()) {
            reasons.followLog();
            reasons.readRecords();
        }
        return rows;
    }

    /** What was left out of the comparison or the repair, and why. */
    public List<String> notes() {
        return List.copyOf(notes);
    }

    public void differences(Consumer<Difference> found) {
        comparison.mends().forEach(piece -> piece.changes().forEach(mend -> found.accept(describe(mend))));
    }

    private Difference describe(Change mend) {
        Kind kind = mend.operation() == Operation.INSERT
                ? Kind.MISSING
                : mend.operation() == Operation.UPDATE ? Kind.DIFFERENT : Kind.EXTRA;
        Binding binding = bindings.find(mend.shape()).orElse(null);
        Map<String, Object> key = new LinkedHashMap<>(mend.row());
        List<String> columns = List.of();
        if (binding != null) {
            Image row = binding.image(mend.after() != null ? mend.after() : mend.before());
            key = row.only(binding.table(), scopes.of(binding).identity()).toMap(binding.table());
            if (kind == Kind.DIFFERENT) {
                columns = Images.differing(
                        session, binding.table(), Images.copied(binding), row, binding.image(mend.before()));
            }
        } else if (!mend.shape().key().isEmpty()) {
            key.keySet().retainAll(mend.shape().key());
        }
        return new Difference(mend.entity(), key, kind, reasons.of(mend), columns);
    }

    /**
     * Mends the differences that nothing explains.
     *
     * @param delete whether to remove rows that only the target has
     * @throws ForbiddenException if a repair could overwrite a newer change unnoticed
     */
    public Repair.Outcome repair(String target, boolean delete) {
        reasons.blindness().ifPresent(cause -> {
            throw new ForbiddenException(
                    cause + ", so nothing is repaired: a repair could undo a newer change. Run the pipeline first.");
        });
        try (RepairedRows written = new RepairedRows(session, bindings, scopes)) {
            Repair repair = new Repair(target, session, bindings, reasons, notes, written);
            comparison.mends().forEach(piece -> repair.write(piece.changes(), delete));
            return repair.outcome();
        }
    }

    @Override
    public void close() {
        try (reasons) {
            comparison.close();
        }
    }
}
