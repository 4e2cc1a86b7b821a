package io.bactrian.internal.mapping;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.DatePattern;
import io.bactrian.internal.Values;
import io.bactrian.internal.options.ColumnExpression;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.order.Footprint;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the changes of one shape become rows of one target table. Immutable, and safe for several threads. */
public final class Binding {
    private final Shape shape;
    private final EntityOptions options;
    private final Table table;
    private final Columns key;
    private final Columns constants;
    private final Columns carried;
    private final Constraints constraints;
    private final SoftDeletes softDeletes;
    private final Image constantValues;
    private final BitSet generated = new BitSet();
    private final BitSet computed;
    private final int[] insertOnly;
    private final int version;
    private final ReactionPlan reactions;
    private final Direction direction;
    private final Map<Shape, ColumnPositions> layouts = new ConcurrentHashMap<>();

    /** {@code planner} gets the table's constraints, and the columns that the changes set. */
    Binding(
            Shape shape,
            EntityOptions options,
            Table table,
            Relations relations,
            Direction direction,
            BiFunction<Constraints, Columns, ReactionPlan> planner) {
        this.shape = shape;
        this.options = options;
        this.table = table;
        this.direction = direction;
        this.constants = Columns.named("", table, options.constants().keySet());
        Columns given =
                Columns.named(table.id(), table, options.keyColumns().isEmpty() ? shape.key() : options.keyColumns());
        this.key = Constraints.enforcing(table, given).isPresent()
                ? given
                : Columns.named(table.id(), table, keyNames(shape, options));
        this.carried = Columns.named(
                "", table, shape.columns().stream().map(Column::name).toList());
        this.constraints = new Constraints(table, key, relations);
        this.softDeletes = new SoftDeletes(options, table, carried);
        this.constantValues = Image.unknown(table);
        options.constants().forEach((column, text) -> set(constantValues, column, text));
        having(TableColumn.Access.GENERATED).forEach(generated::set);
        this.insertOnly = having(TableColumn.Access.INSERT_ONLY).toArray();
        this.computed = Columns.named(
                        "",
                        table,
                        Stream.concat(options.onInsert().keySet().stream(), options.onUpdate().keySet().stream())
                                .toList())
                .bits();
        this.version = options.versionColumn() == null ? -1 : table.indexOf(options.versionColumn());
        this.reactions = planner.apply(
                constraints,
                new Columns(
                        "",
                        table,
                        IntStream.range(0, table.columns().size())
                                .filter(column -> !generated.get(column)
                                        && (carried.bits().get(column)
                                                || constants.bits().get(column)
                                                || computed.get(column)))
                                .toArray()));
    }

    private IntStream having(TableColumn.Access access) {
        return IntStream.range(0, table.columns().size())
                .filter(column -> table.columns().get(column).access() == access);
    }

    /** The key of a table that has none of its own: constants come first, so that several sources can share it. */
    public static List<String> keyNames(Shape shape, EntityOptions options) {
        if (!options.keyColumns().isEmpty() || shape.key().isEmpty()) {
            return options.keyColumns();
        }
        return Stream.concat(options.constants().keySet().stream(), shape.key().stream())
                .distinct()
                .toList();
    }

    public Shape shape() {
        return shape;
    }

    public EntityOptions options() {
        return options;
    }

    public Table table() {
        return table;
    }

    /** Empty for a table without a key, whose rows are matched by all their values. */
    public Columns key() {
        return key;
    }

    /** The columns that mark this entity's rows in a shared table. */
    public Columns constants() {
        return constants;
    }

    /** The columns that the source's rows fill. */
    public Columns carried() {
        return carried;
    }

    /** The columns that the target computes, and that no statement sets. */
    public BitSet generated() {
        return generated;
    }

    /** The columns that the user's expressions fill, which therefore differ from the source's. */
    public BitSet computed() {
        return computed;
    }

    /** The columns that only an insert may set. */
    public int[] insertOnly() {
        return insertOnly;
    }

    /** The position of {@code versionColumn}; -1 if there is none. */
    public int version() {
        return version;
    }

    /** The columns whose old values bear on a plan: those of the key, unique indexes, foreign keys and the version. */
    public BitSet constrained() {
        BitSet columns = (BitSet) key.bits().clone();
        table.uniqueIndexes()
                .forEach(index ->
                        columns.or(Columns.named("", table, index.columns()).bits()));
        constraints.references().forEach(end -> columns.or(end.columns().bits()));
        constraints.referrers().forEach(end -> columns.or(end.columns().bits()));
        if (version >= 0) {
            columns.set(version);
        }
        return columns;
    }

    public Direction direction() {
        return direction;
    }

    public ReactionPlan reactions() {
        return reactions;
    }

    public Constraints constraints() {
        return constraints;
    }

    public SoftDeletes softDeletes() {
        return softDeletes;
    }

    /**
     * What identifies the row that a change is about: its key and whatever else the source tells of its past. For a
     * truncate that is the constants alone, and for an insert nothing.
     */
    public @Nullable Image before(Change change, @Nullable Image after) {
        if (change.operation() == Operation.INSERT) {
            return null;
        }
        Image before = image(change.before());
        if (change.operation() == Operation.UPDATE && after != null) {
            for (int column : key.positions()) {
                if (!before.knows(column)) {
                    before.set(column, after.get(column));
                } else if (!after.knows(column)) {
                    after.set(column, before.get(column));
                }
            }
        }
        return before;
    }

    /**
     * What a change sets; null if it removes rows.
     *
     * @throws UnfitException if one of the user's expressions fails
     */
    public @Nullable Image after(Change change) {
        return switch (change.operation()) {
            case INSERT -> compute(image(change.after()), options.onInsert(), change);
            case UPDATE -> compute(image(change.after()), options.onUpdate(), change);
            case DELETE, TRUNCATE ->
                options.softDeletes() ? compute(Image.unknown(table), options.onDelete(), change) : null;
        };
    }

    /** Says what a change touches, as far as the change itself tells. */
    public void touch(Footprint footprint, Change change) {
        Image after = afterOrUnknown(change);
        constraints.touch(footprint, trusted(change, after), after);
    }

    /** The tables that a change relies on or could break, through foreign keys. */
    public Set<String> dependencies(Change change) {
        Image after = afterOrUnknown(change);
        return constraints.dependencies(trusted(change, after), after);
    }

    /** The target's row need not hold what the source's did, so only the old key is taken on trust. */
    private @Nullable Image trusted(Change change, @Nullable Image after) {
        Image before = before(change, after);
        return before == null ? null : before.only(table, key.positions());
    }

    private @Nullable Image afterOrUnknown(Change change) {
        try {
            return after(change);
        } catch (UnfitException stopsWhenApplied) {
            return image(change.after());
        }
    }

    /** A row by the table's columns, with the constants but none of the user's expressions. */
    public Image image(@Nullable Row row) {
        Image image = Image.unknown(table);
        if (row != null) {
            layouts.computeIfAbsent(row.shape(), from -> new ColumnPositions(from, table))
                    .copy(row, image);
        }
        if (options.mapping().dateFormat() != null) {
            for (int column : carried.positions()) {
                if (image.get(column) instanceof String text
                        && DatePattern.appliesTo(
                                table.columns().get(column).type().kind())) {
                    image.set(column, options.mapping().readDate(text));
                }
            }
        }
        for (int column : constants.positions()) {
            image.set(column, constantValues.get(column));
        }
        return image;
    }

    private Image compute(Image image, Map<String, ColumnExpression> expressions, Change change) {
        expressions.forEach((column, expression) -> {
            try {
                set(image, column, Values.normalize(expression.evaluator().evaluate(change)));
            } catch (RuntimeException e) {
                throw new UnfitException("the expression for column " + column + " failed: "
                        + Values.oneLine(String.valueOf(e.getMessage())));
            }
        });
        return image.from(change);
    }

    private void set(Image image, String column, @Nullable Object value) {
        int position = table.indexOf(column);
        if (position >= 0) {
            image.set(
                    position,
                    value instanceof String text
                            ? Values.parse(
                                    text, table.columns().get(position).type().kind())
                            : value);
        }
    }
}
