package io.bactrian.spi;

import io.bactrian.Change;
import java.util.List;
import java.util.Map;

/**
 * A change on its way to a {@link ChangeSink}.
 *
 * @param change with the columns that the options set. A soft delete is an update
 * @param destination the option {@code table}, filled in; by default the source table's name
 * @param named whether the user chose the destination
 * @param key the columns that identify a row; empty if there are none
 * @param constants the columns that mark the entity's rows, which scope a truncate
 * @param sequence the number of its source transaction in this pipeline. A resumed backlog has older numbers, and a
 *     snapshot that is taken up again may give other rows the same number, unless the sink
 *     {@linkplain ChangeSink#replaysExactly replays exactly}
 * @param index its place among its entity's changes in that transaction, from 0
 * @param stream for a sink that replays exactly, names the state that gave these numbers: letters and digits, which
 *     sort by its age
 * @param reload whether it is a row of a new snapshot, which may have been sent before
 * @param create whether a destination that is missing may be created
 */
public record Delivery(
        Change change,
        String destination,
        boolean named,
        List<String> key,
        Map<String, String> constants,
        String pipeline,
        long sequence,
        int index,
        String stream,
        boolean reload,
        boolean create) {}
