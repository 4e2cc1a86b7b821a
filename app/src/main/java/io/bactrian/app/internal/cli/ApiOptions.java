package io.bactrian.app.internal.cli;

import io.bactrian.app.internal.api.ApiSettings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that serve REST. */
final class ApiOptions {
    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The port of REST and the console (8080); 0 takes a free one.")
    private @Nullable Integer port;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Their address (127.0.0.1). Any but a loopback address needs BACTRIAN_TOKEN.")
    private @Nullable String host;

    void applyTo(Routes routes) {
        if (routes.context()
                .getPropertiesComponent()
                .resolveProperty(ApiSettings.ENABLED)
                .isEmpty()) {
            routes.override(ApiSettings.ENABLED, true);
        }
        if (port != null) {
            routes.override(ApiSettings.PORT, port);
        }
        if (host != null) {
            routes.override(ApiSettings.HOST, host);
        }
    }
}
