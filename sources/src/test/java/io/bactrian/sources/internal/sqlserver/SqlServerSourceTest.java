package io.bactrian.sources.internal.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Timestamp;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import microsoft.sql.DateTimeOffset;
import org.junit.jupiter.api.Test;

class SqlServerSourceTest {
    @Test
    void aDatetimeoffsetBefore1970OrTheGregorianCalendarKeepsItsTime() {
        Timestamp moon = Timestamp.from(Instant.parse("1969-07-20T20:17:40.5Z"));
        assertThat(SqlServerSource.atUtc(DateTimeOffset.valueOf(moon, 120)))
                .isEqualTo(OffsetDateTime.parse("1969-07-20T20:17:40.5Z"));
        GregorianCalendar first = new GregorianCalendar(TimeZone.getTimeZone("UTC"));
        first.clear();
        first.set(1, 0, 1);
        assertThat(SqlServerSource.atUtc(DateTimeOffset.valueOf(new Timestamp(first.getTimeInMillis()), 0)))
                .isEqualTo(OffsetDateTime.parse("0001-01-01T00:00Z"));
    }
}
