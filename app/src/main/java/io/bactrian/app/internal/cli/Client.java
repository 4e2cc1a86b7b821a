package io.bactrian.app.internal.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.ConfigurationException;
import io.bactrian.app.internal.Json;
import io.bactrian.app.internal.api.ApiSettings;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.spi.OutageException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** REST, as the shell's commands call it. */
final class Client {
    @Option(
            names = "--url",
            paramLabel = "U",
            defaultValue = "${env:BACTRIAN_URL:-http://127.0.0.1:8080}",
            description =
                    "Where the process answers: BACTRIAN_URL, or else http://127.0.0.1:8080. Its token is read from BACTRIAN_TOKEN.")
    private String url = "";

    private @Nullable HttpClient http;

    /** {@code path} is the segments after /api. */
    JsonNode call(String method, @Nullable Object body, String... path) {
        HttpResponse<String> response = send(request(method, body, path));
        JsonNode answer;
        try {
            answer = Json.MAPPER.readTree(response.body());
        } catch (JsonProcessingException e) {
            answer = Json.MAPPER.missingNode();
        }
        int status = response.statusCode();
        String detail = answer.path("detail").asText();
        if (status == 200 && answer.isContainerNode()) {
            return answer;
        } else if (detail.isEmpty()) {
            throw new ConfigurationException(
                    url + " answered with HTTP " + status + ", and does not seem to be Bactrian. Check --url.");
        } else if (status == 401) {
            throw new ConfigurationException(
                    url + " needs a token, and it is missing or wrong. Set " + ApiSettings.TOKEN_VARIABLE + ".");
        }
        throw status == 409 || status >= 500 ? new ForbiddenException(detail) : new ConfigurationException(detail);
    }

    private HttpRequest request(String method, @Nullable Object body, String... path) {
        String segments = Stream.of(path)
                .map(name -> URLEncoder.encode(name, StandardCharsets.UTF_8).replace("+", "%20"))
                .collect(Collectors.joining("/"));
        HttpRequest.Builder request;
        try {
            request = HttpRequest.newBuilder(URI.create(url.replaceFirst("(/api)?/*$", "") + "/api/" + segments));
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException("Cannot read " + url + " as a URL. Write it as http://127.0.0.1:8080.", e);
        }
        ApiSettings.environmentToken()
                .map(ApiSettings::checked)
                .ifPresent(token -> request.header("Authorization", "Bearer " + token));
        return request.header("Content-Type", "application/json")
                .timeout(Duration.ofMinutes(1))
                .method(
                        method,
                        body == null
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(Json.write(body)))
                .build();
    }

    private HttpResponse<String> send(HttpRequest request) {
        if (http == null) {
            http = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(Duration.ofSeconds(10))
                    .build();
        }
        try {
            return http.send(request, HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new OutageException(
                    "Cannot reach " + url + ": "
                            + (e instanceof ConnectException ? "nothing answers there" : Causes.root(e))
                            + ". Check that 'bactrian run' is up, and --url.",
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutageException("The call was interrupted.", e);
        }
    }
}
