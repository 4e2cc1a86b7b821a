package io.bactrian.sources.internal.capture;

import io.bactrian.spi.Notification.Level;
import org.jspecify.annotations.Nullable;

/**
 * What a user should know before a pipeline runs. An ERROR or a WARNING ends with its remedy.
 *
 * @param level ERROR if something would not work as configured, WARNING if it works with a risk or a loss
 * @param entity the entity that it is about, which the text names too; null if it is about the whole pipeline
 */
public record Finding(Level level, @Nullable String entity, String text) {
    public static Finding info(String text) {
        return new Finding(Level.INFO, null, text);
    }

    public static Finding warning(String text) {
        return new Finding(Level.WARNING, null, text);
    }

    public static Finding error(String text) {
        return new Finding(Level.ERROR, null, text);
    }

    public Finding about(String name) {
        return new Finding(level, name, text);
    }

    public boolean isError() {
        return level == Level.ERROR;
    }
}
