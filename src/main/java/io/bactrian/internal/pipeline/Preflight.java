package io.bactrian.internal.pipeline;

import io.bactrian.ConfigurationException;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Shape;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.SchemaEvolver;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.options.TargetOptions.CommitScope;
import io.bactrian.internal.pipeline.entity.PipelineContext;
import io.bactrian.internal.source.Source;
import io.bactrian.internal.source.Unreadable;
import io.bactrian.spi.ChangeSink;
import io.bactrian.spi.Notification;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import java.util.List;
import java.util.stream.Stream;

/**
 * What is checked before a pipeline starts, so that a mistake is refused at once. A server that is out of reach is a
 * mistake too, unless the other one shows that the pipeline has run: then it is an outage, and is waited out.
 */
final class Preflight {
    private final PipelineContext context;
    private final Source source;

    Preflight(PipelineContext context, Source source) {
        this.context = context;
        this.source = source;
    }

    void run() {
        TargetOptions options = context.options();
        if (source.partitioned()
                && (options.applyThreads() * options.subtasks() > 1 || options.commitScope() == CommitScope.GLOBAL)) {
            throw new ConfigurationException(
                    "Cannot use applyThreads, subtasks or commitScope GLOBAL with a source that is read"
                            + " in partitions, whose offsets are committed with the rows. Remove them, and run more processes instead.");
        }
        List<Shape> shapes = null;
        OutageException sourceOutage = null;
        try {
            shapes = source.inspect();
        } catch (OutageException e) {
            sourceOutage = e;
        }
        try (Session session = context.target().open()) {
            StateStore store = session.state(context.name());
            if (store.installed()) {
                context.committed().load(store.entities());
            }
            if (sourceOutage != null && context.committed().entities.isEmpty()) {
                throw unreachable(sourceOutage);
            }
            if (shapes != null) {
                context.options().validate(shapes, context.committed().entities.keySet());
                refuseObjections(
                        session,
                        shapes.stream().filter(Unreadable::tellsColumns).toList());
            }
            session.sink().ifPresent(this::check);
            if (context.options().commitScope() == CommitScope.GLOBAL) {
                session.twoPhase();
            }
            session.rollback();
            store.install();
        } catch (OutageException e) {
            if (shapes == null || source.traces().isEmpty()) {
                throw unreachable(sourceOutage != null ? sourceOutage : e);
            }
        }
    }

    private void check(ChangeSink sink) {
        sink.flush();
        if (Stream.concat(Stream.of(context.options().defaults()), context.options().entities().values().stream())
                .anyMatch(options -> options.insertConflictStrategy() != InsertConflictStrategy.UPSERT)) {
            context.notifier()
                    .raise(
                            Notification.Level.WARNING,
                            null,
                            "insertConflictStrategy does not apply",
                            "\"" + context.target().name()
                                    + "\" never refuses a duplicate, so SKIP and FAIL cannot take effect there.");
        }
    }

    private void refuseObjections(Session session, List<Shape> shapes) {
        Bindings bindings = new Bindings(session, context.options());
        for (Shape shape : shapes) {
            EntityOptions options = bindings.options(shape);
            if (options.applyMode() == EntityOptions.ApplyMode.BATCH_OPTIMIZED || options.softDeletes()) {
                bindings.find(shape).flatMap(SchemaEvolver::objection).ifPresent(reason -> {
                    throw new ConfigurationException("Cannot write " + shape.entity() + " on \""
                            + context.target().name() + "\": " + reason + ".");
                });
            }
        }
    }

    private static ConfigurationException unreachable(OutageException outage) {
        return new ConfigurationException(
                String.valueOf(outage.getMessage()).replaceFirst("\\.?$", ".")
                        + " Check the host and the port, and that the server is running.",
                outage);
    }
}
