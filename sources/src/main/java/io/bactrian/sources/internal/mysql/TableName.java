package io.bactrian.sources.internal.mysql;

import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table's database and name. */
record TableName(String schema, String name) {
    /** gh-ost's _t_gho, _t_ghc, _t_ghk and _t_del, the last also with a time; pt-online-schema-change's _t_new and _t_old. */
    private static final Pattern WORKING = Pattern.compile("_(.+?)_(gh[ock]|(\\d{14}_)?del|new|old)");

    String entity() {
        return schema + "." + name;
    }

    TableName inLowerCase() {
        return new TableName(schema.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
    }

    /** The table that an online schema change is working on, if this is named like one of its working tables. */
    Optional<TableName> workedOn() {
        Matcher parts = WORKING.matcher(name);
        return parts.matches() ? Optional.of(new TableName(schema, parts.group(1))) : Optional.empty();
    }

    /** Whether SQL that runs in a database may mean this table. {@code words} tells what it holds, in lower case. */
    boolean isNamed(String database, Predicate<String> words) {
        TableName lower = inLowerCase();
        return words.test(lower.name) && (schema.equalsIgnoreCase(database) || words.test(lower.schema));
    }
}
