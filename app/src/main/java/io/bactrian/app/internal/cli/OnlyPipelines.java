package io.bactrian.app.internal.cli;

import java.util.regex.Pattern;
import org.apache.camel.Route;
import org.apache.camel.support.RoutePolicySupport;

/** Keeps a file's other routes, such as a timer's, from doing their work while a command only looks at its pipelines. */
final class OnlyPipelines extends RoutePolicySupport {
    private static final Pattern PASSIVE = Pattern.compile("(bactrian|direct|seda|kamelet):.*", Pattern.DOTALL);

    @Override
    public void onInit(Route route) {
        if (!starts(route)) {
            route.setAutoStartup(false);
        }
    }

    /** Whether it is a pipeline's, or runs only when another route of this process calls it. */
    static boolean starts(Route route) {
        return PASSIVE.matcher(route.getEndpoint().getEndpointUri()).matches();
    }
}
