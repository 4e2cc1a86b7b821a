package io.bactrian.app.internal.cli;

import io.bactrian.app.internal.jars.Drivers;
import io.bactrian.app.internal.jars.Extensions;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;

/** The checks on a route file's values that do not depend on its language. */
record BeanReview(RouteFile file, CamelContext context) {
    static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{[^{}]+}}");

    /** What a template or a Kamelet binds is unknown as yet. So only a missing environment variable is a mistake. */
    String resolve(String text, int line) {
        return PLACEHOLDER.matcher(text).replaceAll(found -> {
            try {
                return Matcher.quoteReplacement(
                        Objects.requireNonNullElse(context.resolvePropertyPlaceholders(found.group()), ""));
            } catch (IllegalArgumentException e) {
                if (found.group().startsWith("{{env:")) {
                    throw file.mistake(
                            line,
                            "the environment variable of " + found.group() + " is not set, or its value holds {{.");
                }
                return Matcher.quoteReplacement(found.group());
            }
        });
    }

    void requireClass(String name, int line, String what) {
        String type = name.replaceFirst("^#class:", "");
        if (type.matches("\\w+(\\.\\w+)+") && context.getClassResolver().resolveClass(type) == null) {
            throw file.mistake(
                    line,
                    what + " " + type + " is not installed. "
                            + Drivers.forClass(type)
                                    .map(Extensions::remedy)
                                    .orElse("Check its name, or put its jar in " + Extensions.folder() + "."));
        }
    }

    void requireDriver(String url, int line) {
        if (!url.equals(url.strip())) {
            throw file.mistake(line, "jdbcUrl begins or ends with a space. Remove it.");
        }
        try {
            if (!url.contains("{{")) {
                DriverManager.getDriver(url);
            }
        } catch (SQLException e) {
            throw file.mistake(
                    line,
                    "no driver takes the URL " + url.replaceFirst("(?s)[/@;?].*", "...") + " "
                            + Drivers.forUrl(url)
                                    .map(Extensions::remedy)
                                    .orElse("Check it, or put the driver's jar in " + Extensions.folder() + "."));
        }
    }
}
