package io.bactrian.sources.internal.capture;

import io.bactrian.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table that the options select.
 *
 * @param logged whether the log carries its changes now
 * @param refusal why it cannot be captured, with the remedy
 * @param denied whether that is for lack of a privilege
 * @param notes what is lost or may surprise when it is captured
 */
public record SourceTable(
        Shape shape, boolean logged, @Nullable String refusal, boolean denied, List<String> notes) {
    public String entity() {
        return shape.entity();
    }
}
