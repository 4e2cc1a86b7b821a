package io.bactrian.catalog.jdbc;

import io.bactrian.ColumnType.Kind;
import io.bactrian.internal.Values;
import io.bactrian.spi.TableColumn;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;

/** The part of {@link Fit} for dates and times. A wall clock's reading and a point in time meet at UTC. */
final class TimeFit {
    private static final List<Kind> KINDS = List.of(Kind.TIMESTAMP, Kind.INSTANT, Kind.DATE, Kind.TIME);

    private TimeFit() {}

    static Object to(TableColumn column, Object given) {
        Object value = given instanceof String text ? parse(text) : given;
        Kind kind = column.type().kind();
        if (kind == Kind.TIME) {
            if (!(value instanceof LocalTime time)) {
                throw Fit.notA(column, "a time of day");
            }
            checkFraction(column, time);
            return time;
        }
        LocalDateTime wall;
        if (value instanceof LocalDateTime time) {
            wall = time;
        } else if (value instanceof OffsetDateTime instant) {
            wall = instant.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
        } else if (value instanceof LocalDate date) {
            wall = date.atStartOfDay();
        } else {
            throw Fit.notA(column, "a date that the target has");
        }
        if (kind == Kind.DATE) {
            if (!wall.toLocalTime().equals(LocalTime.MIDNIGHT)) {
                throw Fit.refuse(column, "it has a time of day");
            }
            return wall.toLocalDate();
        }
        checkFraction(column, wall.toLocalTime());
        return kind == Kind.INSTANT ? wall.atOffset(ZoneOffset.UTC) : wall;
    }

    private static Object parse(String text) {
        for (Kind kind : KINDS) {
            Object parsed = Values.parse(text, kind);
            if (!(parsed instanceof String)) {
                return parsed;
            }
        }
        return text;
    }

    private static void checkFraction(TableColumn column, LocalTime time) {
        long nanos = time.toNanoOfDay();
        int digits = column.type().scale();
        if (digits >= 0 && digits < 9 && nanos % (int) Math.pow(10, 9 - digits) != 0) {
            throw Fit.refuse(column, "it has more than " + digits + " digits after the seconds");
        }
    }
}
