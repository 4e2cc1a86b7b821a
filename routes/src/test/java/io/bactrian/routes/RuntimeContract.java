package io.bactrian.routes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What holds in every runtime, for the pipeline {@code shop} with its three strategies. Its slot allows one at a time. */
@ResourceLock("bactrian_shop")
abstract class RuntimeContract {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final String PIPELINE = "/api/pipelines/shop";
    private static final String PAYMENTS = PIPELINE + "/entities/public.payments";

    final Shop shop = new Shop();
    final int api = freePort();
    Application application;

    @TempDir
    Path folder;

    /** Starts the runtime in {@link #folder}, with the shop's properties. */
    abstract Application start() throws Exception;

    /** Stops the routes, does something, and starts them again. */
    void restart(Runnable meanwhile) throws Exception {
        application.close();
        meanwhile.run();
        application = start();
    }

    /** Checks what is special to the runtime, while payments are stopped. */
    void whileStopped() throws Exception {}

    /** Checks what is special to the runtime, at the end. */
    void afterwards() throws Exception {}

    @Test
    void replicatesStopsOnFailAndGoesOnAfterARestart() throws Exception {
        shop.properties.setProperty("bactrian.api.enabled", "true");
        shop.properties.setProperty("bactrian.api.port", String.valueOf(api));
        application = start();
        expect(PIPELINE, "phase", "STREAMING");
        assertThat(get(api, "/").body()).contains("<title>Bactrian");
        shop.expectThreeStrategies();
        expect(PAYMENTS, "state", "STOPPED");
        whileStopped();

        restart(() ->
                Shop.TABLES.forEach(table -> shop.source.execute("insert into " + table + " values (4, 'later')")));
        expect(PIPELINE, "phase", "STREAMING");
        shop.expect("orders", "1|copied", "2|new", "3|new", "4|later");
        expect(PAYMENTS, "state", "STOPPED");
        shop.expect("payments", "1|copied", "2|kept");

        HttpResponse<String> resumed = send(request(api, PAYMENTS + "/resume")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString("{\"once\":\"SKIP\"}")));
        assertThat(resumed.statusCode()).as(resumed.body()).isBetween(200, 299);
        shop.expect("payments", "1|copied", "2|kept", "3|new", "4|later");
        shop.expectRows("select count(*) from bactrian_exceptions where entity = 'public.customers'", "1");
        afterwards();
        assertThat(log()).doesNotContain(Shop.PASSWORD);
    }

    @AfterEach
    void stop() throws Exception {
        try (shop) {
            if (application != null) {
                System.out.println(log());
                application.close();
            }
        }
    }

    String log() {
        return application.output();
    }

    ConditionFactory eventually() {
        return Shop.eventually()
                .ignoreExceptions()
                .failFast(() -> assertThat(application.isAlive()).as(this::log).isTrue());
    }

    void expect(String path, String field, String value) {
        eventually().untilAsserted(() -> {
            String body = get(api, path).body();
            assertThat(new ObjectMapper().readTree(body).path(field).asText())
                    .as(body)
                    .isEqualTo(value);
        });
    }

    static HttpResponse<String> get(int port, String path) throws IOException, InterruptedException {
        return send(request(port, path));
    }

    private static HttpRequest.Builder request(int port, String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Duration.ofMinutes(1));
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }
}
