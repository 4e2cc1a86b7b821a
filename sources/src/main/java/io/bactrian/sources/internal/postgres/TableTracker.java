package io.bactrian.sources.internal.postgres;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.source.Alteration;
import io.bactrian.internal.source.Feed;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.sources.internal.postgres.PostgresTable.Attribute;
import io.bactrian.sources.internal.postgres.TableVersion.Field;
import io.bactrian.sources.internal.postgres.TableVersion.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entities' tables as they are at the log reader's place, and the alterations that lead there. It learns of one in two
 * ways: the log describes a table anew before its next change, or the reader passes the moment of a catalog that differs.
 * An entity keeps its table by oid, whatever that is called meanwhile.
 */
final class TableTracker {
    private final DebeziumOptions options;
    private final LongPredicate empty;
    private final Consumer<Change> changes;
    private final Map<String, Shape> shapes = new HashMap<>();
    private final Map<String, TableVersion> versions;

    /** By a table's oid, the transactions that ended with a logged TRUNCATE of it. */
    private final Map<Long, Set<Long>> truncations = new HashMap<>();

    private long alterations;

    /** {@code empty} tells whether a partition has no pages. {@code changes} hears the alterations. */
    TableTracker(Feed feed, DebeziumOptions options, LongPredicate empty, Consumer<Change> changes) {
        this.options = options;
        this.empty = empty;
        this.changes = changes;
        this.versions = TableVersion.stored(feed);
        feed.entities().forEach(shape -> shapes.put(shape.entity(), shape));
    }

    /** How many alterations it has reported. */
    long alterations() {
        return alterations;
    }

    /** Notes whether a TRUNCATE is, so far, a transaction's last word on a table. */
    void truncated(long oid, long transaction, boolean last) {
        Set<Long> known = truncations.computeIfAbsent(oid, unused -> new HashSet<>());
        if (last) {
            known.add(transaction);
        } else {
            known.remove(transaction);
        }
    }

    /** Whether {@link #reach} would have anything to report. */
    boolean differsFrom(CatalogReading catalog) {
        return shapes.keySet().stream().anyMatch(entity -> differs(entity, catalog));
    }

    private boolean differs(String entity, CatalogReading catalog) {
        PostgresTable table = catalog.byEntity().get(entity);
        TableVersion version = versions.get(entity);
        return table == null
                ? version != null && version.present()
                : !TableVersion.of(table).equals(version) || !table.shape().equals(shapes.get(entity));
    }

    /** Takes the catalog's word for each table. The reader must be where the catalog was read. */
    void reach(CatalogReading catalog, Transaction at) {
        Map<String, PostgresTable> renames = new HashMap<>();
        versions.forEach((entity, version) ->
                version.renamed(entity, catalog, versions).ifPresent(table -> renames.put(entity, table)));
        renames.forEach((entity, table) -> alter(entity, table.shape(), TableVersion.of(table), table, at));
        List<Shape> madeAnew = new ArrayList<>();
        for (String entity :
                shapes.keySet().stream().filter(each -> differs(each, catalog)).toList()) {
            PostgresTable table = catalog.byEntity().get(entity);
            TableVersion old = versions.get(entity);
            if (table == null) {
                lose(entity, at);
            } else if (old == null) {
                report(Alteration.of(shape(entity), table.shape()), TableVersion.of(table), at);
            } else {
                alter(entity, table.shape(), TableVersion.of(table), table, at);
                if (old.oid() != table.oid() && !catalog.existing().contains(old.oid())) {
                    madeAnew.add(table.shape());
                }
            }
        }
        madeAnew.forEach(shape -> changes.accept(Change.truncate(shape, at)));
        truncations.values().forEach(known -> known.removeIf(catalog::shows));
    }

    /**
     * The shape of the changes that follow a description in the log; nothing if they are no entity's.
     *
     * @param catalog shows the transaction that the description is in
     */
    Optional<Shape> describe(LoggedTable logged, CatalogReading catalog, Transaction at) {
        PostgresTable table = catalog.byOid().get(logged.oid());
        String entity = entityOf(logged.oid()).orElse(null);
        if (entity == null) {
            // An entity has no version until the reader first passes a catalog. Until then, its name is all there is.
            Shape known = versions.containsKey(logged.entity()) ? null : shapes.get(logged.entity());
            return known == null || !options.selects(known.schema(), known.table())
                    ? Optional.empty()
                    : Optional.of(shape(known, logged, fields(logged, null, table), table, null));
        }
        TableVersion old = version(entity);
        Shape named = shape(entity);
        if (!logged.entity().equals(entity) && (table == null || !table.entity().equals(entity))) {
            named = old.renamed(entity, catalog, versions)
                    .map(PostgresTable::shape)
                    .orElse(null);
        }
        if (named == null || !options.selects(named.schema(), named.table())) {
            lose(entity, at);
            return Optional.empty();
        }
        List<Field> fields = fields(logged, old, table);
        Shape after = shape(named, logged, fields, table, entity);
        Map<Long, Storage> storages = new HashMap<>(old.storages());
        // The target may need a new partition for the very next row.
        Optional.ofNullable(table)
                .ifPresent(known -> known.parts().forEach(part -> storages.putIfAbsent(part.oid(), Storage.of(part))));
        int highest = fields.stream().map(Field::number).reduce(old.highest(), Math::max);
        TableVersion now = new TableVersion(old.oid(), true, old.published(), highest, fields, storages);
        if (!now.equals(old) || !after.equals(shape(entity))) {
            alter(entity, after, now, table, at);
        }
        return Optional.of(after);
    }

    private Optional<String> entityOf(long oid) {
        return versions.entrySet().stream()
                .filter(entry -> entry.getValue().present() && entry.getValue().oid() == oid)
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** What only the catalog's moment may change, such as a column's version, stays as it was. */
    private static List<Field> fields(LoggedTable logged, @Nullable TableVersion old, @Nullable PostgresTable table) {
        List<Field> earlier = old == null ? List.of() : old.fields();
        List<Attribute> later = table == null ? List.of() : table.attributes();
        List<LoggedTable.Field> sent = logged.fields().stream()
                .filter(field -> earlier.stream().anyMatch(known -> known.name().equals(field.name()))
                        || later.stream()
                                .noneMatch(column -> column.name().equals(field.name())
                                        && !column.generation().isEmpty()))
                .toList();
        List<Integer> numbers = ColumnNumbers.of(
                sent.stream().map(LoggedTable.Field::name).toList(),
                earlier,
                later.stream().filter(Attribute::logged).toList());
        List<Field> fields = new ArrayList<>();
        for (LoggedTable.Field field : sent) {
            int number = numbers.get(fields.size());
            Field bare = new Field(number, field.name(), field.type(), field.modifier(), false, "", List.of());
            Field origin = old == null ? bare : old.origin(bare).orElse(bare);
            boolean required = origin.required()
                    && later.stream().noneMatch(column -> column.number() == number && !column.required());
            fields.add(new Field(
                    number,
                    field.name(),
                    field.type(),
                    field.modifier(),
                    required,
                    origin.version(),
                    origin.spellings()));
        }
        return fields;
    }

    private Shape shape(
            Shape named,
            LoggedTable logged,
            List<Field> fields,
            @Nullable PostgresTable table,
            @Nullable String entity) {
        List<Column> columns = fields.stream()
                .filter(field -> options.selects(named.schema(), named.table(), field.name()))
                .map(field -> new Column(field.name(), type(field, table, entity)))
                .toList();
        return new Shape(
                named.schema(),
                named.table(),
                columns,
                key(logged, fields, table, entity == null ? named : shape(entity)));
    }

    /** The log gives a type's oid and modifier. Any column that has those tells the rest. */
    private ColumnType type(Field field, @Nullable PostgresTable table, @Nullable String entity) {
        Stream<Column> current = table == null
                ? Stream.empty()
                : table.attributes().stream()
                        .filter(column -> column.type() == field.type() && column.modifier() == field.modifier())
                        .map(Attribute::column);
        Stream<Column> earlier = entity == null
                ? Stream.empty()
                : version(entity).fields().stream()
                        .filter(known -> known.type() == field.type() && known.modifier() == field.modifier())
                        .flatMap(known -> shape(entity).columns().stream()
                                .filter(column -> column.name().equals(known.name())));
        return Stream.concat(current, earlier)
                .map(Column::type)
                .findFirst()
                .orElseGet(() -> PostgresTypes.of((int) field.type(), field.modifier(), null, "U"));
    }

    /** The log marks the key's columns, without their order, unless it marks all or the partitions have their own. */
    private static List<String> key(
            LoggedTable logged, List<Field> fields, @Nullable PostgresTable table, Shape earlier) {
        List<String> names = fields.stream().map(Field::name).toList();
        List<String> marked = logged.fields().stream()
                .filter(LoggedTable.Field::identifies)
                .map(LoggedTable.Field::name)
                .toList();
        boolean tells = logged.identity() != 'f' && (table == null || !table.partitioned());
        Stream<List<String>> known = table == null
                ? Stream.of(earlier.key())
                : Stream.of(
                        table.shape().key().stream()
                                .map(column ->
                                        nameIn(fields, table.attribute(column).orElseThrow()))
                                .toList(),
                        earlier.key());
        return known.filter(key -> tells ? Set.copyOf(key).equals(Set.copyOf(marked)) : names.containsAll(key))
                .findFirst()
                .orElse(tells ? marked : List.of());
    }

    private static String nameIn(List<Field> fields, Attribute column) {
        return fields.stream()
                .filter(field -> field.number() == column.number())
                .map(Field::name)
                .findFirst()
                .orElse(column.name());
    }

    /** The positions in an entity's shape of the columns that are known to be NOT NULL. */
    List<Integer> required(Shape shape) {
        TableVersion version = versions.get(shape.entity());
        return version == null
                ? List.of()
                : version.fields().stream()
                        .filter(Field::required)
                        .map(field -> shape.indexOf(field.name()))
                        .filter(position -> position >= 0)
                        .toList();
    }

    /** A row has NULL in a required column: it lost its NOT NULL, and had it back before the catalog was read. */
    void relax(String entity, String column, Transaction at) {
        TableVersion old = version(entity);
        List<Field> fields = old.fields().stream()
                .map(field -> field.name().equals(column) ? field.relaxed() : field)
                .toList();
        alter(entity, shape(entity), old.with(fields), null, at);
    }

    /** The log has rows of a partition. One that no catalog has shown is gone again, and its rows with it. */
    void hasPartition(String entity, long partition, Transaction at) {
        TableVersion version = versions.get(entity);
        if (version != null && !version.storages().containsKey(partition)) {
            report(
                    Alteration.of(shape(entity), shape(entity))
                            .withRefill(
                                    "One of its partitions was detached or dropped, and the log does not list those rows."),
                    version,
                    at);
        }
    }

    private void alter(String entity, Shape after, TableVersion now, @Nullable PostgresTable table, Transaction at) {
        Alteration alteration = new TableDifference(shape(entity), version(entity), after, now, table)
                .alteration(truncations.getOrDefault(now.oid(), Set.of())::contains, empty);
        if (alteration.renamesTable()) {
            lose(entity, at);
        }
        report(alteration, now, at);
    }

    private void lose(String entity, Transaction at) {
        report(Alteration.of(shape(entity), shape(entity)), version(entity).gone(), at);
    }

    private void report(Alteration alteration, TableVersion now, Transaction at) {
        shapes.put(alteration.after().entity(), alteration.after());
        versions.put(alteration.after().entity(), now);
        alterations++;
        changes.accept(
                alteration.withFacts(Map.of(TableVersion.FACT, now.encode())).at(at));
    }

    private Shape shape(String entity) {
        return requireNonNull(shapes.get(entity));
    }

    private TableVersion version(String entity) {
        return requireNonNull(versions.get(entity));
    }
}
