package io.bactrian.app.internal.api;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.NoSuchElementException;

/** The files that the jar serves: the console and the OpenAPI document. */
final class Assets {
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "svg", "image/svg+xml",
            "json", "application/json");

    private Assets() {}

    static void register(Router router) {
        router.on("GET", "/", call -> file("console/index.html"));
        router.on("GET", "/console/{file}", call -> file("console/" + call.path("file")));
        router.on("GET", "/api/openapi.json", call -> file("openapi.json"));
    }

    private static Reply file(String name) {
        String type = TYPES.get(name.substring(name.lastIndexOf('.') + 1));
        try (InputStream in = name.matches("(console/)?\\w+\\.\\w+") ? Assets.class.getResourceAsStream(name) : null) {
            if (in == null || type == null) {
                throw new NoSuchElementException("The console has no such file.");
            }
            return Reply.text(200, type, new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
