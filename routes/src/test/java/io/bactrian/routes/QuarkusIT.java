package io.bactrian.routes;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs Camel K's Integration, and after the restart its Pipe, on Camel K's runtime, with the Kamelets from the jar. */
class QuarkusIT extends RuntimeContract {
    private final int http = freePort();

    @Override
    Application start() throws Exception {
        String routes = application == null
                ? Resources.YAML.writeValueAsString(
                        Resources.yaml(Path.of("camel-k/integration.yaml")).at("/spec/flows"))
                : Resources.asRoute(Resources.yaml(Path.of("camel-k/pipe.yaml")), shop.properties);
        Files.writeString(folder.resolve("routes.yaml"), routes);
        shop.properties.setProperty("quarkus.http.host", "127.0.0.1");
        shop.properties.setProperty("quarkus.http.port", String.valueOf(http));
        Application.write(shop.properties, folder.resolve("config/application.properties"));
        return Application.java(
                folder,
                "-jar",
                Application.built("quarkus", "quarkus-app/quarkus-run.jar").toString());
    }

    /** These are the paths of Camel K's probes. */
    @Override
    void whileStopped() throws Exception {
        for (String probe : new String[] {"/q/health/live", "/q/health/ready"}) {
            HttpResponse<String> health = get(http, probe);
            assertThat(health.statusCode()).as(health.body()).isEqualTo(200);
            assertThat(health.body()).as(probe).contains("bactrian:shop", "STREAMING");
        }
    }
}
