package io.bactrian.app.internal.api;

import io.bactrian.app.internal.Json;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.apache.camel.CamelContext;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckHelper;

/** Camel's health checks, for an orchestrator. They need no token, so they tell states and no causes. */
final class Probes {
    static final String PATH = "/health";

    private record Check(String name, HealthCheck.State status) {}

    private record Health(HealthCheck.State status, List<Check> checks) {}

    private Probes() {}

    static void register(Router router, CamelContext context) {
        Function<Call, Reply> ready =
                call -> reply(context.isStarted(), HealthCheckHelper.invokeReadiness(context, "full"));
        router.on("GET", PATH, ready);
        router.on("GET", PATH + "/ready", ready);
        router.on("GET", PATH + "/live", call -> reply(true, HealthCheckHelper.invokeLiveness(context, "full")));
    }

    private static Reply reply(boolean started, Collection<HealthCheck.Result> results) {
        List<Check> checks = results.stream()
                .map(result -> new Check(result.getCheck().getId(), result.getState()))
                .toList();
        boolean up = started && checks.stream().noneMatch(check -> check.status == HealthCheck.State.DOWN);
        Health health = new Health(up ? HealthCheck.State.UP : HealthCheck.State.DOWN, checks);
        return Reply.text(up ? 200 : Status.UNAVAILABLE.code, "application/json", Json.write(health));
    }
}
