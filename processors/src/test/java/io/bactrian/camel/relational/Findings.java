package io.bactrian.camel.relational;

import io.bactrian.camel.internal.route.Pipelines;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** What {@code check} says of a source. */
final class Findings {
    private Findings() {}

    /** Each finding's level and text. The target "warehouse" is that of another context, and is never opened. */
    static List<String> of(CamelContext other, String from) {
        try (CamelContext context = new DefaultCamelContext()) {
            context.getRegistry().bind("warehouse", other.getRegistry().lookupByName("warehouse"));
            Pipelines.of(context).keepDormant();
            RouteBuilder.addRoutes(
                    context, routes -> routes.from(from).routeId("check").to("bactrian:jdbc:warehouse"));
            context.start();
            return Pipelines.of(context).wirings().get(0).source().findings().stream()
                    .map(finding -> finding.level() + " " + finding.text())
                    .toList();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
