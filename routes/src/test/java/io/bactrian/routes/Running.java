package io.bactrian.routes;

import static io.bactrian.routes.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.internal.source.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.apache.camel.component.kamelet.KameletComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;

/** A route file in a Camel context of its own, with the Kamelets of this checkout. */
final class Running implements AutoCloseable {
    final DefaultCamelContext context = new DefaultCamelContext();

    Running(Properties properties) {
        context.getPropertiesComponent().setOverrideProperties(properties);
        context.getComponent("kamelet", KameletComponent.class).setLocation("file:kamelets");
    }

    static Resource file(String path) throws IOException {
        return ResourceHelper.fromBytes(path, Files.readAllBytes(Path.of(path)));
    }

    static Resource yaml(String text) {
        return ResourceHelper.fromString("route.yaml", text);
    }

    /** Returns once every pipeline streams. */
    void start(Resource routes) throws Exception {
        PluginHelper.getRoutesLoader(context).loadRoutes(List.of(routes));
        context.start();
        eventually()
                .failFast(() -> assertThat(Pipelines.of(context).running())
                        .noneMatch(pipeline -> pipeline.status().phase() == Phase.FAILED))
                .untilAsserted(() -> assertThat(Pipelines.of(context).running())
                        .extracting(pipeline -> pipeline.status())
                        .allMatch(status -> status.phase() == Phase.STREAMING));
    }

    /** Has every endpoint accept its options and each pipeline find its two ends, but connects to nothing. */
    void wire(Resource routes) throws Exception {
        Pipelines.of(context).keepDormant();
        start(routes);
    }

    @Override
    public void close() {
        context.stop();
    }
}
