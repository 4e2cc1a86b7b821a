package io.bactrian.camel.changelog;

import io.bactrian.testkit.UrlDataSource;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** A process that runs one route until its standard input ends, as it does when the test's JVM dies. */
public final class Worker {
    private Worker() {}

    /** The route's id, its two ends, and the target's URL, user and password. */
    public static void main(String[] args) throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.getRegistry().bind("warehouse", DataSource.class, new UrlDataSource(args[3], args[4], args[5]));
            RouteBuilder.addRoutes(
                    context, routes -> routes.from(args[1]).routeId(args[0]).to(args[2]));
            context.start();
            System.in.readAllBytes();
        }
    }
}
