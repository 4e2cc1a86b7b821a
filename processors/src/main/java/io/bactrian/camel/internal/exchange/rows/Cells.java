package io.bactrian.camel.internal.exchange.rows;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.internal.DatePattern;
import io.bactrian.internal.Values;
import io.bactrian.internal.options.MappingOptions;
import io.bactrian.spi.TableColumn;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the text of a file's cells as the types of their columns. Nothing is left for the database to guess at:
 * PostgreSQL would read 3/4/2024 by its own date style.
 */
public final class Cells {
    private static final Pattern MARGINS = Pattern.compile("^[\\s\\h\\uFEFF]++|(?<![\\s\\h])[\\s\\h]++$");

    /** A date that begins with its year has one meaning, even where only the database can read the rest. */
    private static final Pattern YEAR_FIRST = Pattern.compile("[-+]?(\\d{4,9})-(\\d\\d?)-(\\d\\d?)(?!\\d).*");

    private static final Pattern CLOCK = Pattern.compile("-?\\d{1,3}:\\d\\d.*");
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)nan|[-+]?infinity");
    private static final Pattern TEXT_TYPE = Pattern.compile("(?i)(?!.*(]|array)$)(|.*(text|char).*)");

    private Cells() {}

    /** A header's name, without a byte order mark, the spaces around it, and the quotes that either kept in it. */
    public static String name(@Nullable Object field) {
        String name = strip(String.valueOf(field));
        return name.length() > 1 && name.startsWith("\"") && name.endsWith("\"")
                ? strip(name.substring(1, name.length() - 1))
                : name;
    }

    /** What is wrong with a header of just this field, if it is several that the data format did not divide. */
    public static Optional<String> delimiterAdvice(String header) {
        return Stream.of(";", "\t", "|", ",")
                .filter(header::contains)
                .min(Comparator.comparing(sign -> header.replace(sign, "").length()))
                .map(sign -> "the header came as the one field \"" + header.substring(0, Math.min(header.length(), 200))
                        + "\", so the file's delimiter seems to be "
                        + (sign.equals("\t") ? "a tab" : "\"" + sign + "\"")
                        + ". Set the option delimiter of the CSV data format.");
    }

    /** Whether an item is what a spreadsheet saves for an empty line: cells, with nothing in any of them. */
    public static boolean isEmptyRow(@Nullable Object item) {
        return item instanceof Map<?, ?> row
                && row.values().stream().allMatch(cell -> cell == null || isEmpty(cell))
                && row.values().stream().anyMatch(Objects::nonNull);
    }

    static boolean isEmpty(@Nullable Object cell) {
        return cell instanceof CharSequence text && strip(text.toString()).isEmpty();
    }

    /** Whether a cell stands for NULL: it is empty, and its column holds no text. */
    public static boolean isNull(String text, TableColumn column) {
        return !holdsText(column) && isEmpty(text);
    }

    private static boolean holdsText(TableColumn column) {
        Kind kind = column.type().kind();
        return kind == Kind.TEXT
                || kind == Kind.CHAR
                || (kind == Kind.OTHER
                        && TEXT_TYPE.matcher(column.type().declaration()).matches());
    }

    private static String strip(String text) {
        return MARGINS.matcher(text).replaceAll("");
    }

    /**
     * The value of a cell. What only the target can judge stays text.
     *
     * @throws UnreadableCellException if it is none of its column's type
     */
    public static @Nullable Object read(String cell, TableColumn column, MappingOptions options) {
        if (isNull(cell, column)) {
            return null;
        }
        return switch (column.type().kind()) {
            case SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE -> number(strip(cell), column);
            case DATE, TIMESTAMP, INSTANT -> date(strip(cell), column, options);
            case TIME -> {
                require(CLOCK.matcher(strip(cell)).matches(), strip(cell), column, "a time such as 17:45:56");
                yield Values.parse(strip(cell), Kind.TIME);
            }
            case BOOLEAN -> truth(strip(cell), column);
            case UUID -> Values.parse(strip(cell), Kind.UUID);
            case CHAR, TEXT, BINARY, BITS, JSON, OTHER -> cell;
        };
    }

    private static Object truth(String text, TableColumn column) {
        Object value = Values.parse(text, Kind.BOOLEAN);
        require(value instanceof Boolean, text, column, "true or false, or 1 or 0");
        return value;
    }

    private static Object number(String text, TableColumn column) {
        Kind kind = column.type().kind();
        boolean floating = kind == Kind.REAL || kind == Kind.DOUBLE;
        int decimals = floating
                ? ColumnType.UNLIMITED
                : kind == Kind.DECIMAL ? column.type().scale() : 0;
        if (decimals != 0 && NOT_FINITE.matcher(text).matches()) {
            return text;
        }
        String expected = decimals == 0
                ? "a whole number such as 1234"
                : "a number such as 1234.5, with a point"
                        + (decimals > 0 ? ", at most " + decimals + " decimal(s)" : "")
                        + " and no separator of thousands";
        require(
                Values.parse(text, Kind.DECIMAL) instanceof BigDecimal number
                        && (decimals < 0 || number.stripTrailingZeros().scale() <= decimals),
                text,
                column,
                expected);
        return floating ? text : Values.parse(text, kind);
    }

    private static Object date(String text, TableColumn column, MappingOptions options) {
        String format = options.dateFormat();
        String expected = format != null
                ? "a date as dateFormat=" + format + " has it, such as "
                        + DatePattern.of(format).example()
                : (column.type().kind() == Kind.DATE
                                ? "a date such as 2024-11-23"
                                : "a time such as 2024-11-23 17:45:56")
                        + ". For another form, set dateFormat, as in dateFormat=M/d/yyyy or d.M.yyyy";
        if (format != null && DatePattern.of(format).resembles(text)) {
            return DatePattern.of(format)
                    .read(text)
                    .orElseThrow(() -> new UnreadableCellException(column.name(), text, expected));
        }
        Object value = Values.parse(text, column.type().kind());
        if (value instanceof String) {
            Matcher day = YEAR_FIRST.matcher(text);
            boolean forTheTarget = day.matches()
                    ? options.invalidDates() == MappingOptions.InvalidDates.NULL || !pastTheMonth(day)
                    : NOT_FINITE.matcher(text).matches();
            require(forTheTarget, text, column, expected);
        }
        return value;
    }

    /** MySQL has dates with a zero in them, so those are the target's to refuse. */
    private static boolean pastTheMonth(Matcher day) {
        int month = Integer.parseInt(day.group(2));
        return month > 12
                || (month > 0
                        && Integer.parseInt(day.group(3))
                                > YearMonth.of(Integer.parseInt(day.group(1)), month)
                                        .lengthOfMonth());
    }

    private static void require(boolean readable, String text, TableColumn column, String expected) {
        if (!readable) {
            throw new UnreadableCellException(column.name(), text, expected);
        }
    }
}
