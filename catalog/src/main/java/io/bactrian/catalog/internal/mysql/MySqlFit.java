package io.bactrian.catalog.internal.mysql;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.jdbc.Fit;
import io.bactrian.internal.Values;
import io.bactrian.spi.TableColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that MySQL would change even in strict mode. */
final class MySqlFit {
    /** Ends the declaration of a column that makes a value up for NULL. */
    static final String REPLACES_NULL = " not null";

    private static final Pattern DURATION = Pattern.compile("-?\\d{1,3}:[0-5]\\d:[0-5]\\d(?:\\.(\\d*[1-9])?0*)?");
    private static final Pattern ZERO_DATE =
            Pattern.compile("\\d{4}-(00-\\d\\d|\\d\\d-00)(?: (\\d\\d:\\d\\d:\\d\\d)(?:\\.(\\d*[1-9])?0*)?)?");
    private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");
    private static final Pattern JSON_TOKEN = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|(-?\\d[\\d.eE+-]*+)");
    private static final Map<String, Integer> TEXT_BYTES =
            Map.of("tinytext", 255, "text", 65_535, "mediumtext", 16_777_215);

    private MySqlFit() {}

    static @Nullable Object to(TableColumn column, @Nullable Object value) {
        ColumnType type = column.type();
        if (value == null) {
            if (type.declaration().endsWith(REPLACES_NULL)) {
                throw Fit.refuse(column, "the column would make a value up for NULL");
            }
            return null;
        } else if (value instanceof String text && isSpecial(text, type)) {
            return text;
        } else if (value instanceof Long && type.kind() == Kind.BOOLEAN) {
            return value; // it is a tinyint, whose range the server checks
        }
        Object fitted = Fit.finite(column, value);
        switch (type.kind()) {
            case DATE, TIMESTAMP, INSTANT -> Fit.years(column, fitted, 1, 9999);
            case SMALLINT -> checkYear(column, (Long) fitted);
            case REAL, DOUBLE -> checkScale(column, fitted);
            case TEXT -> checkText(column, (String) fitted);
            case JSON -> checkNumbers(column, (String) fitted);
            case BINARY -> checkLength(column, type.declaration().startsWith("binary("), ((byte[]) fitted).length);
            case BITS -> checkLength(column, true, ((String) fitted).length());
            default -> {}
        }
        if (fitted instanceof Boolean truth) {
            return truth ? 1L : 0L;
        } else if (fitted instanceof Float number) {
            return number.doubleValue(); // which is what the server compares
        }
        return type.kind() == Kind.BITS ? new BigDecimal(new BigInteger((String) fitted, 2)) : fitted;
    }

    private static boolean isSpecial(String text, ColumnType type) {
        if (type.kind() == Kind.TIME) {
            Matcher duration = DURATION.matcher(text);
            return duration.matches()
                    && (duration.group(1) == null || duration.group(1).length() <= type.scale());
        }
        if (type.kind() != Kind.DATE && type.kind() != Kind.TIMESTAMP && type.kind() != Kind.INSTANT) {
            return false;
        }
        Matcher date = ZERO_DATE.matcher(text);
        return date.matches()
                && (date.group(3) == null || date.group(3).length() <= type.scale())
                && (type.kind() != Kind.DATE
                        || date.group(2) == null
                        || date.group(2).equals("00:00:00"));
    }

    private static void checkYear(TableColumn column, long year) {
        if (column.type().declaration().startsWith("year") && year != 0 && (year < 1901 || year > 2155)) {
            throw Fit.refuse(column, "it is not a year between 1901 and 2155");
        }
    }

    private static void checkScale(TableColumn column, Object number) {
        int scale = column.type().scale();
        if (scale >= 0 && new BigDecimal(number.toString()).stripTrailingZeros().scale() > scale) {
            throw Fit.refuse(column, "it has more than " + scale + " digits after the point");
        }
    }

    private static void checkLength(TableColumn column, boolean fixed, int length) {
        if (fixed && length < column.type().size()) {
            throw Fit.refuse(column, "the column would pad it with zeros");
        }
    }

    private static void checkText(TableColumn column, String text) {
        String declaration = column.type().declaration();
        if (declaration.startsWith("enum(") || declaration.startsWith("set(")) {
            checkLabels(column, text);
        } else {
            // The server silently cuts trailing spaces off, and MariaDB in a join any text.
            int most = TEXT_BYTES.getOrDefault(declaration, Integer.MAX_VALUE);
            if (text.length() > most / 3 && text.getBytes(StandardCharsets.UTF_8).length > most) {
                throw Fit.refuse(column, "it is longer than " + most + " bytes");
            }
        }
    }

    /** The server would take a label in another case, or its number, and would sort a set. */
    private static void checkLabels(TableColumn column, String text) {
        String declaration = column.type().declaration();
        List<String> labels = LABEL.matcher(declaration)
                .results()
                .map(label -> label.group(1).replace("''", "'").replace("\\\\", "\\"))
                .toList();
        List<String> members = declaration.startsWith("enum(")
                ? List.of(text)
                : text.isEmpty() ? List.of() : List.of(text.split(",", -1));
        int previous = -1;
        for (String member : members) {
            // The data dictionary shows a character outside the basic plane as a question mark.
            int position =
                    labels.indexOf(labels.contains(member) ? member : member.replaceAll("[^\\x{0}-\\x{ffff}]", "?"));
            if (position <= previous) {
                throw Fit.refuse(column, "it is not among the column's labels, in their spelling and order");
            }
            previous = position;
        }
    }

    /** MySQL's JSON keeps a number as a 64-bit integer or a double. */
    private static void checkNumbers(TableColumn column, String json) {
        Matcher token = JSON_TOKEN.matcher(json);
        while (token.find()) {
            String number = token.group(1);
            if (number != null
                    && number.length() > 15
                    && Values.parse(number, Kind.DECIMAL) instanceof BigDecimal exact) {
                boolean integer =
                        number.matches("-?\\d+") && exact.toBigInteger().bitLength() <= (exact.signum() < 0 ? 63 : 64);
                double near = exact.doubleValue();
                if (!integer
                        && (Double.isInfinite(near)
                                || exact.compareTo(new BigDecimal(near)
                                                .round(new java.math.MathContext(exact.stripTrailingZeros()
                                                        .precision())))
                                        != 0)) {
                    throw Fit.refuse(column, "MySQL's JSON would round a number in it");
                }
            }
        }
    }
}
