package io.bactrian.app.internal.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.app.internal.Json;
import io.bactrian.internal.Values;
import io.bactrian.internal.audit.Action;
import io.bactrian.internal.audit.Exceptions;
import io.bactrian.internal.audit.Settled;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.ExceptionRecord.Resolution;
import io.bactrian.spi.StateStore.Search;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** The calls on exception records. */
final class ExceptionCalls {
    private static final String LIST = "/api/pipelines/{pipeline}/exceptions";
    private static final List<String> SELECTORS = List.of("entity", "resolution", "key", "ids", "before");
    private static final int MOST_IDS = 1000;

    /** The answer to a call on many records. */
    record Outcome(long done, long refused, List<Settled.Refusal> refusals) {}

    private final Directory directory;
    private final Map<String, Exceptions> byPipeline = new ConcurrentHashMap<>();

    /** Reading the largest record takes a good part of the heap, and its rows stay there until the client has them. */
    private final CallLimit rowsInMemory = new CallLimit(1);

    ExceptionCalls(Directory directory) {
        this.directory = directory;
    }

    void register(Router router) {
        router.on("GET", LIST, this::list);
        router.on("GET", LIST + "/{id}", this::one);
        router.on(
                "GET",
                "/api/pipelines/{pipeline}/settling",
                call -> Reply.json(
                        of(directory.pipeline(call)).progress().stream().toList()));
        for (Action action : Action.values()) {
            router.on("POST", LIST + "/" + action.word(), call -> closeAll(call, action));
            router.on("POST", LIST + "/{id}/" + action.word(), call -> {
                call.body(List.of());
                exceptions(call).close(id(call), action);
                return one(call);
            });
        }
    }

    private Reply list(Call call) {
        Exceptions exceptions = exceptions(call);
        Search search = new Search(
                call.query("entity")
                        .map(name ->
                                directory.entity(exceptions.pipeline(), name).name())
                        .orElse(null),
                call.query("resolution")
                        .map(value -> Set.of(Call.choice("resolution", value, Resolution.class)))
                        .orElse(Set.of()),
                call.query("key")
                        .filter(key -> !key.isEmpty())
                        .map(KeyFilter::parse)
                        .orElse(Map.of()),
                Set.of());
        boolean whole = call.flag("rows", true);
        long before = call.before();
        int limit = call.limit();
        AtomicLong total = new AtomicLong();
        Supplier<Reply.Body> body = () -> {
            // The first page is read while a failure can still be told by the status.
            Deque<ExceptionRecord> page = new ArrayDeque<>(exceptions.page(search, before, limit, whole));
            total.set(exceptions.count(search, Long.MAX_VALUE));
            return out -> {
                JsonGenerator json = Json.MAPPER.createGenerator(out);
                json.writeStartArray();
                for (int left = limit; !page.isEmpty(); ) {
                    long last = page.element().id();
                    json.writeObject(ExceptionView.of(exceptions.pipeline().name(), page.remove(), null));
                    if (--left > 0 && page.isEmpty()) {
                        page.addAll(exceptions.page(search, last, left, whole));
                    }
                }
                json.writeEndArray();
                json.close();
            };
        };
        return (whole ? withRows(body) : Reply.streamed(body.get(), () -> {})).with("X-Total-Count", total.toString());
    }

    private Reply one(Call call) {
        return withRows(() -> {
            Exceptions.Detail detail = exceptions(call).detail(id(call));
            ExceptionView view = ExceptionView.of(call.path("pipeline"), detail.record(), detail.differing());
            return out -> Json.MAPPER.writeValue(out, view);
        });
    }

    private Reply withRows(Supplier<Reply.Body> read) {
        rowsInMemory.take();
        try {
            return Reply.streamed(read.get(), rowsInMemory::giveBack);
        } catch (RuntimeException | Error e) {
            rowsInMemory.giveBack();
            throw e;
        }
    }

    private Reply closeAll(Call call, Action action) {
        Exceptions exceptions = exceptions(call);
        JsonNode body = call.body(SELECTORS);
        Optional<Resolution> resolution = Call.choice(body, "resolution", Resolution.class);
        if (resolution.isPresent() && !action.closes().contains(resolution.get())) {
            throw Problem.badRequest("Cannot " + action.word() + " records that are " + resolution.get()
                    + ". That is for " + action.closes() + ".");
        }
        Set<Long> ids = ids(body);
        Search search = new Search(
                Call.text(body, "entity")
                        .map(name ->
                                directory.entity(exceptions.pipeline(), name).name())
                        .orElse(null),
                // A record that was chosen by its id and is closed by now is refused, and not passed over.
                resolution.map(Set::of).orElse(ids.isEmpty() ? action.closes() : Set.of()),
                Call.text(body, "key").map(KeyFilter::parse).orElse(Map.of()),
                ids);
        Settled settled = exceptions.closeAll(search, Call.id(body, "before").orElse(Long.MAX_VALUE), action);
        return Reply.json(new Outcome(settled.done(), settled.refused(), settled.refusals()));
    }

    /** An empty list is refused, since as no filter it would select every record. */
    private static Set<Long> ids(JsonNode body) {
        JsonNode list = body.path("ids");
        if (body.hasNonNull("ids") && (!list.isArray() || list.isEmpty() || list.size() > MOST_IDS)) {
            throw Problem.badRequest("ids must be a list of 1 to " + MOST_IDS + " records' ids.");
        }
        Set<Long> ids = new HashSet<>();
        list.forEach(id -> ids.add(Call.id("Each of ids", id)));
        return ids;
    }

    private Exceptions exceptions(Call call) {
        return of(directory.reachable(call));
    }

    /** A route that is started again has a new pipeline of the same name. */
    private Exceptions of(Pipeline pipeline) {
        return byPipeline.compute(
                pipeline.name(),
                (name, known) -> known != null && known.pipeline() == pipeline ? known : new Exceptions(pipeline));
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
