package io.bactrian.spi;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that an operator should know.
 *
 * @param id rises with time
 * @param entity null if it is about the whole pipeline
 */
public record Notification(
        long id,
        Instant time,
        Level level,
        String pipeline,
        @Nullable String entity,
        String title,
        String message) {
    /** How urgent it is. */
    public enum Level {
        INFO,
        WARNING,
        ERROR
    }
}
