package io.bactrian.catalog.jdbc;

import io.bactrian.ColumnType.Kind;
import io.bactrian.internal.Values;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;

/** Dates and times in SQL's text form, which no driver shifts into another zone or calendar. */
public final class Times {
    private Times() {}

    /** A date, a time, both, or a point in time at UTC. It has no offset, and a year before 1 is followed by BC. */
    public static String text(Object value) {
        return text(value, "");
    }

    /** As {@link #text(Object)}, with this offset after a point in time. */
    public static String text(Object value, String utc) {
        StringBuilder text = new StringBuilder(32);
        if (value instanceof LocalTime time) {
            return time(text, time).toString();
        }
        LocalDateTime wall = value instanceof OffsetDateTime instant
                ? instant.toLocalDateTime()
                : value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value;
        int year = wall.getYear();
        digits(text, year > 0 ? year : 1 - year, 4).append('-');
        digits(text, wall.getMonthValue(), 2).append('-');
        digits(text, wall.getDayOfMonth(), 2);
        if (!(value instanceof LocalDate)) {
            time(text.append(' '), wall.toLocalTime()).append(value instanceof OffsetDateTime ? utc : "");
        }
        return text.append(year > 0 ? "" : " BC").toString();
    }

    /** Reads a value of a kind. What its class cannot express stays text. */
    public static Object parse(String text, Kind kind) {
        try {
            Object value = new TimeScanner(text).read(kind);
            return value != null ? value : Values.parse(text, kind);
        } catch (DateTimeException e) {
            return text;
        }
    }

    private static StringBuilder time(StringBuilder text, LocalTime time) {
        digits(text, time.getHour(), 2).append(':');
        digits(text, time.getMinute(), 2).append(':');
        digits(text, time.getSecond(), 2);
        int nanos = time.get(ChronoField.NANO_OF_SECOND);
        if (nanos != 0) {
            digits(text.append('.'), nanos, 9);
            while (text.charAt(text.length() - 1) == '0') {
                text.setLength(text.length() - 1);
            }
        }
        return text;
    }

    private static StringBuilder digits(StringBuilder text, int number, int width) {
        for (int shown = 1, rest = number / 10; shown < width; shown++, rest /= 10) {
            if (rest == 0) {
                text.append('0');
            }
        }
        return text.append(number);
    }
}
