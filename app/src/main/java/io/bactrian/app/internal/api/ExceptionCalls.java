package io.bactrian.app.internal.api;

import io.bactrian.internal.Values;
import io.bactrian.internal.audit.Action;
import io.bactrian.internal.audit.Exceptions;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.StateStore;
import java.util.List;
import java.util.NoSuchElementException;

/** The calls on exception records. */
final class ExceptionCalls {
    private static final String LIST = "/api/pipelines/{pipeline}/exceptions";

    private final Directory directory;

    ExceptionCalls(Directory directory) {
        this.directory = directory;
    }

    void register(Router router) {
        router.on("GET", LIST, this::list);
        router.on("GET", LIST + "/{id}", this::one);
        for (Action action : Action.values()) {
            router.on("POST", LIST + "/{id}/" + action.word(), call -> {
                call.body(List.of());
                exceptions(call).close(id(call), action);
                return one(call);
            });
        }
    }

    private Reply list(Call call) {
        Pipeline pipeline = directory.pipeline(call);
        StateStore.Filter filter = new StateStore.Filter(
                call.query("entity").map(name -> pipeline.entity(name).name()).orElse(null),
                call.query("resolution")
                        .map(value -> Call.choice("resolution", value, ExceptionRecord.Resolution.class))
                        .orElse(null),
                null);
        return Reply.json(exceptions(call).list(filter, call.before(), call.limit()).stream()
                .map(record -> ExceptionView.of(pipeline.name(), record, null))
                .toList());
    }

    private Reply one(Call call) {
        Exceptions.Detail detail = exceptions(call).detail(id(call));
        return Reply.json(ExceptionView.of(call.path("pipeline"), detail.record(), detail.differing()));
    }

    /** During an outage each call would take a thread for as long as the pool waits, and the console asks often. */
    private Exceptions exceptions(Call call) {
        Pipeline pipeline = directory.pipeline(call);
        if (pipeline.status().phase() == Phase.WAITING && !pipeline.writes()) {
            throw new Problem(
                    Status.UNAVAILABLE,
                    "The records are in the target, which is out of reach. "
                            + pipeline.status().error());
        }
        return new Exceptions(pipeline);
    }

    private static long id(Call call) {
        String id = call.path("id");
        if (!id.matches("\\d{1,18}")) {
            throw new NoSuchElementException(
                    "There is no exception record " + Values.oneLine(id) + ". An id is a number.");
        }
        return Long.parseLong(id);
    }
}
