package io.bactrian.internal.options;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The option {@code where}: which rows the target keeps. It sees the source's column names. */
public record RowPredicate(String text, Predicate<Map<String, Object>> test) {
    private static final Pattern COLUMN = Pattern.compile("\\{body\\[(['\"]?)([^]$]+?)\\1]");

    /** The columns that it names as <code>${body[column]}</code>. It may read others in other ways. */
    List<String> columns() {
        return COLUMN.matcher(text).results().map(found -> found.group(2)).toList();
    }
}
