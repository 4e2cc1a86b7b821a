package io.bactrian.app.internal.api;

import com.sun.net.httpserver.HttpExchange;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the handler of a method and a path. */
final class Router {
    private final List<Entry> entries = new ArrayList<>();

    /** {@code path}: a segment such as <code>{pipeline}</code> matches any name. */
    void on(String method, String path, Function<Call, Reply> handler) {
        Pattern pattern = Pattern.compile(path.replace(".", "\\.").replaceAll("\\{(\\w+)}", "(?<$1>[^/]+)") + "/?");
        entries.add(new Entry(method, path, pattern, handler));
    }

    /** Each as a method, a space and a path. */
    List<String> calls() {
        return entries.stream().map(entry -> entry.method + " " + entry.path).toList();
    }

    Reply route(HttpExchange exchange, byte[] body) {
        String path = exchange.getRequestURI().getRawPath();
        String method = exchange.getRequestMethod().equals("HEAD") ? "GET" : exchange.getRequestMethod();
        StringJoiner allowed = new StringJoiner(", ");
        for (Entry entry : entries) {
            Matcher match = entry.pattern.matcher(path);
            if (match.matches() && entry.method.equals(method)) {
                return entry.handler.apply(new Call(exchange, body, name -> decode(match.group(name))));
            } else if (match.matches()) {
                allowed.add(entry.method);
            }
        }
        if (allowed.length() == 0) {
            throw new Problem(Status.NOT_FOUND, "There is nothing at " + path + ". /api/openapi.json lists the calls.");
        }
        exchange.getResponseHeaders().set("Allow", allowed.toString());
        throw new Problem(Status.METHOD_NOT_ALLOWED, path + " takes " + allowed + ".");
    }

    /** In a path, a plus sign is no space. */
    private static String decode(String segment) {
        return URLDecoder.decode(segment.replace("+", "%2B"), StandardCharsets.UTF_8);
    }

    private record Entry(String method, String path, Pattern pattern, Function<Call, Reply> handler) {}
}
