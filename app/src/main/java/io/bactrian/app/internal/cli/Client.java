package io.bactrian.app.internal.cli;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.bactrian.ConfigurationException;
import io.bactrian.app.internal.Json;
import io.bactrian.app.internal.api.ApiSettings;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.spi.OutageException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** REST, as the shell's commands call it. */
final class Client {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** Rows pass through it, so it rounds no number and refuses no value for its length. */
    private static final ObjectReader EXACT = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .maxNumberLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build()
            .readerFor(JsonNode.class);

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
        return read(await(send(request(method, body, Map.of(), path).timeout(PATIENCE)), () -> {}));
    }

    /** A call that may take any time. {@code meanwhile} runs about once a second. */
    JsonNode postAndWait(Object body, Runnable meanwhile, String... path) {
        return read(await(send(request("POST", body, Map.of(), path)), meanwhile));
    }

    /** Hands over the items of a list, and returns its {@code X-Total-Count}. It goes through a file, since it may not fit in memory, and the server does not wait for a pager. */
    long list(Map<String, Object> query, Consumer<JsonNode> each, String... path) {
        HttpResponse<InputStream> response =
                await(send(request("GET", null, query, path).timeout(PATIENCE)), () -> {});
        OptionalLong total = response.headers().firstValueAsLong("X-Total-Count");
        if (response.statusCode() != 200 || total.isEmpty()) {
            throw refusal(response.statusCode(), parse(response));
        }
        try (SeekableByteChannel file =
                Files.newByteChannel(Files.createTempFile("bactrian-list", ".json"), READ, WRITE, DELETE_ON_CLOSE)) {
            response.body().transferTo(Channels.newOutputStream(file));
            MappingIterator<JsonNode> items = EXACT.readValues(Channels.newInputStream(file.position(0)));
            while (items.hasNextValue()) {
                each.accept(items.nextValue());
            }
        } catch (IOException e) {
            throw new OutageException("Cannot fetch the whole list from " + url + ": " + Causes.root(e), e);
        }
        return total.getAsLong();
    }

    private JsonNode read(HttpResponse<InputStream> response) {
        JsonNode answer = parse(response);
        if (response.statusCode() != 200 || !answer.isContainerNode()) {
            throw refusal(response.statusCode(), answer);
        }
        return answer;
    }

    private JsonNode parse(HttpResponse<InputStream> response) {
        try {
            return Json.MAPPER.readTree(response.body());
        } catch (JsonProcessingException e) {
            return Json.MAPPER.missingNode();
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    private RuntimeException refusal(int status, JsonNode answer) {
        String detail = answer.path("detail").asText();
        if (detail.isEmpty()) {
            return new ConfigurationException(
                    url + " answered with HTTP " + status + ", and does not seem to be Bactrian. Check --url.");
        } else if (status == 401) {
            return new ConfigurationException(
                    url + " needs a token, and it is missing or wrong. Set " + ApiSettings.TOKEN_VARIABLE + ".");
        }
        return status == 409 || status >= 500 ? new ForbiddenException(detail) : new ConfigurationException(detail);
    }

    private HttpRequest.Builder request(
            String method, @Nullable Object body, Map<String, Object> query, String... path) {
        String segments = Stream.of(path).map(Client::encode).collect(Collectors.joining("/"));
        String parameters = query.entrySet().stream()
                .map(parameter ->
                        parameter.getKey() + "=" + encode(parameter.getValue().toString()))
                .collect(Collectors.joining("&"));
        HttpRequest.Builder request;
        try {
            request = HttpRequest.newBuilder(URI.create(url.replaceFirst("(/api)?/*$", "") + "/api/" + segments
                    + (query.isEmpty() ? "" : "?" + parameters)));
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException("Cannot read " + url + " as a URL. Write it as http://127.0.0.1:8080.", e);
        }
        ApiSettings.environmentToken()
                .map(ApiSettings::checked)
                .ifPresent(token -> request.header("Authorization", "Bearer " + token));
        return request.header("Content-Type", "application/json")
                .method(
                        method,
                        body == null
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(Json.write(body)));
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    private Future<HttpResponse<InputStream>> send(HttpRequest.Builder request) {
        if (http == null) {
            http = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(Duration.ofSeconds(10))
                    .build();
        }
        return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    }

    private HttpResponse<InputStream> await(Future<HttpResponse<InputStream>> response, Runnable meanwhile) {
        while (true) {
            try {
                return response.get(1, TimeUnit.SECONDS);
            } catch (TimeoutException notYet) {
                meanwhile.run();
            } catch (ExecutionException e) {
                throw unreachable(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new OutageException("The call was interrupted.", e);
            }
        }
    }

    private OutageException unreachable(Exception e) {
        return new OutageException(
                "Cannot reach " + url + ": "
                        + (e.getCause() instanceof ConnectException ? "nothing answers there" : Causes.root(e))
                        + ". Check that 'bactrian run' is up, and --url.",
                e);
    }
}
