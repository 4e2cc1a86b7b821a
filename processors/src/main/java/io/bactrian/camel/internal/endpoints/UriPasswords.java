package io.bactrian.camel.internal.endpoints;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a password that holds {@code &} up to the next option's name. Camel joins a YAML route's parameters into one
 * URI, and protects a password with {@code RAW(...)} only if it knows the option and the value does not begin with #.
 * Even then, {@code )&} would end it.
 */
public final class UriPasswords {
    private static final String END = "(?=$|&(?:[a-zA-Z][\\w.-]*|(?:entity|constant|on[A-Z]\\w+)\\.[^&=]+)=)";
    private static final Pattern PASSWORD = Pattern.compile(
            "(?s)\\G&(?:([^&=]*(?i:password|passwd|passphrase|secret|secret_?key|token))=(?:RAW\\((.*?)\\)|(?!RAW[({])(.*?))"
                    + END + "|[^&=]*=(?:RAW\\(.*?\\)|RAW\\{.*?})(?=&|$)|[^&]*)");

    private static final Pattern SPELLED = Pattern.compile("bactrian-hex-((?:\\p{XDigit}{2})++)");

    private UriPasswords() {}

    /** A password in signs that no step of Camel's reads a meaning into, for a caller that has it before the URI is made. */
    public static String spell(String password) {
        return "bactrian-hex-" + HexFormat.of().formatHex(password.getBytes(StandardCharsets.UTF_8));
    }

    /** Moves those passwords into {@code options}, and returns the URI without them. */
    public static String extract(String uri, Map<String, Object> options) {
        int query = uri.indexOf('?');
        if (query < 0) {
            return uri;
        }
        StringBuilder rest = new StringBuilder();
        Matcher option = PASSWORD.matcher("&" + uri.substring(query + 1));
        while (option.find()) {
            String value = option.group(2) != null ? option.group(2) : option.group(3);
            Matcher spelled = SPELLED.matcher(String.valueOf(value));
            if (spelled.matches()) {
                options.put(
                        option.group(1),
                        "RAW(" + new String(HexFormat.of().parseHex(spelled.group(1)), StandardCharsets.UTF_8) + ")");
            } else if (value != null && value.contains("&")) {
                options.put(option.group(1), "RAW(" + value + ")");
            } else {
                rest.append(option.group());
            }
        }
        return uri.substring(0, query) + (rest.isEmpty() ? "" : "?" + rest.substring(1));
    }
}
