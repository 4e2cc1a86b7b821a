package io.bactrian.internal.source;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.log.Input;
import io.bactrian.internal.log.Output;
import io.bactrian.internal.log.PieceCodec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A change of a table's definition, at its place in the source's log. It travels among the entity's changes as a
 * {@linkplain #at stand-in}, so it is committed with the position, and waits in the backlog behind earlier changes.
 * Names and types are the source's. A table was renamed if the two shapes are of different entities.
 *
 * @param origins for each column that was there before, its name then, by its name now. Any other column is new
 * @param relaxed the columns that have lost their {@code NOT NULL}, by their names now
 * @param unlogged the columns, new or old, that have got values which the log does not list, by their names now
 * @param partitions those that were added, parents first
 * @param refill why the rows have changed without the log; empty if they have not. A changed key, a converted type and
 *     a reused name need no mention, since the shapes tell
 * @param facts what the source remembers about the entity from here on; see {@link Feed#fact}
 */
public record Alteration(
        Shape before,
        Shape after,
        Map<String, String> origins,
        List<String> relaxed,
        List<String> unlogged,
        List<Partition> partitions,
        String refill,
        Map<String, String> facts) {

    /** No database allows this character in a name. */
    private static final List<Column> STAND_IN =
            List.of(new Column("\0alteration", ColumnType.of(ColumnType.Kind.BINARY)));

    /**
     * A partition, as its source declares it.
     *
     * @param parent the partition that it is part of; empty for the table itself
     * @param origin as {@link ColumnType#origin}
     * @param bounds such as {@code FOR VALUES IN (3)} or {@code VALUES LESS THAN (2027)}
     */
    public record Partition(String name, String parent, String origin, String bounds) {}

    /** An alteration in which the columns of one name are the same column. */
    public static Alteration of(Shape before, Shape after) {
        Map<String, String> origins = new LinkedHashMap<>();
        after.columns().stream()
                .map(Column::name)
                .filter(name -> before.indexOf(name) >= 0)
                .forEach(name -> origins.put(name, name));
        return new Alteration(before, after, origins, List.of(), List.of(), List.of(), "", Map.of());
    }

    public Alteration withOrigins(Map<String, String> names) {
        return new Alteration(before, after, names, relaxed, unlogged, partitions, refill, facts);
    }

    public Alteration withRelaxed(Collection<String> columns) {
        return new Alteration(before, after, origins, List.copyOf(columns), unlogged, partitions, refill, facts);
    }

    public Alteration withUnlogged(Collection<String> columns) {
        return new Alteration(before, after, origins, relaxed, List.copyOf(columns), partitions, refill, facts);
    }

    public Alteration withPartitions(List<Partition> added) {
        return new Alteration(before, after, origins, relaxed, unlogged, added, refill, facts);
    }

    public Alteration withRefill(String reason) {
        return new Alteration(before, after, origins, relaxed, unlogged, partitions, reason, facts);
    }

    public Alteration withFacts(Map<String, String> remembered) {
        return new Alteration(before, after, origins, relaxed, unlogged, partitions, refill, remembered);
    }

    public boolean renamesTable() {
        return !before.entity().equals(after.entity());
    }

    /** What a column of the old shape is called now; nothing if it was dropped. */
    public Optional<String> successor(String column) {
        return origins.entrySet().stream()
                .filter(origin -> origin.getValue().equals(column))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** What a column of the new shape was before; nothing if it is new. */
    public Optional<Column> predecessor(String column) {
        return Optional.ofNullable(origins.get(column))
                .filter(name -> before.indexOf(name) >= 0)
                .map(name -> before.columns().get(before.indexOf(name)));
    }

    /** The renamed columns' names now, by their names before. */
    public Map<String, String> renames() {
        Map<String, String> renames = new LinkedHashMap<>();
        origins.forEach((now, then) -> {
            if (!now.equals(then)) {
                renames.put(then, now);
            }
        });
        return renames;
    }

    /** The columns that are gone, by their names before. */
    public List<String> dropped() {
        return before.columns().stream()
                .map(Column::name)
                .filter(name -> !origins.containsValue(name))
                .toList();
    }

    /** Whether rows are identified by other columns, and not only by renamed ones. */
    public boolean changesKey() {
        return !before.key().stream()
                .map(this::successor)
                .toList()
                .equals(after.key().stream().map(Optional::of).toList());
    }

    /** Whether it holds nothing but {@link #facts}. */
    public boolean isIdle() {
        return before.equals(after)
                && renames().isEmpty()
                && dropped().isEmpty()
                && relaxed.isEmpty()
                && unlogged.isEmpty()
                && partitions.isEmpty()
                && refill.isEmpty();
    }

    /** An earlier shape of the table under the new names. A dropped column stays, unless another has taken its name. */
    public Shape rename(Shape earlier) {
        Collection<String> taken = renames().values();
        return translate(earlier, name -> origins.containsValue(name) || !taken.contains(name));
    }

    /** An earlier shape of the table under the new names, without the dropped columns. */
    public Shape surviving(Shape earlier) {
        Collection<String> taken = renames().values();
        return translate(
                earlier, name -> origins.containsValue(name) || (before.indexOf(name) < 0 && !taken.contains(name)));
    }

    private Shape translate(Shape earlier, Predicate<String> kept) {
        return new Shape(
                after.schema(),
                after.table(),
                earlier.columns().stream()
                        .filter(column -> kept.test(column.name()))
                        .map(column -> new Column(successor(column.name()).orElse(column.name()), column.type()))
                        .toList(),
                earlier.key().stream().map(name -> successor(name).orElse(name)).toList());
    }

    /**
     * The same change for a table that can rename only some columns, since it has the others' new names already. Those
     * get new values under the name that they have.
     *
     * @param possible by their names before
     */
    public Alteration renamingOnly(Collection<String> possible) {
        Map<String, String> kept = new LinkedHashMap<>(origins);
        List<String> refilled = new ArrayList<>(unlogged);
        List<String> nullable = new ArrayList<>(relaxed);
        renames().forEach((from, to) -> {
            if (!possible.contains(from)) {
                kept.compute(to, (name, origin) -> before.indexOf(name) >= 0 ? name : null);
                refilled.add(to);
                if (!after.key().contains(to)) {
                    nullable.add(to);
                }
            }
        });
        return new Alteration(before, after, kept, nullable, refilled, partitions, refill, facts);
    }

    /** What is left of it once its renames are made. */
    public Alteration asIfRenamed() {
        Map<String, String> same = new LinkedHashMap<>();
        origins.keySet().forEach(name -> same.put(name, name));
        return new Alteration(rename(before), after, same, relaxed, unlogged, partitions, refill, facts);
    }

    /** The stand-in, which a source puts among its changes. It belongs to the entity of the new shape. */
    public Change at(Transaction transaction) {
        Shape shape = new Shape(after.schema(), after.table(), STAND_IN, List.of());
        return Change.insert(Row.of(shape, (Object) encode()), transaction);
    }

    public byte[] encode() {
        Output out = new Output()
                .bytes(PieceCodec.encodeShape(before))
                .bytes(PieceCodec.encodeShape(after))
                .number(origins.size());
        origins.forEach((now, then) -> out.text(now).text(then));
        out.number(relaxed.size());
        relaxed.forEach(out::text);
        out.number(unlogged.size());
        unlogged.forEach(out::text);
        out.number(partitions.size());
        partitions.forEach(
                each -> out.text(each.name).text(each.parent).text(each.origin).text(each.bounds));
        out.text(refill).number(facts.size());
        facts.forEach((name, value) -> out.text(name).text(value));
        return out.toBytes();
    }

    /** Whether this is the shape of a stand-in. */
    public static boolean is(Shape shape) {
        return shape.columns().size() == 1 && shape.columns().equals(STAND_IN);
    }

    /** The alteration that a stand-in is for. */
    public static Alteration in(Change standIn) {
        return decode((byte[]) requireNonNull(requireNonNull(standIn.after()).value(0)));
    }

    public static Alteration decode(byte[] encoded) {
        Input in = new Input(encoded);
        Shape before = PieceCodec.decodeShape(in.bytes());
        Shape after = PieceCodec.decodeShape(in.bytes());
        Map<String, String> origins = pairs(in);
        List<String> relaxed = names(in);
        List<String> unlogged = names(in);
        List<Partition> partitions = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            partitions.add(new Partition(in.text(), in.text(), in.text(), in.text()));
        }
        return new Alteration(before, after, origins, relaxed, unlogged, partitions, in.text(), pairs(in));
    }

    private static List<String> names(Input in) {
        return Stream.generate(in::text).limit(in.count()).toList();
    }

    private static Map<String, String> pairs(Input in) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (int left = in.count(); left > 0; left--) {
            pairs.put(in.text(), in.text());
        }
        return pairs;
    }
}
