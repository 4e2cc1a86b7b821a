package io.bactrian.internal.options;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.DatePattern;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How an entity's names, rows and values are mapped to the target's.
 *
 * @param renames the target's names, by the source's
 * @param where null to keep every row
 * @param dateFormat null for ISO 8601
 */
public record MappingOptions(
        Names names,
        Map<String, String> renames,
        @Nullable RowPredicate where,
        InvalidDates invalidDates,
        @Nullable String dateFormat) {

    public MappingOptions {
        if (dateFormat != null) {
            DatePattern.of(dateFormat);
        }
    }

    /** The target's spelling of table and column names. */
    public enum Names {
        KEEP,
        LOWER,
        UPPER,
        SNAKE;

        /** Between the words of {@code orderLine}, {@code HTTPCode} and {@code Order Date}. */
        private static final Pattern WORD_BREAK =
                Pattern.compile("[\\s-]+|(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})");

        public String spell(String name) {
            return switch (this) {
                case KEEP -> name;
                case LOWER -> name.toLowerCase(Locale.ROOT);
                case UPPER -> name.toUpperCase(Locale.ROOT);
                case SNAKE -> WORD_BREAK.matcher(name).replaceAll("_").toLowerCase(Locale.ROOT);
            };
        }
    }

    /** A date that the target has no value for. */
    public enum InvalidDates {
        FAIL,
        NULL
    }

    static MappingOptions read(OptionReader options, ExpressionCompiler compiler) {
        Map<String, String> renames = new LinkedHashMap<>();
        options.family("rename")
                .keySet()
                .forEach(column ->
                        renames.put(column, options.text("rename." + column).orElseThrow()));
        return new MappingOptions(
                options.choice("names", Names.KEEP),
                renames,
                options.text("where")
                        .map(text -> new RowPredicate(text, compiler.predicate(text)))
                        .orElse(null),
                options.choice("invalidDates", InvalidDates.FAIL),
                options.text("dateFormat")
                        .filter(format -> !format.equalsIgnoreCase("ISO"))
                        .orElse(null));
    }

    /** The target's name for a column of the source. */
    public String column(String name) {
        String renamed = renames.get(name);
        return renamed != null ? renamed : names.spell(name);
    }

    /**
     * A table of the source with the target's column names, in its key too. The entity's name stays.
     *
     * @throws ConfigurationException if two columns would have one name
     */
    public Shape shape(Shape source) {
        Map<String, String> origins = new HashMap<>();
        for (Column column : source.columns()) {
            String name = column(column.name());
            String other = origins.put(name, column.name());
            if (other != null) {
                throw new ConfigurationException("The columns " + other + " and " + column.name() + " of "
                        + source.entity() + " would both be named " + name + ". Set entity." + source.entity()
                        + ".rename." + column.name() + " to another name.");
            }
        }
        Shape mapped = new Shape(
                source.schema(),
                source.table(),
                source.columns().stream()
                        .map(column -> new Column(column(column.name()), column.type()))
                        .toList(),
                source.key().stream().map(this::column).toList());
        return mapped.equals(source) ? source : mapped;
    }

    /**
     * Whether {@code where} may have kept the row of this update or delete out of the target. It can only tell that the
     * row was kept if the source sent all of its old values.
     */
    public boolean mayLackRow(Change change) {
        Row old = change.before();
        return where != null
                && (old == null || old.size() < old.shape().columns().size());
    }

    /**
     * The date that {@code dateFormat} reads in a text. Text in another layout stays as it is, and may still be ISO 8601.
     * Text in this layout that is no date is marked, so that the target refuses it rather than reading it another way.
     */
    public Object readDate(String text) {
        return dateFormat == null || !DatePattern.of(dateFormat).resembles(text)
                ? text
                : DatePattern.of(dateFormat).read(text).orElse(text + " (no date as " + dateFormat + ")");
    }

    /** Differs between two mappings that give other names or rows. Empty for the defaults. */
    public String fingerprint() {
        return names == Names.KEEP && renames.isEmpty() && where == null && invalidDates == InvalidDates.FAIL
                ? ""
                : List.of(names, new TreeMap<>(renames), where == null ? "" : where.text(), invalidDates)
                        .toString();
    }

    /** Refuses a table whose names clash, or that lacks a column which {@code where} names. */
    void validate(Shape source) {
        shape(source);
        for (String column : where == null ? List.<String>of() : where.columns()) {
            if (source.indexOf(column) < 0) {
                throw new ConfigurationException(lacksColumn(source, column)
                        + " For a column that a step adds, write ${body.get('" + column + "')}.");
            }
        }
    }

    /** Says that {@code where} reads a column which a table does not have. */
    public static String lacksColumn(Shape source, String column) {
        return "The option where reads the column " + column + ", which " + source.entity() + " does not have."
                + Spelling.suggestion(
                        column, source.columns().stream().map(Column::name).toList())
                + " Use the source's column names, and set entity.<name>.where to filter one table only.";
    }
}
