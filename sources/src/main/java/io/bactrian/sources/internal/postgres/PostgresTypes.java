package io.bactrian.sources.internal.postgres;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.internal.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/** PostgreSQL's types, and their values as the server writes them. The log and COPY write the same text. */
final class PostgresTypes {
    private static final int NONE = ColumnType.UNLIMITED;

    /** The length word that a type modifier counts in. */
    private static final int HEADER = 4;

    private PostgresTypes() {}

    /**
     * A column's type.
     *
     * @param declaration its name with the modifier, if it is built in
     * @param category its {@code pg_type.typcategory}
     */
    static ColumnType of(int oid, int modifier, @Nullable String declaration, String category) {
        Kind kind = kind(oid, category);
        int size = NONE;
        int scale = NONE;
        if (kind == Kind.TIME || kind == Kind.TIMESTAMP || kind == Kind.INSTANT) {
            scale = modifier < 0 ? 6 : modifier;
        } else if (kind == Kind.BITS) {
            size = modifier;
        } else if (modifier >= HEADER && (oid == Oid.VARCHAR || oid == Oid.BPCHAR)) {
            size = modifier - HEADER;
        } else if (modifier >= HEADER
                && kind == Kind.DECIMAL
                && ((modifier - HEADER) & 0x400) == 0) { // else the scale is negative
            scale = (modifier - HEADER) & 0x7FF;
            size = Math.max(scale, (modifier - HEADER) >> 16);
        }
        // A target may lack a type of the user's own, so an array of one is declared as an array of its texts.
        String declared = declaration != null ? declaration : category.equals("A") ? "text[]" : "";
        return new ColumnType(kind, size, scale, "postgresql", declared);
    }

    private static Kind kind(int oid, String category) {
        return switch (oid) {
            case Oid.BOOL -> Kind.BOOLEAN;
            case Oid.INT2 -> Kind.SMALLINT;
            case Oid.INT4 -> Kind.INTEGER;
            case Oid.INT8, Oid.OID -> Kind.BIGINT;
            case Oid.NUMERIC -> Kind.DECIMAL;
            case Oid.FLOAT4 -> Kind.REAL;
            case Oid.FLOAT8 -> Kind.DOUBLE;
            case Oid.BPCHAR -> Kind.CHAR;
            case Oid.TEXT, Oid.VARCHAR, Oid.NAME -> Kind.TEXT;
            case Oid.BYTEA -> Kind.BINARY;
            case Oid.BIT, Oid.VARBIT -> Kind.BITS;
            case Oid.DATE -> Kind.DATE;
            case Oid.TIME -> Kind.TIME;
            case Oid.TIMESTAMP -> Kind.TIMESTAMP;
            case Oid.TIMESTAMPTZ -> Kind.INSTANT;
            case Oid.UUID -> Kind.UUID;
            case Oid.JSON, Oid.JSONB -> Kind.JSON;
            default -> category.equals("E") || category.equals("S") ? Kind.TEXT : Kind.OTHER;
        };
    }

    /** The value that the server wrote as this text. */
    static Object parse(String text, Kind kind) {
        return switch (kind) {
            case DECIMAL ->
                Character.isLetter(text.charAt(text.length() - 1))
                        ? (Object) Double.valueOf(text)
                        : new BigDecimal(text);
            case DATE -> text.endsWith("infinity") ? text : date(text);
            case TIME -> text.startsWith("24") ? text : time(text, 0, text.length());
            case TIMESTAMP, INSTANT -> text.endsWith("infinity") ? text : timestamp(text, kind == Kind.INSTANT);
            default -> Values.parse(text, kind);
        };
    }

    /** {@code 2025-03-30}, with a year of four digits or more, maybe a time, and maybe {@code BC} at the end. */
    private static LocalDate date(String text) {
        int dash = text.indexOf('-');
        int year = number(text, 0, dash);
        return LocalDate.of(
                text.endsWith("BC") ? 1 - year : year,
                number(text, dash + 1, dash + 3),
                number(text, dash + 4, dash + 6));
    }

    private static LocalTime time(String text, int from, int to) {
        int nanos = 0;
        for (int at = from + 9; at < from + 18; at++) {
            nanos = nanos * 10 + (at < to ? text.charAt(at) - '0' : 0);
        }
        return LocalTime.of(
                number(text, from, from + 2),
                number(text, from + 3, from + 5),
                number(text, from + 6, from + 8),
                nanos);
    }

    /** An offset is {@code +02}, {@code +05:30} or, before the time zones, {@code +00:53:28}. */
    private static Object timestamp(String text, boolean zoned) {
        int from = text.indexOf(' ') + 1;
        int end = text.endsWith("BC") ? text.length() - 3 : text.length();
        if (!zoned) {
            return date(text).atTime(time(text, from, end));
        }
        int sign = Math.max(text.indexOf('+', from), text.indexOf('-', from));
        int seconds = 0;
        for (int at = sign + 1, unit = 3600; at < end; at += 3, unit /= 60) {
            seconds += unit * number(text, at, at + 2);
        }
        return date(text)
                .atTime(time(text, from, sign))
                .minusSeconds(text.charAt(sign) == '+' ? seconds : -seconds)
                .atOffset(ZoneOffset.UTC);
    }

    private static int number(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }

    /** A text that the server reads as this value. */
    static String format(Object value) {
        LocalDate date = value instanceof Temporal time ? time.query(TemporalQueries.localDate()) : null;
        if (date == null) {
            return Values.text(value);
        }
        int year = date.getYear();
        return String.format(
                Locale.ROOT,
                "%04d-%02d-%02d%s%s",
                year > 0 ? year : 1 - year,
                date.getMonthValue(),
                date.getDayOfMonth(),
                value.toString().substring(date.toString().length()),
                year > 0 ? "" : " BC");
    }
}
