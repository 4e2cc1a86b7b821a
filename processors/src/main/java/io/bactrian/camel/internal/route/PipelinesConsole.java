package io.bactrian.camel.internal.route;

import io.bactrian.internal.Values;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.pipeline.entity.PipelineStatus;
import java.util.Locale;
import java.util.Map;
import org.apache.camel.support.console.AbstractDevConsole;
import org.apache.camel.util.json.JsonArray;
import org.apache.camel.util.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** The dev console {@code bactrian}. */
public final class PipelinesConsole extends AbstractDevConsole {
    public PipelinesConsole() {
        super("camel", "bactrian", "Bactrian", "Pipelines and their entities");
    }

    @Override
    protected String doCallText(Map<String, Object> options) {
        StringBuilder text = new StringBuilder();
        for (Pipeline pipeline : Pipelines.of(getCamelContext()).running()) {
            PipelineStatus status = pipeline.status();
            text.append("%s: %s, lag %d ms%s%n"
                    .formatted(status.name(), status.phase(), status.lagMillis(), remark(status.error())));
            pipeline.entities()
                    .forEach(entity -> text.append("    %s: %s, %s, backlog %d%s%n"
                            .formatted(
                                    Values.oneLine(entity.name()),
                                    entity.state(),
                                    entity.insertConflictStrategy(),
                                    entity.backlog(),
                                    remark(entity.error()))));
        }
        return text.toString();
    }

    private static String remark(@Nullable String error) {
        return error == null ? "" : ". " + Values.oneLine(error);
    }

    @Override
    protected JsonObject doCallJson(Map<String, Object> options) {
        JsonArray pipelines = new JsonArray();
        for (Pipeline pipeline : Pipelines.of(getCamelContext()).running()) {
            PipelineStatus status = pipeline.status();
            JsonObject json = new JsonObject(
                    Map.of("name", status.name(), "phase", status.phase().name(), "lagMillis", status.lagMillis()));
            json.put("error", status.error());
            json.put(
                    "entities",
                    new JsonArray(pipeline.entities().stream()
                            .map(PipelinesConsole::json)
                            .toList()));
            pipelines.add(json);
        }
        return new JsonObject(Map.of("pipelines", pipelines));
    }

    private static JsonObject json(EntityStatus entity) {
        JsonObject json = new JsonObject(Map.of(
                "name",
                entity.name(),
                "state",
                entity.state().name(),
                "backlog",
                entity.backlog(),
                "insertConflictStrategy",
                entity.insertConflictStrategy().name()));
        json.put("error", entity.error());
        entity.counts().forEach((count, value) -> json.put(count.name().toLowerCase(Locale.ROOT), value));
        return json;
    }
}
