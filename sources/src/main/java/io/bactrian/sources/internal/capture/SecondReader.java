package io.bactrian.sources.internal.capture;

import io.bactrian.Change;
import java.util.function.Consumer;

/** A second reader of a pipeline's log, which the pipeline does not notice. It ends with its connection. */
@FunctionalInterface
public interface SecondReader {
    /** Reads the changes after a position, up to the present. Another call goes on from there. */
    void read(String position, Consumer<Change> changes);
}
