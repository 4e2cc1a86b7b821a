package io.bactrian.catalog.internal.state;

import io.bactrian.spi.BacklogRecord;
import java.io.ByteArrayOutputStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A pipeline's journals. An entry of any size is stored in parts. */
final class Journals {
    private static final String OF_JOURNAL = "{pipeline_id} = :pipeline_id and {journal_id} = :journal_id";

    private final StateSchema schema;
    private final long pipeline;

    Journals(StateSchema schema, long pipeline) {
        this.schema = schema;
        this.pipeline = pipeline;
    }

    void append(long journal, long id, byte[] entry) throws SQLException {
        List<@Nullable Object[]> parts = new ArrayList<>();
        for (int start = 0; start < entry.length || start == 0; start += BacklogRecord.MAX_PAYLOAD) {
            byte[] part = Arrays.copyOfRange(entry, start, Math.min(entry.length, start + BacklogRecord.MAX_PAYLOAD));
            parts.add(new @Nullable Object[] {pipeline, journal, id, (long) parts.size(), part.length == 0 ? null : part
            });
        }
        table().insert(parts);
    }

    /** The entries in a range of ids, both ends included, in order. */
    Map<Long, byte[]> read(long journal, long from, long to) throws SQLException {
        Map<Long, ByteArrayOutputStream> parts = new LinkedHashMap<>();
        for (@Nullable
        Object[] row : table().select(
                        "id, payload",
                        OF_JOURNAL + " and {id} >= :id and {id} <= :id order by {id}, {part}",
                        pipeline,
                        journal,
                        from,
                        to)) {
            parts.computeIfAbsent(StateTable.number(row[0]), id -> new ByteArrayOutputStream())
                    .writeBytes(bytes(row[1]));
        }
        Map<Long, byte[]> entries = new LinkedHashMap<>();
        parts.forEach((id, entry) -> entries.put(id, entry.toByteArray()));
        return entries;
    }

    List<Long> ids(long journal) throws SQLException {
        return table().select("id", OF_JOURNAL + " and {part} = 0", pipeline, journal).stream()
                .map(row -> StateTable.number(row[0]))
                .toList();
    }

    void remove(long journal, long from, long to) throws SQLException {
        table().delete(OF_JOURNAL + " and {id} >= :id and {id} <= :id", pipeline, journal, from, to);
    }

    /** NULL is no bytes, which some products cannot tell from it. */
    static byte[] bytes(@Nullable Object stored) {
        return stored instanceof byte[] bytes ? bytes : new byte[0];
    }

    private StateTable table() throws SQLException {
        return schema.table(StateLayout.JOURNAL);
    }
}
