package io.bactrian.app.internal.api;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import io.bactrian.app.internal.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a call.
 *
 * @param length of the body, or {@link #STREAMED}
 * @param sent runs once the body is sent, or cannot be
 */
record Reply(int status, Map<String, String> headers, long length, Body body, Runnable sent) {
    private static final long STREAMED = -1;
    private static final String POLICY =
            "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    static Reply text(int status, String type, String body) {
        byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
        return new Reply(status, Map.of("Content-Type", type), bytes.length, out -> out.write(bytes), () -> {});
    }

    static Reply json(Object value) {
        return text(200, "application/json", Json.write(value));
    }

    /** JSON that is too large to be held as a whole. */
    static Reply streamed(Body body, Runnable sent) {
        return new Reply(200, Map.of("Content-Type", "application/json"), STREAMED, body, sent);
    }

    static Reply problem(Status status, RuntimeException cause) {
        record Details(
                String type,
                String title,
                int status,
                @Nullable String detail) {}
        Details details = new Details("about:blank", status.title, status.code, cause.getMessage());
        return text(status.code, "application/problem+json", Json.write(details));
    }

    Reply with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Reply(status, more, length, body, sent);
    }

    /** After a failure the exchange stays unfinished, so that a client cannot take a part of the body for all of it. */
    void send(HttpExchange exchange, ClientTimeouts timeouts) throws IOException {
        try {
            Headers all = exchange.getResponseHeaders();
            headers.forEach(all::set);
            all.set("Cache-Control", "no-store");
            all.set("X-Content-Type-Options", "nosniff");
            all.set("Content-Security-Policy", POLICY);
            boolean empty = length == 0 || exchange.getRequestMethod().equals("HEAD");
            // To the server, -1 is no body, and 0 is one of unknown length.
            timeouts.limit(() -> exchange.sendResponseHeaders(status, empty ? -1 : Math.max(0, length)));
            if (!empty) {
                body.writeTo(timeouts.limiting(exchange.getResponseBody()));
            }
            timeouts.limit(exchange::close);
        } finally {
            sent.run();
        }
    }
}
