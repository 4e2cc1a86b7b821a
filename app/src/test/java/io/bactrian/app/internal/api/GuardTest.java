package io.bactrian.app.internal.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.app.Host;
import io.bactrian.app.Jvm;
import io.bactrian.app.Rest;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.internal.audit.Exceptions;
import io.bactrian.internal.audit.Stops;
import io.bactrian.internal.pipeline.entity.PipelineStatus;
import io.bactrian.spi.Notification;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GuardTest {
    private final Host host = new Host();

    @AfterEach
    void close() throws Exception {
        host.close();
    }

    @Test
    void nothingIsServedUnlessItIsSwitchedOn() {
        host.set("bactrian.api.enabled", "").context.start();

        assertThat(ApiServer.of(host.context)).isEmpty();
    }

    @Test
    void anAddressBeyondLoopbackNeedsAToken() {
        host.set("bactrian.api.host", "0.0.0.0").context.build();

        assertThatThrownBy(() -> ApiSettings.read(host.context)).hasMessageContaining("without a token");
        host.set("bactrian.api.port", "eighty");
        assertThatThrownBy(() -> ApiSettings.read(host.context)).hasMessageContaining("must be a number");
    }

    @Test
    void anotherSitesPageIsRefused() throws IOException {
        Rest rest = new Rest(host.start(), "");
        String own = rest.url().replaceFirst("/$", "");

        assertThat(rest.send("GET", "/api/pipelines", "", "Origin", own).statusCode())
                .isEqualTo(200);
        for (String origin : List.of("http://other.example", "null", "http://127.0.0.1:1")) {
            assertThat(rest.send("POST", "/api/pipelines/p/entities/e/pause", "", "Origin", origin)
                            .statusCode())
                    .isEqualTo(403);
        }
        assertThat(statusWithHost(rest, "localhost:8080")).contains("200");
        assertThat(statusWithHost(rest, "other.example")).contains("403");
        assertThat(statusWithHost(rest, "127.0.0.1.other.example")).contains("403");
        rest.refused(404, "GET", "/console/..%2FGuard.class", "");
    }

    @Test
    void aTokenGuardsAllButThePageAndTheProbes(@TempDir Path folder) throws Exception {
        Rest rest = new Rest(host.set("bactrian.api.token", "open-sesame").start(), "");

        rest.refused(401, "GET", "/api/pipelines", "");
        rest.refused(401, "GET", "/metrics", "");
        assertThat(rest.send("GET", "/api/pipelines", "", "Authorization", "Bearer open-barley")
                        .statusCode())
                .isEqualTo(401);
        assertThat(rest.send("GET", "/api/pipelines", "", "Authorization", "Bearer open-sesame")
                        .statusCode())
                .isEqualTo(200);
        assertThat(rest.send("GET", "/", "").body()).contains("<title>Bactrian");
        assertThat(rest.get("/health/live").path("status").asText()).isEqualTo("UP");
        try (Jvm with = new Jvm(folder, Map.of("BACTRIAN_TOKEN", "open-sesame", "BACTRIAN_URL", rest.url()), "status");
                Jvm without = new Jvm(folder, "status", "--url", rest.url())) {
            with.end().exits(0);
            assertThat(without.end().exits(2).err()).contains("BACTRIAN_TOKEN");
        }
    }

    @Test
    void stalledClientsBlockNobodyAndAreDropped() throws IOException {
        Rest rest = new Rest(host.start(), "");
        List<Socket> clients = new ArrayList<>();
        try {
            for (int i = 0; i < 40; i++) {
                Socket client = new Socket("127.0.0.1", URI.create(rest.url()).getPort());
                clients.add(client);
                String unfinished = i % 2 == 0
                        ? "GET /api/pipelines HTTP/1.1\r\n"
                        : "POST /api/pipelines HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{";
                client.getOutputStream().write(unfinished.getBytes(StandardCharsets.US_ASCII));
            }
            assertThat(rest.get("/health/live").path("status").asText()).isEqualTo("UP");
            assertThat(rest.get("/api/pipelines")).isEmpty();
            Socket first = clients.get(0);
            first.setSoTimeout(1);
            assertThatThrownBy(() -> first.getInputStream().read())
                    .as("the answers came before any client was dropped")
                    .isInstanceOf(SocketTimeoutException.class);
            for (Socket client : clients) {
                client.setSoTimeout(90_000);
                assertThat(client.getInputStream().read()).isEqualTo(-1);
            }
        } finally {
            for (Socket client : clients) {
                client.close();
            }
        }
    }

    @Test
    void theOpenApiDocumentHasEveryCallAndField() {
        JsonNode document = new Rest(host.start(), "").get("/api/openapi.json");
        List<String> documented = new ArrayList<>();
        document.path("paths")
                .properties()
                .forEach(path -> path.getValue()
                        .fieldNames()
                        .forEachRemaining(
                                method -> documented.add(method.toUpperCase(Locale.ROOT) + " /api" + path.getKey())));

        assertThat(ApiServer.of(host.context).orElseThrow().calls())
                .filteredOn(call -> call.contains(" /api/"))
                .containsExactlyInAnyOrderElementsOf(documented);
        Map.of(
                        "Pipeline",
                        PipelineStatus.class,
                        "Entity",
                        EntityView.class,
                        "Exception",
                        ExceptionView.class,
                        "Notification",
                        Notification.class,
                        "CatalogEntry",
                        CatalogEntry.class,
                        "Rate",
                        Rates.Sample.class,
                        "Stop",
                        Stops.Stop.class,
                        "Settled",
                        ExceptionCalls.Outcome.class,
                        "Settling",
                        Exceptions.Progress.class)
                .forEach((name, type) -> assertThat(document.at("/components/schemas/" + name + "/properties")
                                .fieldNames())
                        .toIterable()
                        .containsExactlyInAnyOrderElementsOf(Stream.of(type.getRecordComponents())
                                .map(field -> field.getName())
                                .toList()));
    }

    /** Java's HTTP client sets this header itself. */
    private static String statusWithHost(Rest rest, String name) throws IOException {
        try (Socket socket = new Socket("127.0.0.1", URI.create(rest.url()).getPort())) {
            socket.getOutputStream()
                    .write(("GET /api/pipelines HTTP/1.1\r\nHost: " + name + "\r\n\r\n")
                            .getBytes(StandardCharsets.US_ASCII));
            return new String(socket.getInputStream().readNBytes(12), StandardCharsets.US_ASCII);
        }
    }
}
