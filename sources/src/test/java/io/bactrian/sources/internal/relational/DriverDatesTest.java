package io.bactrian.sources.internal.relational;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Timestamp;
import java.time.ZoneId;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriverDatesTest {
    /** A driver makes its timestamp with a lenient calendar of the JVM's zone. */
    @ParameterizedTest
    @CsvSource({
        "Europe/Berlin, 2025, 3, 30, 2, daylight saving",
        "Europe/Berlin, 2025, 3, 30, 3, daylight saving",
        "Europe/Berlin, 2025, 3, 30, 1,",
        "Europe/Berlin, 2025, 3, 30, 4,",
        "Europe/Berlin, 2025, 10, 26, 2,",
        "Europe/Berlin, 1, 1, 1, 0,",
        "UTC, 2025, 3, 30, 2,",
        "UTC, 1582, 10, 4, 23,",
        "UTC, 1582, 10, 5, 0, October 1582",
        "UTC, 1582, 10, 14, 23, October 1582",
        "UTC, 1582, 10, 25, 0,",
        "UTC, 1, 1, 1, 0,",
        "UTC, 0, 12, 31, 23, before the year 1"
    })
    void doubtsOnlyWhatTheDriverMayHaveMoved(ZoneId zone, int year, int month, int day, int hour, String doubt) {
        GregorianCalendar calendar = new GregorianCalendar(TimeZone.getTimeZone(zone));
        calendar.clear();
        calendar.set(year, month - 1, day, hour, 0);
        Timestamp time = new Timestamp(calendar.getTimeInMillis());
        if (doubt == null) {
            assertThat(DriverDates.doubt(time, zone)).isEmpty();
        } else {
            assertThat(DriverDates.doubt(time, zone)).get().asString().contains(doubt);
        }
    }
}
