package io.bactrian.app.internal.cli;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;

/** Takes passwords out of what other libraries say, which may quote a URI or a bean's properties. */
final class Secrets {
    static final Pattern NAME = Pattern.compile("(?i).*(password|passwd|passphrase|secret|secret_?key|token)");

    private static final String MASK = "***";
    private static final Pattern PARAMETER = Pattern.compile(
            "(?i)((?:password|passwd|passphrase|secret|token)=)(RAW\\(.*?\\)(?=[&\\s\\]]|$)|[^&;\\s]+)");
    private static final Pattern USER_INFO = Pattern.compile("(://[^/:@\\s]+:)[^/\\s]+(?=@)");
    private static final List<Pattern> KNOWN = new CopyOnWriteArrayList<>();

    private Secrets() {}

    /** Hides this password from now on, wherever it stands as a word. */
    static void add(String secret) {
        if (secret.length() > 3) {
            KNOWN.add(Pattern.compile("(?<!\\p{Alnum})(?:" + Pattern.quote(secret) + "|"
                    + Pattern.quote(URLEncoder.encode(secret, StandardCharsets.UTF_8)) + ")(?!\\p{Alnum})"));
        }
    }

    static String hide(String text) {
        String hidden = text;
        for (Pattern secret : KNOWN) {
            hidden = secret.matcher(hidden).replaceAll(MASK);
        }
        hidden = PARAMETER.matcher(hidden).replaceAll("$1" + MASK);
        return USER_INFO.matcher(hidden).replaceAll("$1" + MASK);
    }
}
