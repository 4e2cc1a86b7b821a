package io.bactrian.catalog.internal.state;

import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.ExceptionRecord.Kind;
import io.bactrian.spi.ExceptionRecord.Resolution;
import io.bactrian.spi.StateStore.Filter;
import io.bactrian.spi.StateStore.Search;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Searches a pipeline's rows of {@code bactrian_exceptions}. The server only narrows a search, since its collation may
 * call two names equal, and some products have no equality of long texts.
 */
final class ExceptionReader {
    private static final String HEAD = "id, occurred_at, kind, resolution, entity, row_key";
    private static final String WHOLE =
            HEAD + ", incoming_row, existing_row, statement, error, transaction_id, source_position";
    private static final int FIRST_TEXT = 4;
    private static final int TEXTS = 8;
    private static final String NEWEST_FIRST = " order by {id} desc";
    private static final int HEADS_PER_PAGE = 5000;

    /** A pattern with many wildcards is slow on some products, so only the start of a key's value is in it. */
    private static final int VALUE_IN_PATTERN = 40;

    private final StateSchema schema;
    private final Journals journals;
    private final StoredText text;
    private final String pipeline;
    private final long pipelineId;

    /** A condition in the form that {@link StateTable} takes. */
    private record Where(String sql, List<Object> values) {
        Where and(String condition, Object... more) {
            List<Object> all = new ArrayList<>(values);
            all.addAll(List.of(more));
            return new Where(sql + " and " + condition, all);
        }

        Where below(long id) {
            return and("{id} < :id", id);
        }
    }

    ExceptionReader(StateSchema schema, Journals journals, StoredText text, String pipeline, long pipelineId) {
        this.schema = schema;
        this.journals = journals;
        this.text = text;
        this.pipeline = pipeline;
        this.pipelineId = pipelineId;
    }

    List<ExceptionRecord> newest(Filter filter, long before, int limit) throws SQLException {
        Search search = new Search(
                filter.entity(),
                filter.resolution() == null ? Set.of() : Set.of(filter.resolution()),
                Map.of(),
                Set.of());
        List<ExceptionRecord> found = new ArrayList<>();
        for (long below = before; found.size() < limit; ) {
            List<ExceptionRecord> page =
                    search(search, below, filter.key() == null ? limit - found.size() : HEADS_PER_PAGE, true);
            if (page.isEmpty()) {
                break;
            }
            page.stream().filter(filter::passes).limit(limit - found.size()).forEach(found::add);
            below = page.get(page.size() - 1).id();
        }
        return found;
    }

    List<ExceptionRecord> search(Search search, long before, int limit, boolean whole) throws SQLException {
        Where where = where(search);
        for (long below = before; ; ) {
            List<ExceptionRecord> page = whole ? wholePage(where, below, limit) : heads(where.below(below), limit);
            List<ExceptionRecord> found = page.stream().filter(search::passes).toList();
            if (page.isEmpty() || !found.isEmpty()) {
                return found;
            }
            below = page.get(page.size() - 1).id();
        }
    }

    long count(Search search, long before) throws SQLException {
        if (search.key().isEmpty() && (search.entity() == null || isUnambiguous(search.entity()))) {
            Where where = where(search).below(before);
            return table().count(where.sql, where.values.toArray());
        }
        long count = 0;
        List<ExceptionRecord> page = search(search, before, HEADS_PER_PAGE, false);
        while (!page.isEmpty()) {
            count += page.size();
            page = search(search, page.get(page.size() - 1).id(), HEADS_PER_PAGE, false);
        }
        return count;
    }

    /** Whether the server finds no other entity by this one's pattern. */
    private boolean isUnambiguous(String entity) throws SQLException {
        return table().syntax().likeOnLongText()
                && schema.table(StateLayout.ENTITIES)
                                .count(
                                        "{pipeline_id} = :pipeline_id and {entity} like :entity",
                                        pipelineId,
                                        pattern(text.escape(entity)))
                        == 1;
    }

    private Where where(Search search) throws SQLException {
        Where where = new Where(ExceptionLog.OF_PIPELINE, List.of(pipeline));
        if (!search.resolutions().isEmpty()) {
            where = where.and(search.resolutions().stream()
                    .map(Resolution::name)
                    .sorted()
                    .collect(Collectors.joining("', '", "{resolution} in ('", "')")));
        }
        if (!search.ids().isEmpty()) {
            where = where.and("(" + String.join(" or ", ExceptionLog.amongIds(search.ids())) + ")");
        }
        if (table().syntax().likeOnLongText()) {
            if (search.entity() != null) {
                where = where.and("{entity} like :entity", pattern(text.escape(search.entity())));
            }
            for (String value : search.key().values()) {
                String like =
                        pattern(value.length() > VALUE_IN_PATTERN ? value.substring(0, VALUE_IN_PATTERN) + "%" : value);
                where = where.and(
                        "({row_key} like :row_key or {row_key} like :row_key or {row_key} like :row_key)",
                        "%\":" + like + "}",
                        "%\":" + like + ",%",
                        "%\":\"" + like + "\"%");
            }
        }
        return where;
    }

    /** Matches the text however it is escaped, and has no sign that needs an escape itself. */
    private static String pattern(String value) {
        return value.replaceAll("[^A-Za-z0-9._-]+", "%");
    }

    private List<ExceptionRecord> heads(Where where, int limit) throws SQLException {
        return table().first(limit, HEAD, where.sql + NEWEST_FIRST, where.values.toArray()).stream()
                .map(row -> record(row, Arrays.copyOfRange(row, FIRST_TEXT, FIRST_TEXT + TEXTS)))
                .toList();
    }

    private List<ExceptionRecord> wholePage(Where where, long before, int limit) throws SQLException {
        Set<Long> overflowed = new HashSet<>(journals.ids(ExceptionLog.OVERFLOW));
        // A server that sorts all matches to find the newest would measure each of them, so the ids come first.
        Where below = where.below(before);
        List<@Nullable Object[]> ids = table().first(limit, "id", below.sql + NEWEST_FIRST, below.values.toArray());
        if (ids.isEmpty()) {
            return List.of();
        }
        long last = StateTable.number(ids.get(ids.size() - 1)[0]);
        long lowest = lowestThatFits(where.and("{id} >= :id", last), before, limit, overflowed);
        Where page = where.below(before).and("{id} >= :id", lowest);
        List<ExceptionRecord> records = new ArrayList<>();
        for (@Nullable Object[] row : table().first(limit, WHOLE, page.sql + NEWEST_FIRST, page.values.toArray())) {
            long id = StateTable.number(row[0]);
            byte[] packed = overflowed.contains(id)
                    ? journals.read(ExceptionLog.OVERFLOW, id, id).get(id)
                    : null;
            records.add(record(
                    row,
                    packed == null ? Arrays.copyOfRange(row, FIRST_TEXT, row.length) : ExceptionLog.unpack(packed)));
        }
        return records;
    }

    /** The id with which a page is full. The server reads a text to measure it, so it is asked for a few at first. */
    private long lowestThatFits(Where where, long before, int limit, Set<Long> overflowed) throws SQLException {
        long lowest = before;
        long characters = 0;
        for (int measured = 0; measured < limit; ) {
            int window = (int) Math.min(limit - measured, Math.max(8, 8L * measured));
            Where rest = where.below(lowest);
            List<long[]> sizes = table().sizes(
                            window,
                            List.of("incoming_row", "existing_row", "error"),
                            rest.sql + NEWEST_FIRST,
                            rest.values.toArray());
            for (long[] size : sizes) {
                lowest = size[0];
                characters += size[1];
                if (characters >= StoredText.PAGE || overflowed.contains(lowest)) {
                    return lowest;
                }
            }
            measured = sizes.size() < window ? limit : measured + window;
        }
        return lowest;
    }

    private static ExceptionRecord record(@Nullable Object[] head, @Nullable Object[] texts) {
        return new ExceptionRecord(
                StateTable.number(head[0]),
                StoredText.read(texts[0]),
                StateTable.instant(head[1]),
                Kind.valueOf(StoredText.read(head[2]).toUpperCase(Locale.ROOT)),
                Resolution.valueOf(StoredText.read(head[3])),
                StoredText.readJson(texts[1]),
                texts[2] == null ? null : StoredText.readJson(texts[2]),
                texts[3] == null ? null : StoredText.readJson(texts[3]),
                StoredText.read(texts[4]),
                StoredText.read(texts[5]),
                StoredText.read(texts[6]),
                StoredText.read(texts[7]));
    }

    private StateTable table() throws SQLException {
        return schema.table(StateLayout.EXCEPTIONS);
    }
}
