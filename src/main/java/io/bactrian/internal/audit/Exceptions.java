package io.bactrian.internal.audit;

import io.bactrian.internal.Values;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.ExceptionRecord.Resolution;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Collectors;

/** A pipeline's exception records, as operators read and close them. Each call has a session of its own. */
public final class Exceptions {
    private final Pipeline pipeline;

    /** A record, and the columns in which its two rows differ. */
    public record Detail(ExceptionRecord record, List<String> differing) {}

    public Exceptions(Pipeline pipeline) {
        this.pipeline = pipeline;
    }

    /** Newest first. */
    public List<ExceptionRecord> list(StateStore.Filter filter, long before, int limit) {
        try (Session session = pipeline.target().open()) {
            StateStore store = session.state(pipeline.name());
            return store.installed() ? store.exceptions(filter, before, limit) : List.of();
        }
    }

    /** One record; a {@link NoSuchElementException} if there is none. */
    public Detail detail(long id) {
        try (Session session = pipeline.target().open()) {
            ExceptionRecord record = find(session, id);
            List<String> differing = session.describe(
                            pipeline.entity(record.entity()).table())
                    .map(table -> Images.differing(
                            session,
                            table,
                            Images.all(table),
                            Images.recorded(table, record.incomingRow()),
                            Images.recorded(table, record.existingRow())))
                    .orElse(List.of());
            return new Detail(record, differing);
        }
    }

    /**
     * Closes a record, in one transaction with the row that this changes.
     *
     * @throws ForbiddenException if the record does not allow it, the row has changed since, or the target refuses
     */
    public void close(long id, Action action) {
        try (Session session = pipeline.target().open()) {
            ExceptionRecord record = find(session, id);
            if (!Action.allowed(record).contains(action)) {
                throw new ForbiddenException("Cannot " + action.word() + " the record " + id + ": " + obstacle(record));
            }
            session.rollback();
            pipeline.intervene(record.entity(), "Exception on " + record.entity() + " closed", shape -> {
                String remark = new Settlement(pipeline, session, shape, record, action).run();
                session.commit();
                return "The record " + id + " of key " + Values.show(record.key()) + " is " + action.resolution + "."
                        + remark;
            });
        }
    }

    private static String obstacle(ExceptionRecord record) {
        if (Action.allowed(record).isEmpty()) {
            return "it is closed, as " + record.resolution() + ".";
        }
        return "it is " + record.resolution() + ", and allows "
                + Action.allowed(record).stream().map(Action::word).collect(Collectors.joining(" and "))
                + (record.resolution() == Resolution.STOPPED ? ". To write the row, resume the entity." : ".");
    }

    private ExceptionRecord find(Session session, long id) {
        StateStore store = session.state(pipeline.name());
        return (store.installed() ? store.exceptions(id + 1, 1) : List.<ExceptionRecord>of())
                .stream()
                        .filter(record -> record.id() == id)
                        .findFirst()
                        .orElseThrow(() -> new NoSuchElementException(
                                "The pipeline " + pipeline.name() + " has no exception record " + id + "."));
    }
}
