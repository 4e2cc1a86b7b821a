package io.bactrian.spi;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is stored about an entity.
 *
 * @param backlog how many of its changes wait in the backlog
 * @param details the rest, which only the core reads
 */
public record EntityRecord(
        String name, State state, @Nullable String error, long backlog, Map<String, String> details) {
    /** Whether an entity's changes are written, and why not. */
    public enum State {
        RUNNING,
        /** A change was refused. It waits for a resume. */
        STOPPED,
        /** An operator asked it to wait. */
        PAUSED,
        /** Its next change depends on another entity's backlog, and it resumes with that entity. */
        HELD
    }
}
