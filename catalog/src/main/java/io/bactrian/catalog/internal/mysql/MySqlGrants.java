package io.bactrian.catalog.internal.mysql;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The lines of SHOW GRANTS, which include the privileges of the user's active roles. */
public record MySqlGrants(List<String> lines) {
    private static final String NAME = "(\\*|`(?:[^`]|``)+`)";
    private static final Pattern TRIGGER =
            Pattern.compile("^GRANT (?:ALL PRIVILEGES|(?:.*, )?TRIGGER(?:,.*)?) ON " + NAME + "\\." + NAME + " TO ");
    private static final Pattern CHARACTER = Pattern.compile("\\\\?.");

    /** Without the TRIGGER privilege, the information schema may show no trigger for a table that has some. */
    public boolean showTriggers(String schema, String table) {
        return lines.stream()
                .map(TRIGGER::matcher)
                .filter(Matcher::find)
                .anyMatch(grant -> grant.group(2).equals("*")
                        ? grant.group(1).equals("*") || schema.matches(wildcards(unquote(grant.group(1))))
                        : unquote(grant.group(1)).equals(schema)
                                && unquote(grant.group(2)).equals(table));
    }

    private static String unquote(String name) {
        return name.substring(1, name.length() - 1).replace("``", "`");
    }

    /** A grant on a whole database names it as LIKE would. */
    private static String wildcards(String name) {
        return CHARACTER.matcher(name).replaceAll(each -> switch (each.group()) {
            case "%" -> ".*";
            case "_" -> ".";
            default -> Matcher.quoteReplacement(Pattern.quote(each.group().replaceFirst("^\\\\(?=.)", "")));
        });
    }
}
