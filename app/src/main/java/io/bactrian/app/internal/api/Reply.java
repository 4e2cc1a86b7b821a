package io.bactrian.app.internal.api;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import io.bactrian.app.internal.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The answer to a call. */
record Reply(int status, String type, String body) {
    private static final String POLICY =
            "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    static Reply json(Object value) {
        return new Reply(200, "application/json", Json.write(value));
    }

    static Reply problem(Status status, RuntimeException cause) {
        record Details(
                String type,
                String title,
                int status,
                @Nullable String detail) {}
        Details details = new Details("about:blank", status.title, status.code, cause.getMessage());
        return new Reply(status.code, "application/problem+json", Json.write(details));
    }

    void send(HttpExchange exchange) throws IOException {
        Headers headers = exchange.getResponseHeaders();
        headers.set("Content-Type", type);
        headers.set("Cache-Control", "no-store");
        headers.set("X-Content-Type-Options", "nosniff");
        headers.set("Content-Security-Policy", POLICY);
        byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
        boolean empty = bytes.length == 0 || exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(status, empty ? -1 : bytes.length);
        if (!empty) {
            exchange.getResponseBody().write(bytes);
        }
    }
}
