package io.bactrian.catalog.jdbc;

import io.bactrian.ColumnType.Kind;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code 0044-03-15 12:00:00.5+00:53:28 BC}, or parts of it. It sees every date that a PostgreSQL source sends,
 * which is why it uses neither a pattern nor a formatter.
 */
final class TimeScanner {
    private final String text;
    private final int end;
    private int at;

    TimeScanner(String text) {
        this.text = text;
        this.end = text.endsWith(" BC") ? text.length() - 3 : text.length();
    }

    /** Null if the text has another form. A field that is out of range is a {@code DateTimeException}. */
    @Nullable
    Object read(Kind kind) {
        if (kind == Kind.TIME) {
            LocalTime time = sees("00:00:00") ? time() : null;
            return at == text.length() ? time : null;
        }
        while (at < 9 && sees("0")) {
            at++;
        }
        if (at < 4 || !sees("-00-00")) {
            return null;
        }
        int year = Integer.parseInt(text, 0, at, 10);
        LocalDate date = LocalDate.of(end < text.length() ? 1 - year : year, field(), field());
        LocalTime time = LocalTime.MIDNIGHT;
        if (sees(" 00:00:00") || sees("T00:00:00")) {
            at++;
            time = time();
        }
        at += sees(" ") ? 1 : 0;
        ZoneOffset offset = sees("+00") || sees("-00") ? offset() : ZoneOffset.UTC;
        if (at != end) {
            return null;
        }
        return switch (kind) {
            case DATE -> date;
            case TIMESTAMP -> LocalDateTime.of(date, time);
            default -> LocalDateTime.of(date, time).atOffset(offset).withOffsetSameInstant(ZoneOffset.UTC);
        };
    }

    private LocalTime time() {
        int hour = twoDigits();
        int minute = field();
        int second = field();
        int nanos = 0;
        if (sees(".0")) {
            at++;
            for (int unit = 100_000_000; unit > 0 && sees("0"); unit /= 10) {
                nanos += unit * (text.charAt(at++) - '0');
            }
        }
        return LocalTime.of(hour, minute, second, nanos);
    }

    /** {@code +02}, {@code +05:30} or, before there were time zones, {@code +00:53:28}. */
    private ZoneOffset offset() {
        int sign = text.charAt(at) == '-' ? -1 : 1;
        int hours = field();
        int minutes = sees(":00") ? field() : 0;
        int seconds = sees(":00") ? field() : 0;
        return ZoneOffset.ofHoursMinutesSeconds(sign * hours, sign * minutes, sign * seconds);
    }

    /** Two digits after a separator. */
    private int field() {
        at++;
        return twoDigits();
    }

    private int twoDigits() {
        at += 2;
        return (text.charAt(at - 2) - '0') * 10 + text.charAt(at - 1) - '0';
    }

    /** Whether this comes next, where {@code 0} stands for any digit. */
    private boolean sees(String form) {
        if (at + form.length() > end) {
            return false;
        }
        for (int i = 0; i < form.length(); i++) {
            char found = text.charAt(at + i);
            if (form.charAt(i) == '0' ? found < '0' || found > '9' : found != form.charAt(i)) {
                return false;
            }
        }
        return true;
    }
}
