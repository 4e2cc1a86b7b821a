package io.bactrian.catalog.internal.mongodb;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;
import static com.mongodb.client.model.Filters.in;
import static com.mongodb.client.model.Filters.lt;
import static com.mongodb.client.model.Filters.ne;
import static com.mongodb.client.model.Filters.nin;
import static com.mongodb.client.model.Filters.or;
import static com.mongodb.client.model.Filters.regex;
import static com.mongodb.client.model.Updates.combine;
import static com.mongodb.client.model.Updates.set;
import static io.bactrian.catalog.internal.mongodb.StateCollection.TEXT;

import com.mongodb.client.model.Projections;
import io.bactrian.catalog.internal.connection.Digests;
import io.bactrian.catalog.internal.state.StateLayout;
import io.bactrian.catalog.internal.state.StoredText;
import io.bactrian.internal.log.Input;
import io.bactrian.internal.log.Output;
import io.bactrian.internal.log.ValueCodec;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.ExceptionRecord.Resolution;
import io.bactrian.spi.StateStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.bson.Document;
import org.bson.conversions.Bson;

/**
 * A pipeline's documents of {@code bactrian_exceptions}. Where a record is too large for a document, that shows its long
 * texts cut short, and a journal keeps them whole.
 */
final class MongoExceptions {
    private static final long OVERFLOW = Digests.number("exceptions", "overflow");
    private static final int LONGEST = 500_000;
    private static final int SHOWN = 200;
    private static final int PER_QUERY = 5000;
    private static final String RESOLUTION = "resolution";
    private static final String KEY_HASH = "key_hash";

    /** Set when a record that was not SKIPPED is dismissed. */
    private static final String NOT_KEPT = "not_kept";

    private static final Bson HEAD =
            Projections.include("id", "entity", "occurred_at", "nanos", "kind", RESOLUTION, "row_key");

    private final StateCollection records;
    private final MongoJournals journals;

    /** {@code journals} are written outside the transaction, which could not hold such records. */
    MongoExceptions(StateCollection records, MongoJournals journals) {
        this.records = records;
        this.journals = journals;
    }

    void record(List<ExceptionRecord> all) {
        records.insert(all.stream().map(this::document).toList());
    }

    private Document document(ExceptionRecord record) {
        Document document = StateCollection.at(record.occurredAt())
                .append("id", record.id())
                .append("entity", TEXT.escape(record.entity()))
                .append("kind", record.kind().name().toLowerCase(Locale.ROOT))
                .append(RESOLUTION, record.resolution().name());
        if (StateLayout.hasKeyHash(record.kind())) {
            document.append(KEY_HASH, hash(record.entity(), record.key()));
        }
        Document texts = new Document("row_key", TEXT.json(record.key()))
                .append("incoming_row", record.incomingRow() == null ? null : TEXT.json(record.incomingRow()))
                .append("existing_row", record.existingRow() == null ? null : TEXT.json(record.existingRow()))
                .append("statement", TEXT.escape(record.statement()))
                .append("error", TEXT.escape(record.error()))
                .append("transaction_id", TEXT.escape(record.transactionId()))
                .append("source_position", TEXT.escape(record.sourcePosition()));
        if (texts.values().stream().anyMatch(value -> value instanceof String text && text.length() > LONGEST)) {
            Output whole = new Output();
            texts.forEach((name, value) -> ValueCodec.write(whole.text(name), value));
            journals.append(OVERFLOW, record.id(), whole.toBytes());
            texts.replaceAll((name, value) -> value instanceof String text && text.length() > SHOWN
                    ? TEXT.escape(text.substring(0, SHOWN)) + "..."
                    : value);
            document.append("cut", true);
        }
        document.putAll(texts);
        return document;
    }

    private static String hash(String entity, Map<String, Object> key) {
        return Digests.hex(8, entity) + Digests.ofKey(key);
    }

    List<ExceptionRecord> newest(StateStore.Filter filter, long before, int limit) {
        List<Bson> conditions = new ArrayList<>(List.of(lt("id", before)));
        String entity = filter.entity();
        if (entity != null) {
            conditions.add(eq("entity", TEXT.escape(entity)));
            Optional.ofNullable(filter.key()).ifPresent(key -> conditions.add(eq(KEY_HASH, hash(entity, key))));
        }
        Optional.ofNullable(filter.resolution())
                .ifPresent(resolution -> conditions.add(eq(RESOLUTION, resolution.name())));
        return limit == 0
                ? List.of()
                : records.find(and(conditions), true, limit).stream()
                        .map(this::read)
                        .filter(filter::passes)
                        .toList();
    }

    List<ExceptionRecord> search(StateStore.Search search, long before, int limit, boolean whole) {
        if (limit == 0) {
            return List.of();
        }
        for (long below = before; ; ) {
            List<ExceptionRecord> page =
                    records.newest(narrowing(search, below), whole ? null : HEAD, limit, MongoExceptions::size).stream()
                            .map(this::read)
                            .toList();
            List<ExceptionRecord> found = page.stream().filter(search::passes).toList();
            if (page.isEmpty() || !found.isEmpty()) {
                return found;
            }
            below = page.get(page.size() - 1).id();
        }
    }

    private static long size(Document document) {
        return document.containsKey("cut")
                ? StoredText.PAGE
                : document.values().stream()
                        .mapToLong(value -> value instanceof String text ? text.length() : 0)
                        .sum();
    }

    long count(StateStore.Search search, long before) {
        if (search.key().isEmpty()) {
            return records.count(narrowing(search, before));
        }
        long count = 0;
        List<ExceptionRecord> page = search(search, before, PER_QUERY, false);
        while (!page.isEmpty()) {
            count += page.size();
            page = search(search, page.get(page.size() - 1).id(), PER_QUERY, false);
        }
        return count;
    }

    /** Exact but for the key, of whose values it knows only the plain ones, and not their columns. */
    private static Bson narrowing(StateStore.Search search, long before) {
        List<Bson> conditions = new ArrayList<>(List.of(lt("id", before)));
        Optional.ofNullable(search.entity()).ifPresent(entity -> conditions.add(eq("entity", TEXT.escape(entity))));
        if (!search.resolutions().isEmpty()) {
            conditions.add(in(
                    RESOLUTION,
                    search.resolutions().stream().map(Resolution::name).toList()));
        }
        if (!search.ids().isEmpty()) {
            conditions.add(in("id", search.ids()));
        }
        search.key().values().stream()
                .filter(value -> value.matches("[\\w .:@-]{1,200}"))
                .forEach(value -> conditions.add(regex("row_key", "\":\"?" + Pattern.quote(value) + "[\",}]")));
        return and(conditions);
    }

    private ExceptionRecord read(Document document) {
        if (document.containsKey("cut")) {
            for (byte[] whole : journals.read(OVERFLOW, eq("id", document.get("id")))) {
                for (Input in = new Input(whole); in.hasMore(); ) {
                    document.put(in.text(), ValueCodec.read(in));
                }
            }
        }
        return new ExceptionRecord(
                document.getLong("id"),
                StoredText.read(document.get("entity")),
                StateCollection.time(document),
                ExceptionRecord.Kind.valueOf(document.getString("kind").toUpperCase(Locale.ROOT)),
                Resolution.valueOf(document.getString(RESOLUTION)),
                StoredText.readJson(document.get("row_key")),
                document.get("incoming_row") == null ? null : StoredText.readJson(document.get("incoming_row")),
                document.get("existing_row") == null ? null : StoredText.readJson(document.get("existing_row")),
                StoredText.read(document.get("statement")),
                StoredText.read(document.get("error")),
                StoredText.read(document.get("transaction_id")),
                StoredText.read(document.get("source_position")));
    }

    boolean resolveAll(List<Long> ids, Resolution from, Resolution to) {
        Bson change = to == Resolution.DISMISSED && from != Resolution.SKIPPED && from != to
                ? combine(set(RESOLUTION, to.name()), set(NOT_KEPT, true))
                : set(RESOLUTION, to.name());
        return records.updateAll(and(in("id", ids), eq(RESOLUTION, from.name())), change) == ids.size();
    }

    List<Long> skippedRecords(String entity, List<Map<String, Object>> keys) {
        List<String> hashes = keys.stream().map(key -> hash(entity, key)).toList();
        return records.ids(and(eq(RESOLUTION, "SKIPPED"), in(KEY_HASH, hashes)), 0);
    }

    List<Boolean> kept(String entity, List<Map<String, Object>> keys) {
        List<String> hashes = keys.stream().map(key -> hash(entity, key)).toList();
        Map<String, Boolean> newest = new HashMap<>();
        for (int from = 0; from < hashes.size(); from += PER_QUERY) {
            Bson some = in(KEY_HASH, hashes.subList(from, Math.min(hashes.size(), from + PER_QUERY)));
            for (Document record :
                    records.newest(some, Projections.include(KEY_HASH, RESOLUTION, NOT_KEPT), 0, unused -> 0)) {
                newest.putIfAbsent(
                        record.getString(KEY_HASH),
                        !record.containsKey(NOT_KEPT)
                                && Set.of("SKIPPED", "DISMISSED", "UNDONE").contains(record.getString(RESOLUTION)));
            }
        }
        return hashes.stream().map(hash -> newest.getOrDefault(hash, false)).toList();
    }

    List<Boolean> skipped(String entity, List<Map<String, Object>> keys) {
        List<String> hashes = keys.stream().map(key -> hash(entity, key)).toList();
        Set<String> open = new HashSet<>();
        for (int from = 0; from < hashes.size(); from += PER_QUERY) {
            open.addAll(records.distinct(
                    KEY_HASH,
                    String.class,
                    and(
                            eq(RESOLUTION, "SKIPPED"),
                            in(KEY_HASH, hashes.subList(from, Math.min(hashes.size(), from + PER_QUERY))))));
        }
        return hashes.stream().map(open::contains).toList();
    }

    /** Removes only so many at a time, since a transaction must be short. */
    void expire(Instant before, Set<String> protectedEntities) {
        Document time = StateCollection.at(before);
        Object date = time.get("occurred_at");
        Bson old = and(
                or(lt("occurred_at", date), and(eq("occurred_at", date), lt("nanos", time.get("nanos")))),
                nin(RESOLUTION, "STOPPED", "DISCARDED"),
                or(nin(RESOLUTION, "DISMISSED", "UNDONE"), eq(KEY_HASH, null), eq(NOT_KEPT, true)),
                or(
                        ne(RESOLUTION, "SKIPPED"),
                        eq(KEY_HASH, null),
                        nin(
                                "entity",
                                protectedEntities.stream().map(TEXT::escape).toList())));
        Set<Long> orphans = journals.ids(OVERFLOW);
        if (!orphans.isEmpty()) {
            orphans.removeAll(records.distinct("id", Long.class, in("id", orphans)));
            journals.remove(OVERFLOW, in("id", orphans));
        }
        List<Long> ids = records.ids(old, 4 * PER_QUERY);
        if (!ids.isEmpty()) {
            records.delete(in("id", ids));
        }
    }
}
