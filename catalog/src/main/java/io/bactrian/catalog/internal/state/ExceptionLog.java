package io.bactrian.catalog.internal.state;

import io.bactrian.catalog.internal.connection.Digests;
import io.bactrian.internal.Values;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.ExceptionRecord.Kind;
import io.bactrian.spi.ExceptionRecord.Resolution;
import io.bactrian.spi.StateStore;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's rows of {@code bactrian_exceptions}.
 *
 * <p>Where a record is too large for one statement, the table shows its long values cut short, and a journal keeps them
 * whole.
 */
final class ExceptionLog {
    private static final String OF_PIPELINE = "{pipeline} = :pipeline";
    private static final String TEXTS =
            "entity, row_key, incoming_row, existing_row, statement, error, transaction_id, source_position";
    private static final int TEXT_COLUMNS = 8;
    private static final int KEYS_PER_QUERY = 1000;
    private static final int SHOWN = 200;
    /** A user's journal is known by one name, so none has this id. */
    private static final long OVERFLOW = Digests.number("exceptions", "overflow");

    private final StateSchema schema;
    private final Journals journals;
    private final StoredText text;
    private final String name;
    private final String pipeline;

    ExceptionLog(StateSchema schema, Journals journals, StoredText text, String name) {
        this.schema = schema;
        this.journals = journals;
        this.text = text;
        this.name = name;
        String stored = text.escape(name);
        // Some products cannot index longer keys, and some ignore trailing spaces.
        boolean plain = stored.length() <= StateLayout.MAX_PIPELINE && !stored.isEmpty() && !stored.endsWith(" ");
        pipeline = plain
                ? stored
                : name.substring(0, Math.min(name.length(), 40)).replaceAll("[^\\w.-]", "_") + "..."
                        + Digests.hex(16, name);
    }

    void record(List<ExceptionRecord> records) throws SQLException {
        Encoder encoder = new Encoder();
        table().insert(records.size(), index -> encoder.row(records.get(index)));
        for (Map.Entry<Long, byte[]> whole : encoder.overflowed.entrySet()) {
            journals.append(OVERFLOW, whole.getKey(), whole.getValue());
        }
    }

    /** Makes the rows of some records, and works out once what they have in common. */
    private final class Encoder {
        final Map<Long, byte[]> overflowed = new LinkedHashMap<>();
        private final Map<String, String> entityHashes = new HashMap<>();
        private final Map<String, String> escaped = new HashMap<>();
        private final Map<Instant, OffsetDateTime> times = new HashMap<>();
        private final Map<Kind, String> kinds = new EnumMap<>(Kind.class);
        private final Function<String, String> escape = text::escape;

        @Nullable
        Object[] row(ExceptionRecord record) {
            @Nullable String[] texts = texts(record, each -> escaped.computeIfAbsent(each, escape), text::json);
            if (overflows(texts)) {
                overflowed.put(record.id(), pack(texts));
                texts = texts(record, each -> text.escape(shorten(each)), ExceptionLog.this::shortJson);
            }
            boolean duplicate = record.kind() == Kind.INSERT_EXISTS || record.kind() == Kind.UPDATE_EXISTS;
            return new @Nullable Object[] {
                pipeline,
                record.id(),
                texts[0],
                times.computeIfAbsent(record.occurredAt(), StateTable::time),
                kinds.computeIfAbsent(record.kind(), kind -> kind.name().toLowerCase(Locale.ROOT)),
                record.resolution().name(),
                texts[1],
                texts[2],
                texts[3],
                texts[4],
                texts[5],
                texts[6],
                texts[7],
                duplicate
                        ? entityHashes.computeIfAbsent(record.entity(), ExceptionLog.this::entityHash)
                                + Digests.ofKey(record.key())
                        : null
            };
        }
    }

    private boolean overflows(@Nullable String[] texts) {
        for (String each : texts) {
            if (each != null && each.length() > text.maxLength()) {
                return true;
            }
        }
        return false;
    }

    List<ExceptionRecord> newest(StateStore.Filter filter, long before, int limit) throws SQLException {
        List<ExceptionRecord> found = new ArrayList<>();
        List<ExceptionRecord> page = candidates(filter, before, limit);
        // The server narrows the search, but its collation may call two names equal.
        while (true) {
            page.stream().filter(filter::passes).limit(limit - found.size()).forEach(found::add);
            if (page.size() < limit || found.size() == limit) {
                return found;
            }
            page = candidates(filter, page.get(limit - 1).id(), limit);
        }
    }

    private List<ExceptionRecord> candidates(StateStore.Filter filter, long before, int limit) throws SQLException {
        String where = OF_PIPELINE + " and {id} < :id";
        List<Object> values = new ArrayList<>(List.of(pipeline, before));
        if (filter.resolution() != null) {
            where += " and {resolution} = :resolution";
            values.add(filter.resolution().name());
        }
        if (filter.entity() != null && filter.key() != null) {
            where += " and {key_hash} = :key_hash";
            values.add(entityHash(filter.entity()) + Digests.ofKey(filter.key()));
        } else if (filter.entity() != null && table().syntax().likeOnLongText()) {
            where += " and {entity} like :entity"; // some products have no equality of long texts
            values.add(text.escape(filter.entity()).replaceAll("[^A-Za-z0-9.]+", "%"));
        }
        List<@Nullable Object[]> rows = table().first(
                        limit,
                        TEXTS + ", id, occurred_at, kind, resolution",
                        where + " order by {id} desc",
                        values.toArray());
        if (rows.isEmpty()) {
            return List.of();
        }
        Map<Long, byte[]> whole =
                journals.read(OVERFLOW, StateTable.number(rows.get(rows.size() - 1)[TEXT_COLUMNS]), before - 1);
        List<ExceptionRecord> records = new ArrayList<>();
        for (@Nullable Object[] row : rows) {
            long id = StateTable.number(row[TEXT_COLUMNS]);
            byte[] packed = whole.get(id);
            @Nullable Object[] texts = packed == null ? row : unpack(packed);
            records.add(new ExceptionRecord(
                    id,
                    StoredText.read(texts[0]),
                    StateTable.instant(row[TEXT_COLUMNS + 1]),
                    Kind.valueOf(StoredText.read(row[TEXT_COLUMNS + 2]).toUpperCase(Locale.ROOT)),
                    Resolution.valueOf(StoredText.read(row[TEXT_COLUMNS + 3])),
                    StoredText.readJson(texts[1]),
                    texts[2] == null ? null : StoredText.readJson(texts[2]),
                    texts[3] == null ? null : StoredText.readJson(texts[3]),
                    StoredText.read(texts[4]),
                    StoredText.read(texts[5]),
                    StoredText.read(texts[6]),
                    StoredText.read(texts[7])));
        }
        return records;
    }

    boolean resolve(long id, Resolution from, Resolution to) throws SQLException {
        String where = OF_PIPELINE + " and {id} = :id and {resolution} = :resolution";
        return from == to
                ? !table().select("id", where, pipeline, id, from.name()).isEmpty()
                : table().update("{resolution} = :resolution", where, to.name(), pipeline, id, from.name());
    }

    List<Boolean> skipped(String entity, List<Map<String, Object>> keys) throws SQLException {
        String prefix = entityHash(entity);
        List<String> hashes =
                keys.stream().map(key -> prefix + Digests.ofKey(key)).toList();
        Set<Object> open = new HashSet<>();
        for (int start = 0; start < hashes.size(); start += KEYS_PER_QUERY) {
            String some = String.join("', '", hashes.subList(start, Math.min(hashes.size(), start + KEYS_PER_QUERY)));
            table().select("key_hash", "{resolution} = 'SKIPPED' and {key_hash} in ('" + some + "')")
                    .forEach(row -> open.add(row[0]));
        }
        return hashes.stream().map(open::contains).toList();
    }

    void expire(Instant before, Set<String> protectedEntities) throws SQLException {
        String unprotected = protectedEntities.stream()
                .map(entity -> " and {key_hash} not like '" + entityHash(entity) + "%'")
                .collect(Collectors.joining());
        table().delete(
                        OF_PIPELINE
                                + " and {occurred_at} < :occurred_at and {resolution} not in ('STOPPED', 'DISCARDED')"
                                + " and ({resolution} <> 'SKIPPED' or {key_hash} is null or (1 = 1" + unprotected
                                + "))",
                        pipeline,
                        StateTable.time(before));
        for (long id : journals.ids(OVERFLOW)) {
            if (table().select("id", OF_PIPELINE + " and {id} = :id", pipeline, id)
                    .isEmpty()) {
                journals.remove(OVERFLOW, id, id);
            }
        }
    }

    void clear() throws SQLException {
        table().delete(OF_PIPELINE, pipeline);
    }

    private StateTable table() throws SQLException {
        return schema.table(StateLayout.EXCEPTIONS);
    }

    private static @Nullable String[] texts(
            ExceptionRecord record, UnaryOperator<String> plain, Function<Map<String, Object>, String> json) {
        return new @Nullable String[] {
            plain.apply(record.entity()),
            json.apply(record.key()),
            record.incomingRow() == null ? null : json.apply(record.incomingRow()),
            record.existingRow() == null ? null : json.apply(record.existingRow()),
            plain.apply(record.statement()),
            plain.apply(record.error()),
            plain.apply(record.transactionId()),
            plain.apply(record.sourcePosition())
        };
    }

    private String shortJson(Map<String, Object> row) {
        Map<String, Object> shortened = new LinkedHashMap<>(row);
        shortened.replaceAll((column, value) ->
                value == null || Values.text(value).length() <= SHOWN ? value : shorten(Values.text(value)));
        String json = text.json(shortened);
        return json.length() <= text.maxLength() ? json : "{}";
    }

    private static String shorten(String value) {
        return value.length() <= SHOWN ? value : value.substring(0, SHOWN) + "... (" + value.length() + " characters)";
    }

    /** Stored text holds no NUL, which can therefore stand between texts. */
    private static byte[] pack(@Nullable String[] texts) {
        return Stream.of(texts)
                .map(each -> each == null ? "" : each)
                .collect(Collectors.joining("\0"))
                .getBytes(StandardCharsets.UTF_8);
    }

    private static @Nullable Object[] unpack(byte[] packed) {
        return Stream.of(new String(packed, StandardCharsets.UTF_8).split("\0", -1))
                .map(each -> each.isEmpty() ? null : each)
                .toArray();
    }

    private String entityHash(String entity) {
        return Digests.hex(8, name, entity);
    }
}
