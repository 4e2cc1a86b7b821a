package io.bactrian.app.internal.cli;

import io.bactrian.ConfigurationException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC or MongoDB URL, split into its login and the rest. It keeps no password, and no error quotes it.
 *
 * @param option the command's option that gave it, for messages
 * @param product the name after {@code jdbc:}, or {@code mongodb}
 * @param address all before the parameters, without the login
 * @param separator what stands before the first parameter
 * @param parameters the others than the login, as they were written; a secret one has no value
 */
record DatabaseUrl(
        String option,
        String product,
        String address,
        char separator,
        Map<String, String> parameters,
        @Nullable String user,
        boolean hasPassword) {
    private static final Pattern SCHEME = Pattern.compile("jdbc:([a-z0-9-]+):|(mongodb)(?:\\+srv)?://");

    /** {@code //user:password@}, or Oracle's {@code thin:user/password@}. */
    private static final Pattern LOGIN = Pattern.compile("(?<=//)([^:/?;@]*)(?::((?:(?!;[\\w ]+=)[^/?])*))?@"
            + "|(?<=^jdbc:oracle:(?:thin|oci|oci8):)([^/@]+)(?:/(\"[^\"]*\"|[^@]*))?(?=@)");

    /** Db2's parameters follow a colon after the database's name. */
    private static final Pattern PARAMETERS = Pattern.compile("[?;]|:(?=\\w+=)");

    private static final Pattern AFTER_QUESTION_MARK = Pattern.compile("\\G([\\w.-]+)=([^&]*)(?:&|$)");
    private static final Pattern AFTER_SEMICOLON =
            Pattern.compile("\\G\\s*([\\w .-]+)=(\\{(?:[^}]|}})*+}|[^;]*)(?:;|$)");
    private static final Pattern SERVER =
            Pattern.compile("(?://|@)(\\[[\\da-fA-F:.]+]|[\\w.-]+)(?::(\\d{1,5}))?(?:/([^/]*))?$");

    static DatabaseUrl parse(String option, String given) {
        String url = given.strip()
                .replaceFirst("^postgres(ql)?://", "jdbc:postgresql://")
                .replaceFirst("^(mysql|mariadb)://", "jdbc:$1://");
        Matcher scheme = SCHEME.matcher(url);
        if (!scheme.lookingAt() || url.chars().anyMatch(Character::isISOControl)) {
            throw mistake(option, "it is no JDBC or MongoDB URL");
        }
        Matcher login = LOGIN.matcher(url);
        String user = null;
        boolean hasPassword = false;
        if (login.find() && !PARAMETERS.matcher(url.substring(0, login.start())).find()) {
            user = decode(option, login.group(1) != null ? login.group(1) : login.group(3));
            hasPassword = !Objects.toString(login.group(1) != null ? login.group(2) : login.group(4), "")
                    .isEmpty();
            url = url.substring(0, login.start()) + url.substring(login.end());
        }
        Matcher start = PARAMETERS.matcher(url);
        int end = start.find() ? start.start() : url.length();
        char separator = end < url.length() ? url.charAt(end) : '?';
        Map<String, String> parameters = parameters(option, url.substring(Math.min(url.length(), end + 1)), separator);
        for (String name : List.copyOf(parameters.keySet())) {
            if (name.matches("(?i)user(name)?|uid")) {
                user = value(option, parameters.remove(name), separator);
            } else if (name.matches("(?i)password|pwd")) {
                hasPassword |= !parameters.remove(name).isEmpty();
            } else if (isSecret(name)) {
                parameters.put(name, "");
            }
        }
        String address = url.substring(0, end);
        String product = scheme.group(1) != null ? scheme.group(1) : scheme.group(2);
        if ((address + parameters + user).contains("{{")) {
            throw mistake(option, "it holds {{, which Camel would take for a placeholder");
        } else if (address.matches("(?i).*password.*=.*")
                || (!product.equals("oracle") && (address + parameters.keySet()).contains("@"))) {
            throw mistake(option, "its login cannot be told from the rest. Percent-encode the password");
        }
        return new DatabaseUrl(option, product, address, separator, parameters, user, hasPassword);
    }

    private static Map<String, String> parameters(String option, String text, char separator) {
        Map<String, String> parameters = new LinkedHashMap<>();
        Matcher parameter = (separator == '?' ? AFTER_QUESTION_MARK : AFTER_SEMICOLON).matcher(text);
        int read = 0;
        while (parameter.find()) {
            parameters.put(parameter.group(1), parameter.group(2));
            read = parameter.end();
        }
        if (read < text.length()) {
            throw mistake(option, "a parameter is not written as name=value. Percent-encode the password");
        }
        return parameters;
    }

    static boolean isSecret(String parameter) {
        return Secrets.NAME.matcher(parameter).matches()
                || parameter.matches("(?i).*(pwd|password\\d|secret.*|private_?key.*)");
    }

    private static String value(String option, String text, char separator) {
        return separator == '?'
                ? decode(option, text)
                : text.replaceFirst("^\\{(.*)}$", "$1").replace("}}", "}");
    }

    private static String decode(String option, String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw mistake(option, "it has a % that begins no code. Write that as %25");
        }
    }

    static ConfigurationException mistake(String option, String cause) {
        return new ConfigurationException(
                "Cannot read the URL of " + option + ": " + cause
                        + ". Write it like jdbc:postgresql://host:5432/shop?user=me&password=secret, or mongodb://me:secret@host/shop.");
    }

    /** A parameter's value, by its name in any case. */
    Optional<String> parameter(String name) {
        return parameters.entrySet().stream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(name))
                .map(entry -> value(option, entry.getValue(), separator))
                .findFirst();
    }

    String host() {
        return server().group(1);
    }

    int port(int usual) {
        return Optional.ofNullable(server().group(2)).map(Integer::valueOf).orElse(usual);
    }

    private Matcher server() {
        Matcher server = SERVER.matcher(address);
        if (!server.find()) {
            throw mistake(option, "a source's URL must name one host");
        }
        return server;
    }

    /** The database that its path names, or SQL Server's parameter. */
    String database() {
        return Optional.of(address.replaceFirst("^.*?(//|@)+[^/]*/?", ""))
                .filter(path -> !path.isEmpty())
                .map(path -> decode(option, path))
                .or(() -> parameter("databaseName"))
                .or(() -> parameter("database"))
                .orElseThrow(() -> mistake(option, "it names no database"));
    }

    /** The URL without its login, and with a placeholder for each other secret. */
    String withoutLogin(UnaryOperator<String> placeholder) {
        if (parameters.isEmpty()) {
            return address;
        }
        return parameters.entrySet().stream()
                .map(entry -> entry.getKey() + "="
                        + (isSecret(entry.getKey()) ? placeholder.apply(entry.getKey()) : entry.getValue()))
                .collect(Collectors.joining(
                        separator == '?' ? "&" : ";", address + separator, separator == ':' ? ";" : ""));
    }
}
