package io.bactrian.internal;

import io.bactrian.ColumnType.Kind;
import io.bactrian.ConfigurationException;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The option {@code dateFormat}: a pattern of {@link DateTimeFormatter} by which text is read into date and timestamp
 * columns. Months and days are named in English, and a day that the calendar lacks is no date.
 */
public final class DatePattern {
    private static final ZonedDateTime SAMPLE = ZonedDateTime.of(2024, 11, 23, 17, 45, 56, 0, ZoneOffset.UTC);
    private static final Map<String, DatePattern> COMPILED = new ConcurrentHashMap<>();

    private final DateTimeFormatter formatter;

    private DatePattern(String pattern) {
        try {
            formatter = new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT);
        } catch (IllegalArgumentException e) {
            throw mistake(pattern);
        }
        if (read(example()).isEmpty()) {
            throw mistake(pattern);
        }
    }

    /**
     * A pattern is compiled once.
     *
     * @throws ConfigurationException if it is no pattern, or does not give a whole date
     */
    public static DatePattern of(String pattern) {
        return COMPILED.computeIfAbsent(pattern, DatePattern::new);
    }

    private static ConfigurationException mistake(String pattern) {
        return new ConfigurationException("The option dateFormat cannot take the value \"" + Values.oneLine(pattern)
                + "\". Write the year as yyyy, the month as M, the day as d and the time as H:mm:ss, as in"
                + " d.M.yyyy or M/d/yyyy[ h:mm a].");
    }

    /** Whether patterns apply to columns of this kind. */
    public static boolean appliesTo(Kind kind) {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
    }

    /** A text that the pattern reads. */
    public String example() {
        return formatter.format(SAMPLE);
    }

    /**
     * A {@code LocalDate}; a {@code LocalDateTime} if the text has a time; an {@code OffsetDateTime} at UTC if it has a
     * zone too. Nothing if it is no date in this pattern.
     */
    public Optional<Object> read(String text) {
        TemporalAccessor parsed;
        try {
            parsed = formatter.parse(text.strip());
        } catch (DateTimeException e) {
            return Optional.empty();
        }
        LocalDate date = parsed.query(TemporalQueries.localDate());
        LocalTime time = parsed.query(TemporalQueries.localTime());
        ZoneId zone = parsed.query(TemporalQueries.zone());
        // An hour without AM or PM resolves to no time, which would be dropped.
        boolean partOfTime =
                parsed.isSupported(ChronoField.HOUR_OF_AMPM) || parsed.isSupported(ChronoField.MINUTE_OF_HOUR);
        if (date == null || (time == null && partOfTime)) {
            return Optional.empty();
        } else if (time == null) {
            return Optional.of(date);
        }
        return Optional.of(
                zone == null
                        ? date.atTime(time)
                        : ZonedDateTime.from(parsed).toInstant().atOffset(ZoneOffset.UTC));
    }

    /**
     * Whether text is laid out as the pattern is, even if its numbers are no date. Other text may still be read as
     * ISO 8601; this may not, or {@code yyyy-dd-MM} would swap only some days and months.
     */
    public boolean resembles(String text) {
        ParsePosition position = new ParsePosition(0);
        return formatter.parseUnresolved(text.strip(), position) != null
                && position.getIndex() == text.strip().length();
    }
}
