package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.app.internal.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Calls the API of one pipeline. A path without a leading slash is below that pipeline's. */
public record Rest(String url, String pipeline) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public HttpResponse<String> send(String method, String path, String body, String... headers) {
        URI address = URI.create(url).resolve(path.startsWith("/") ? path : "/api/pipelines/" + pipeline + "/" + path);
        HttpRequest.Builder request = HttpRequest.newBuilder(address)
                .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
        if (headers.length > 0) {
            request.headers(headers);
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    /** Single quotes in the body stand for double ones. */
    public JsonNode ask(int status, String method, String path, String body) {
        HttpResponse<String> response = send(method, path, body);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type"))
                .contains(status == 200 ? "application/json" : "application/problem+json");
        return json(response.body());
    }

    public static JsonNode json(String text) {
        try {
            return Json.MAPPER.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public JsonNode get(String path) {
        return ask(200, "GET", path, "");
    }

    public JsonNode post(String path) {
        return ask(200, "POST", path, "");
    }

    /** The detail of a refusal. */
    public String refused(int status, String method, String path, String body) {
        return ask(status, method, path, body).path("detail").asText();
    }

    public void expect(String path, String pointer, String value) {
        Shop.eventually()
                .untilAsserted(() -> assertThat(get(path).at(pointer).asText()).isEqualTo(value));
    }

    public void expectState(String table, String state) {
        expect("entities/public." + table, "/state", state);
    }

    public Rest streaming() {
        expect("", "/phase", "STREAMING");
        return this;
    }
}
