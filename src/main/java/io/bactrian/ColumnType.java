package io.bactrian;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;

/**
 * The type of a column, in terms that every source and target shares.
 *
 * @param size the length in characters, bytes or bits, or a decimal's precision; {@link #UNLIMITED} if it has none
 * @param scale digits after the point, of a decimal or of seconds; {@link #UNLIMITED} if it is not fixed
 * @param origin the kind of database that {@code declaration} is written for, such as {@code postgresql}; or empty
 * @param declaration the type in that database's own words, valid on any server of that kind; or empty
 */
public record ColumnType(Kind kind, int size, int scale, String origin, String declaration) {
    public static final int UNLIMITED = -1;

    /**
     * Each kind names the Java class of its values. A value which that class cannot express, such as the date
     * {@code infinity}, is a {@link String} in the source's own spelling.
     */
    public enum Kind {
        /** {@link Boolean}. */
        BOOLEAN,
        /** A {@link Long} that fits 16 bits. */
        SMALLINT,
        /** A {@link Long} that fits 32 bits. */
        INTEGER,
        /** {@link Long}. */
        BIGINT,
        /** {@link BigDecimal}, or a {@link Double} for NaN and the infinities. */
        DECIMAL,
        /** {@link Float}. */
        REAL,
        /** {@link Double}. */
        DOUBLE,
        /** A {@link String} whose trailing spaces are padding. */
        CHAR,
        /** {@link String}. */
        TEXT,
        /** {@code byte[]}. */
        BINARY,
        /** A {@link String} of ones and zeros. */
        BITS,
        /** {@link LocalDate}. */
        DATE,
        /** {@link LocalTime}. */
        TIME,
        /** {@link LocalDateTime}: a wall clock's reading, with no zone. */
        TIMESTAMP,
        /** {@link OffsetDateTime} at UTC: a point in time. */
        INSTANT,
        /** {@link java.util.UUID}. */
        UUID,
        /** A {@link String} of JSON. */
        JSON,
        /** A {@link String} in the source's own text form: arrays, intervals, ranges and the rest. */
        OTHER
    }

    public static ColumnType of(Kind kind) {
        return of(kind, UNLIMITED, UNLIMITED);
    }

    public static ColumnType of(Kind kind, int size, int scale) {
        return new ColumnType(kind, size, scale, "", "");
    }
}
