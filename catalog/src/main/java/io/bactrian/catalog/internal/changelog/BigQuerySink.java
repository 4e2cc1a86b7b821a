package io.bactrian.catalog.internal.changelog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.spi.ChangeSink;
import io.bactrian.spi.Delivery;
import io.bactrian.spi.RefusalException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One row for each change, streamed into a change log table whose columns are the same for every entity. */
public final class BigQuerySink implements ChangeSink {
    /** The column that BigQuery drops a replayed row by, as far as it can. */
    public static final String INSERT_ID = "insert_id";

    /** Google recommends 500 rows a request, and refuses one of 10 MB. */
    private static final int ROWS = 500;

    private static final int BYTES = 9_000_000;

    private final LogDestination sender;
    private final Encoder encoder;
    private final boolean hasTable;
    private final List<Map<String, Object>> rows = new ArrayList<>();
    private String table = "";
    private long bytes;

    /** {@code hasTable}: whether the endpoint names a table, for the entities that name none. */
    public BigQuerySink(LogDestination sender, Encoder encoder, boolean hasTable) {
        this.sender = sender;
        this.encoder = encoder;
        this.hasTable = hasTable;
    }

    @Override
    public void add(Delivery delivery) {
        Change change = delivery.change();
        String id = ChangeId.of(delivery, 0);
        byte[] event = encoder.value(delivery, change, id);
        Row keyed = Encoder.keyed(delivery);
        byte[] key = keyed == null ? new byte[0] : encoder.bareKey(keyed, delivery.key());
        long size = quoted(event) + quoted(key) + 1024;
        if (size > BYTES) {
            throw RefusalException.other(
                    "its row has " + size + " bytes, and one request to BigQuery takes 10 MB", null, null);
        }
        String own = hasTable && !delivery.named() ? "" : delivery.destination();
        if (!rows.isEmpty() && (rows.size() == ROWS || bytes + size > BYTES || !own.equals(table))) {
            flush();
        }
        Map<String, Object> row = new LinkedHashMap<>();
        row.put(
                INSERT_ID,
                UUID.nameUUIDFromBytes((id + change.entity()).getBytes(UTF_8)).toString());
        row.put("id", id);
        row.put("entity", change.entity());
        row.put("op", Encoder.op(change));
        row.put(
                "committed_at",
                Instant.ofEpochMilli(change.transaction().committedAt()).toString());
        if (keyed != null) {
            row.put("row_key", new String(key, UTF_8));
        }
        row.put("event", new String(event, UTF_8));
        rows.add(row);
        table = own;
        bytes += size;
    }

    /** The bytes that JSON takes as a string within other JSON. */
    private static long quoted(byte[] json) {
        long size = json.length;
        for (byte each : json) {
            size += each == '"' || each == '\\' ? 1 : 0;
        }
        return size;
    }

    @Override
    public void flush() {
        sender.start();
        try {
            if (!rows.isEmpty()) {
                sender.send(
                        List.copyOf(rows), table.isEmpty() ? Map.of() : Map.of("CamelGoogleBigQueryTableId", table));
            }
        } finally {
            discard();
        }
    }

    @Override
    public void discard() {
        rows.clear();
        bytes = 0;
    }

    @Override
    public boolean replaysExactly() {
        return true;
    }

    @Override
    public void close() {
        sender.close();
    }
}
