package io.bactrian.internal.audit;

import io.bactrian.Change;
import io.bactrian.Shape;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/**
 * A source as verify and rehearse read it. Changes come as they would reach the target, after the route's steps. It
 * leaves nothing behind, and does not disturb a pipeline that runs.
 */
public interface SourceReader extends AutoCloseable {
    /** The tables that can be read. */
    List<Shape> tables();

    /** For each of the others, why not. */
    Map<Shape, String> refused();

    /** About how many rows a table has; 0 if that is unknown. */
    long estimate(Shape table);

    /** Reads a table in batches, each with the number of rows that it had before the steps. A table's are of one snapshot. */
    void read(Shape table, ObjIntConsumer<List<Change>> batches);

    /** Keeps the pipeline's part of the log for {@link #trail}. False if there is none, or it cannot be kept. */
    boolean keepLog();

    /** Reads the kept log after a position of the pipeline, up to the present. Another call goes on from there. */
    void trail(String position, Consumer<List<Change>> batches);

    @Override
    void close();
}
