package io.bactrian.catalog.internal.postgresql;

import io.bactrian.catalog.jdbc.TabSeparated;
import io.bactrian.spi.TableColumn;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How COPY spells a value. */
enum CopyFormat {
    TEXT,
    /**
     * It spares both sides a search through long texts. It is not for users' tables: if a column's type had been changed
     * since it was described, the server would take the bytes for another value.
     */
    BINARY;

    private static final Pattern IN_BINARY =
            Pattern.compile("text|character varying(\\(\\d+\\))?|bigint|timestamp(\\(6\\))? with time zone");
    private static final Instant EPOCH = Instant.parse("2000-01-01T00:00:00Z");

    /** The fastest format for columns whose types nobody changes. */
    static CopyFormat fastest(List<TableColumn> columns) {
        return columns.stream()
                        .allMatch(column ->
                                IN_BINARY.matcher(column.type().declaration()).matches())
                ? BINARY
                : TEXT;
    }

    /** What follows {@code from stdin}. */
    String clause() {
        return this == BINARY ? " (format binary)" : "";
    }

    /** The binary format begins with a signature, no flags and no extension. */
    byte[] header() {
        return (this == BINARY ? "PGCOPY\n\377\r\n" + "\0".repeat(9) : "").getBytes(StandardCharsets.ISO_8859_1);
    }

    byte[] field(@Nullable Object value) {
        if (this == TEXT) {
            return (value == null ? "\\N" : TabSeparated.escape(PgCodec.text(value))).getBytes(StandardCharsets.UTF_8);
        } else if (value instanceof String text) {
            return text.getBytes(StandardCharsets.UTF_8);
        } else if (value == null) {
            return new byte[0];
        }
        return ByteBuffer.allocate(Long.BYTES)
                .putLong(value instanceof OffsetDateTime time ? ChronoUnit.MICROS.between(EPOCH, time) : (Long) value)
                .array();
    }
}
