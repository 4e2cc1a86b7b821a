package io.bactrian.sources.internal.relational;

import java.sql.Timestamp;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Date;
import java.util.Optional;
import java.util.TimeZone;

/**
 * Finds the dates that a JDBC driver may have changed. Debezium asks for {@code java.sql} dates, which cannot express
 * every value of a column. The driver moves such a value to a later one, which then looks like any other.
 */
final class DriverDates {
    private static final long DAY = 86_400_000L;
    private static final long GREGORIAN_START = -12_219_292_800_000L;
    private static final long SKIPPED_DAYS = 10;
    private static final long YEAR_ONE = -62_135_769_600_000L;

    private DriverDates() {}

    /** Why the source may hold another value than this one, with a remedy. {@code zone} is the JVM's. */
    @SuppressWarnings("JavaUtilDate") // this is what the driver gives
    static Optional<String> doubt(Date date, ZoneId zone) {
        long wallClock = date.getTime() + TimeZone.getTimeZone(zone).getOffset(date.getTime());
        if (wallClock < YEAR_ONE) {
            return Optional.of("it is before the year 1, and Debezium drops the era. Change the value, or leave the"
                    + " column out with columnExcludeList");
        } else if (wallClock >= GREGORIAN_START && wallClock < GREGORIAN_START + SKIPPED_DAYS * DAY) {
            return Optional.of("the driver gives the same dates for 5 to 14 October 1582 as for the ten days after"
                    + " them. Change the value, or leave the column out with columnExcludeList");
        } else if (date instanceof Timestamp time && followsAGap(time, zone)) {
            return Optional.of("in this JVM's time zone, " + zone + ", the driver gives the same time for it as for"
                    + " one that daylight saving skips. Run with -Duser.timezone=UTC");
        }
        return Optional.empty();
    }

    private static boolean followsAGap(Timestamp time, ZoneId zone) {
        ZoneOffsetTransition last =
                zone.getRules().previousTransition(time.toInstant().plusNanos(1));
        return last != null
                && last.isGap()
                && time.toInstant().isBefore(last.getInstant().plus(last.getDuration()));
    }
}
