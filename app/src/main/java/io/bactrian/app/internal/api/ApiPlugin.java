package io.bactrian.app.internal.api;

import org.apache.camel.CamelContext;
import org.apache.camel.spi.ContextServicePlugin;
import org.apache.camel.support.LifecycleStrategySupport;

/** Serves the API in any Camel application that has this jar and switches it on: from before its routes start until they have stopped. */
public final class ApiPlugin implements ContextServicePlugin {
    @Override
    public void load(CamelContext camel) {
        camel.addLifecycleStrategy(new LifecycleStrategySupport() {
            @Override
            public void onContextStarting(CamelContext context) {
                ApiSettings.read(context).ifPresent(settings -> ApiServer.start(context, settings));
            }

            @Override
            public void onContextStopped(CamelContext context) {
                ApiServer.of(context).ifPresent(ApiServer::stop);
            }
        });
    }
}
