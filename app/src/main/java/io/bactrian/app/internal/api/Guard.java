package io.bactrian.app.internal.api;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides who may call. The console's own files and the probes hold no data, and need no token. */
final class Guard {
    private static final Pattern LOOPBACK =
            Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1])(:\\d+)?");
    private static final Pattern OPEN = Pattern.compile("/|/console/[\\w.-]+|/health(/live|/ready)?");

    private final @Nullable String token;

    Guard(@Nullable String token) {
        this.token = token;
    }

    void check(HttpExchange exchange) {
        Headers headers = exchange.getRequestHeaders();
        String host = Objects.requireNonNullElse(headers.getFirst("Host"), "");
        String origin = headers.getFirst("Origin");
        // Another site can point a name of its own at 127.0.0.1, and its page then counts as this origin. It has no
        // token.
        if (token == null && !LOOPBACK.matcher(host).matches()) {
            throw new Problem(
                    Status.FORBIDDEN, "With no token set, the Host header must be localhost or a loopback address.");
        } else if (origin != null
                && !origin.equalsIgnoreCase("http://" + host)
                && !origin.equalsIgnoreCase("https://" + host)) {
            throw new Problem(Status.FORBIDDEN, "A page of another origin may not call this API.");
        } else if (token != null
                && !OPEN.matcher(exchange.getRequestURI().getRawPath()).matches()
                && !presents(headers, token)) {
            exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
            throw new Problem(
                    Status.UNAUTHORIZED,
                    "The token is missing or wrong. Send it as \"Authorization: Bearer\" and the token.");
        }
    }

    private static boolean presents(Headers headers, String expected) {
        String given = Objects.requireNonNullElse(headers.getFirst("Authorization"), "");
        return given.regionMatches(true, 0, "Bearer ", 0, 7)
                && MessageDigest.isEqual(
                        given.substring(7).strip().getBytes(StandardCharsets.UTF_8),
                        expected.getBytes(StandardCharsets.UTF_8));
    }
}
