package io.bactrian.catalog.internal.state;

import io.bactrian.catalog.internal.connection.Digests;
import io.bactrian.internal.Values;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.ExceptionRecord.Kind;
import io.bactrian.spi.ExceptionRecord.Resolution;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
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
 * Writes, closes and removes a pipeline's rows of {@code bactrian_exceptions}, and looks them up by key.
 *
 * <p>Where a record is too large for one statement, the table shows its long values cut short, and a journal keeps them
 * whole.
 */
final class ExceptionLog {
    static final String OF_PIPELINE = "{pipeline} = :pipeline";
    private static final int KEYS_PER_QUERY = 1000;
    private static final int SHOWN = 200;
    /** A user's journal is known by one name, so none has this id. */
    static final long OVERFLOW = Digests.number("exceptions", "overflow");

    /** Takes the place of the first digit of {@code key_hash} once a record that was not SKIPPED is dismissed. */
    private static final String NOT_KEPT = "-";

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

    /** The pipeline's name, as the table holds it. */
    String pipeline() {
        return pipeline;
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
                StateLayout.hasKeyHash(record.kind())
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

    boolean resolveAll(List<Long> ids, Resolution from, Resolution to) throws SQLException {
        String where = OF_PIPELINE + " and {resolution} = :resolution and ";
        long found = 0;
        for (String some : amongIds(ids)) {
            if (to == Resolution.DISMISSED && from != Resolution.SKIPPED && from != to) {
                List<@Nullable Object[]> hashed = table().select(
                                "key_hash, pipeline, id",
                                where + some + " and {key_hash} is not null",
                                pipeline,
                                from.name());
                hashed.forEach(row -> row[0] = notKept(String.valueOf(row[0])));
                table().set("key_hash", hashed);
            }
            found += from == to
                    ? table().select("id", where + some, pipeline, from.name()).size()
                    : table().updateAll("{resolution} = :resolution", where + some, to.name(), pipeline, from.name());
        }
        return found == ids.size();
    }

    private static String notKept(String hash) {
        return NOT_KEPT + hash.substring(1);
    }

    List<Boolean> skipped(String entity, List<Map<String, Object>> keys) throws SQLException {
        List<String> hashes = hashes(entity, keys);
        Map<String, Long> open = newest(hashes, "{resolution} = 'SKIPPED'");
        return hashes.stream().map(open::containsKey).toList();
    }

    List<Long> skippedRecords(String entity, List<Map<String, Object>> keys) throws SQLException {
        List<Long> ids = new ArrayList<>();
        for (String some : amongHashes(hashes(entity, keys))) {
            table().select("id", "{resolution} = 'SKIPPED' and " + some)
                    .forEach(row -> ids.add(StateTable.number(row[0])));
        }
        return ids;
    }

    List<Boolean> kept(String entity, List<Map<String, Object>> keys) throws SQLException {
        List<String> hashes = hashes(entity, keys);
        Map<String, Long> keeping = newest(hashes, "{resolution} in ('SKIPPED', 'DISMISSED', 'UNDONE')");
        Map<String, Long> any = newest(
                keeping.keySet().stream()
                        .flatMap(hash -> Stream.of(hash, notKept(hash)))
                        .toList(),
                "1 = 1");
        keeping.entrySet()
                .removeIf(kept -> any.getOrDefault(kept.getKey(), 0L) > kept.getValue()
                        || any.getOrDefault(notKept(kept.getKey()), 0L) > kept.getValue());
        return hashes.stream().map(keeping::containsKey).toList();
    }

    /** For each of these key hashes that has records which meet a condition, the highest id among them. */
    private Map<String, Long> newest(List<String> hashes, String condition) throws SQLException {
        Map<String, Long> ids = new HashMap<>();
        for (String some : amongHashes(hashes)) {
            table().select("key_hash, id", condition + " and " + some)
                    .forEach(row -> ids.merge(String.valueOf(row[0]), StateTable.number(row[1]), Math::max));
        }
        return ids;
    }

    private List<String> hashes(String entity, List<Map<String, Object>> keys) {
        String prefix = entityHash(entity);
        return keys.stream().map(key -> prefix + Digests.ofKey(key)).toList();
    }

    private static List<String> amongHashes(List<String> hashes) {
        return among("key_hash", hashes.stream().map(hash -> "'" + hash + "'").toList());
    }

    /** Without statistics, as after a burst of records, PostgreSQL would seek a bare list among all of a pipeline's. */
    static List<String> amongIds(Collection<Long> ids) {
        List<Long> sorted = ids.stream().sorted().toList();
        List<String> conditions = among("id", sorted);
        for (int i = 0; i < conditions.size(); i++) {
            long last = sorted.get(Math.min(sorted.size(), (i + 1) * KEYS_PER_QUERY) - 1);
            conditions.set(
                    i, "{id} between " + sorted.get(i * KEYS_PER_QUERY) + " and " + last + " and " + conditions.get(i));
        }
        return conditions;
    }

    /** Conditions that together select these literals, each with no more of them than every product takes. */
    private static List<String> among(String column, List<?> literals) {
        List<String> conditions = new ArrayList<>();
        for (int start = 0; start < literals.size(); start += KEYS_PER_QUERY) {
            conditions.add(literals.subList(start, Math.min(literals.size(), start + KEYS_PER_QUERY)).stream()
                    .map(String::valueOf)
                    .collect(Collectors.joining(", ", "{" + column + "} in (", ")")));
        }
        return conditions;
    }

    void expire(Instant before, Set<String> protectedEntities) throws SQLException {
        String unprotected = protectedEntities.stream()
                .map(entity -> " and {key_hash} not like '" + entityHash(entity) + "%'")
                .collect(Collectors.joining());
        table().delete(
                        OF_PIPELINE
                                + " and {occurred_at} < :occurred_at and {resolution} not in ('STOPPED', 'DISCARDED')"
                                + " and ({resolution} not in ('DISMISSED', 'UNDONE') or {key_hash} is null or {key_hash} like '"
                                + NOT_KEPT + "%')"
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

    static @Nullable Object[] unpack(byte[] packed) {
        List<@Nullable Object> texts = new ArrayList<>();
        for (int start = 0, end = 0; end <= packed.length; end++) {
            if (end == packed.length || packed[end] == 0) {
                texts.add(start == end ? null : new String(packed, start, end - start, StandardCharsets.UTF_8));
                start = end + 1;
            }
        }
        return texts.toArray();
    }

    private String entityHash(String entity) {
        return Digests.hex(8, name, entity);
    }
}
