package io.bactrian.app.internal.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.audit.Stops;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.pipeline.entity.PipelineStatus;
import io.bactrian.spi.Notification;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The calls on pipelines, entities and notifications. */
final class PipelineCalls {
    private static final String ENTITY = "/api/pipelines/{pipeline}/entities/{entity}";
    private static final String STRATEGY = "insertConflictStrategy";

    /** A client may put back what it got. All but the type is then passed over. */
    private static final List<String> ENTITY_FIELDS = Arrays.stream(EntityView.class.getRecordComponents())
            .map(RecordComponent::getName)
            .toList();

    private enum Type {
        TARGET
    }

    private final Directory directory;
    private final Applicability applicability = new Applicability();

    PipelineCalls(Directory directory) {
        this.directory = directory;
    }

    void register(Router router) {
        router.on("GET", "/api/pipelines", call -> Reply.json(call.page(directory.statuses(), PipelineStatus::name)));
        router.on(
                "GET",
                "/api/pipelines/{pipeline}",
                call -> Reply.json(directory.pipeline(call).status()));
        router.on("GET", "/api/pipelines/{pipeline}/entities", this::entities);
        router.on("GET", ENTITY, call -> view(directory.pipeline(call), call.path("entity")));
        router.on("PUT", ENTITY, command(ENTITY_FIELDS, this::strategy));
        router.on(
                "DELETE",
                ENTITY + "/settings",
                command(List.of(), (pipeline, entity, body) -> pipeline.strategy(entity, null)));
        router.on("GET", ENTITY + "/stop", call -> {
            Pipeline pipeline = directory.reachable(call);
            return Reply.json(new Stops(pipeline)
                    .of(directory.entity(pipeline, call.path("entity")).name()));
        });
        router.on("POST", ENTITY + "/resume", command(List.of("once", "record"), PipelineCalls::resume));
        router.on("POST", ENTITY + "/pause", command(List.of(), (pipeline, entity, body) -> pipeline.pause(entity)));
        router.on(
                "POST",
                ENTITY + "/reload",
                command(
                        List.of("delete"),
                        (pipeline, entity, body) -> new Stops(pipeline).reload(entity, Call.flag(body, "delete"))));
        router.on("POST", ENTITY + "/verify", command(List.of(), (pipeline, entity, body) -> pipeline.verify(entity)));
        router.on("GET", "/api/notifications", this::notifications);
    }

    private Reply entities(Call call) {
        Pipeline pipeline = directory.pipeline(call);
        return Reply.json(call.page(pipeline.entities(), EntityStatus::name).stream()
                .map(entity ->
                        EntityView.of(entity, applicability.objection(pipeline).isEmpty()))
                .toList());
    }

    private Reply view(Pipeline pipeline, String entity) {
        return Reply.json(EntityView.of(
                directory.entity(pipeline, entity),
                applicability.objection(pipeline).isEmpty()));
    }

    private Function<Call, Reply> command(List<String> fields, Command command) {
        return call -> {
            Pipeline pipeline = directory.pipeline(call);
            String entity = directory.entity(pipeline, call.path("entity")).name();
            command.run(pipeline, entity, call.body(fields));
            return view(pipeline, entity);
        };
    }

    private static void resume(Pipeline pipeline, String entity, JsonNode body) {
        new Stops(pipeline)
                .resume(
                        entity,
                        Call.choice(body, "once", Rules.Once.class).orElse(null),
                        Call.id(body, "record").orElse(null));
    }

    private void strategy(Pipeline pipeline, String entity, JsonNode body) {
        JsonNode type = Call.object("entityType", body.path("entityType"), List.of("type", STRATEGY));
        Call.choice(type, "type", Type.class);
        Optional<InsertConflictStrategy> strategy = Call.choice(type, STRATEGY, InsertConflictStrategy.class);
        Optional<String> objection = applicability.objection(pipeline);
        if (objection.isEmpty()) {
            pipeline.strategy(entity, strategy.orElse(InsertConflictStrategy.UPSERT));
        } else if (strategy.isPresent()) {
            throw new Problem(Status.CONFLICT, objection.get());
        }
    }

    private Reply notifications(Call call) {
        long before = call.before();
        Notification.Level level = call.query("level")
                .map(value -> Call.choice("level", value, Notification.Level.class))
                .orElse(null);
        String pipeline = call.query("pipeline")
                .map(name -> directory.pipeline(name).name())
                .orElse(null);
        String entity = call.query("entity").orElse(null);
        return Reply.json(directory.running().stream()
                .flatMap(running -> running.notifications().stream())
                .filter(one -> one.id() < before
                        && (level == null || one.level() == level)
                        && (pipeline == null || pipeline.equals(one.pipeline()))
                        && (entity == null || entity.equals(one.entity())))
                .sorted(Comparator.comparingLong(Notification::id).reversed())
                .limit(call.limit())
                .toList());
    }

    private interface Command {
        void run(Pipeline pipeline, String entity, JsonNode body);
    }
}
