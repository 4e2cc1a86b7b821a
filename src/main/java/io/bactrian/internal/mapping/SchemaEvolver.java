package io.bactrian.internal.mapping;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ConfigurationException;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Shape;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.EntityOptions.ApplyMode;
import io.bactrian.internal.options.EntityOptions.SchemaEvolution;
import io.bactrian.internal.options.Spelling;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.Notification;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a target table fit an entity's changes, or says why it cannot. Each alteration commits. */
public final class SchemaEvolver {
    /** Hears what was done to an entity's table, or is wrong with it. */
    @FunctionalInterface
    public interface Listener {
        void say(Notification.Level level, String entity, String title, String message);
    }

    private final Session session;
    private final Bindings bindings;
    private final Listener listener;

    public SchemaEvolver(Session session, Bindings bindings, Listener listener) {
        this.session = session;
        this.bindings = bindings;
        this.listener = listener;
    }

    /**
     * Sees to it that the entity has a table.
     *
     * @param firstSeen whether it never had one: a table that has vanished is not replaced by an empty one
     * @throws UnfitException if it cannot have one
     */
    public void provide(Shape shape, boolean firstSeen) {
        EntityOptions options = bindings.options(shape);
        String name = options.tableFor(shape);
        if (bindings.table(shape).isEmpty() && !bindings.refresh(shape)) {
            bindings.unusable(shape).ifPresent(reason -> {
                throw new UnfitException(reason);
            });
            if (!firstSeen || !options.createTables()) {
                throw new UnfitException(
                        "the table " + name + " "
                                + (firstSeen ? "does not exist, and createTables is false" : "no longer exists"),
                        "Create it");
            }
            alter(
                    "create the table " + name,
                    () -> session.create(name, columns(shape, options), Binding.keyNames(shape, options)),
                    shape,
                    () -> bindings.table(shape).isPresent());
            listener.say(
                    Notification.Level.INFO,
                    shape.entity(),
                    "Table created for " + shape.entity(),
                    "Created the table " + name + ".");
        }
        Binding binding = bindings.find(shape)
                .orElseThrow(() -> new UnfitException("the table " + name + " was created, but cannot be seen"));
        for (Shape other : firstSeen && !options.sharesTable() ? bindings.sharing(shape) : List.<Shape>of()) {
            if (!bindings.options(other).sharesTable()) {
                throw new UnfitException(TargetOptions.sharedByAccident(other.entity(), shape.entity(), name));
            }
        }
        objection(binding).ifPresent(reason -> {
            throw new UnfitException(reason);
        });
    }

    /** Why an entity's options cannot work on its table, if they cannot. */
    public static Optional<String> objection(Binding binding) {
        List<String> children = binding.constraints().children();
        if (binding.options().applyMode() == ApplyMode.BATCH_OPTIMIZED && !children.isEmpty()) {
            return Optional.of("BATCH_OPTIMIZED deletes rows to insert them anew, and foreign keys of "
                    + String.join(", ", children) + " point to "
                    + binding.table().id() + ". Set entity." + binding.shape().entity() + ".applyMode=TRANSACTIONAL");
        } else if (binding.options().softDeletes()
                && Binding.keyNames(binding.shape(), binding.options()).isEmpty()) {
            return Optional.of("onDelete needs a key, to tell a deleted row from its twins. Set entity."
                    + binding.shape().entity() + ".keyColumns");
        }
        return Optional.empty();
    }

    /** Why no duplicate can be seen in an entity's table, although the source has a key. */
    public static Optional<String> unenforced(Binding binding, InsertConflictStrategy strategy) {
        if (binding.key().isEmpty() || binding.constraints().keyIndex() != null) {
            return Optional.empty();
        }
        return Optional.of(strategy + " cannot take effect on "
                + binding.shape().entity() + ": the table " + binding.table().id()
                + " enforces no key on ("
                + binding.key().list().stream().map(TableColumn::name).collect(Collectors.joining(", "))
                + "), so a duplicate is stored as a second row. "
                + (binding.table().unenforced().isEmpty()
                        ? "Add a primary key or a unique index there."
                        : binding.table().unenforced()));
    }

    /**
     * Sees to it that the entity's table has every column of this shape, as far as {@code schemaEvolution} allows.
     *
     * @param previous the shape that was written last
     * @throws UnfitException if it cannot have them
     */
    public void fit(Shape shape, @Nullable Shape previous) {
        EntityOptions options = bindings.options(shape);
        if (!missing(shape).isEmpty()) {
            bindings.refresh(shape);
        }
        List<String> key = Binding.keyNames(shape, options);
        for (Column column : missing(shape)) {
            boolean needed = key.contains(column.name()) || shape.indexOf(column.name()) < 0;
            if (options.schemaEvolution().addsColumns() && !key.contains(column.name())) {
                add(shape, previous, column);
            } else if (needed || options.schemaEvolution() == SchemaEvolution.FAIL) {
                throw new UnfitException(
                        "the table lacks the " + (key.contains(column.name()) ? "key " : "") + "column " + column.name()
                                + ", and schemaEvolution is " + options.schemaEvolution(),
                        addition(shape, column, key.contains(column.name())));
            }
        }
        if (previous != null && !previous.equals(shape)) {
            shape.columns().stream()
                    .filter(column -> previous.indexOf(column.name()) >= 0)
                    .forEach(column -> widen(
                            shape,
                            previous.columns()
                                    .get(previous.indexOf(column.name()))
                                    .type(),
                            column));
        }
        Table table = bindings.get(shape).table();
        for (String column : key) {
            if (columns(shape, options).stream()
                    .noneMatch(sent ->
                            table.indexOf(column) >= 0 && table.indexOf(sent.name()) == table.indexOf(column))) {
                throw new UnfitException("the changes have no value for the key column " + column + "."
                        + Spelling.suggestion(
                                column,
                                shape.columns().stream().map(Column::name).toList())
                        + " Correct keyColumns, or keep that column");
            }
        }
        if (bindings.get(shape).carried().list().size()
                < shape.columns().size() - missing(shape).size()) {
            throw new UnfitException(
                    "two of its columns differ in letter case alone, and the table has one column for both",
                    "Add the other");
        }
    }

    /** How an operator adds a column. */
    private String addition(Shape shape, Column column, boolean key) {
        String script = session.editor().stream()
                .flatMap(editor -> editor.addColumn(bindings.get(shape).table(), column, key).stream())
                .map(command -> command.text() + ";")
                .collect(Collectors.joining(" "));
        return script.isEmpty() ? "Add it" : "Run " + script;
    }

    private void add(Shape shape, @Nullable Shape previous, Column column) {
        Table table = bindings.get(shape).table();
        int position = shape.indexOf(column.name());
        if (previous != null && position >= 0 && position < previous.columns().size()) {
            Column old = previous.columns().get(position);
            if (shape.indexOf(old.name()) < 0 && old.type().equals(column.type()) && table.indexOf(old.name()) >= 0) {
                throw new UnfitException(
                        "the source's column " + old.name() + " has given way to " + column.name()
                                + ", and the log does not tell a rename"
                                + " from a drop and an add. If the new column came with a default, the entity needs a reload too",
                        "Rename the target's column, or add " + column.name() + " beside it,");
            }
        }
        alter(
                "add the column " + column.name(),
                () -> session.addColumn(table, column),
                shape,
                () -> !missing(shape).contains(column));
        listener.say(
                Notification.Level.INFO,
                shape.entity(),
                "Column added for " + shape.entity(),
                "Added the column " + column.name() + " to " + table.id() + ".");
    }

    /**
     * Follows a source's column that has grown, where the target's has outgrown nothing until now. If it stays as it is,
     * the values that it holds still arrive, and any other stops the entity.
     */
    private void widen(Shape shape, ColumnType old, Column column) {
        Table table = bindings.get(shape).table();
        int position = table.indexOf(column.name());
        if (position < 0 || Widths.holds(old, column.type()) || !Widths.holds(column.type(), old)) {
            return;
        }
        TableColumn own = table.columns().get(position);
        if (Widths.holds(own.type(), column.type()) || !Widths.holds(own.type(), old)) {
            return;
        }
        String failure = "";
        try {
            if (bindings.options(shape).schemaEvolution().addsColumns()
                    && Widths.holds(column.type(), own.type())
                    && session.widenColumn(table, own, column.type())) {
                bindings.refresh(shape);
                listener.say(
                        Notification.Level.INFO,
                        shape.entity(),
                        "Column widened for " + shape.entity(),
                        "Widened the column " + own.name() + " of " + table.id() + ", as the source has.");
                return;
            }
        } catch (RefusalException | ConfigurationException e) {
            session.rollback();
            failure = " (" + e.getMessage() + ")";
        }
        listener.say(
                Notification.Level.WARNING,
                shape.entity(),
                "Column too narrow for " + shape.entity(),
                "The source has widened its column " + column.name() + ", and that of " + table.id() + " stays as it is"
                        + failure + ". A value that does not fit will stop the entity. Widen it by hand.");
    }

    /** {@code done} tells whether another process, which writes the same table, was faster. */
    private void alter(String what, Runnable statement, Shape shape, BooleanSupplier done) {
        try {
            statement.run();
        } catch (RefusalException | ConfigurationException e) {
            session.rollback();
            bindings.refresh(shape);
            if (!done.getAsBoolean()) {
                throw new UnfitException("cannot " + what + " (" + e.getMessage() + ")", "Do that by hand");
            }
        }
        bindings.refresh(shape);
    }

    private List<Column> missing(Shape shape) {
        Table table =
                bindings.table(shape).orElseThrow(() -> new UnfitException("its table no longer exists", "Create it"));
        return columns(shape, bindings.options(shape)).stream()
                .filter(column -> table.indexOf(column.name()) < 0)
                .toList();
    }

    /** The source's columns, and as text those that only the options fill. */
    static List<Column> columns(Shape shape, EntityOptions options) {
        Stream<Column> added = Stream.of(
                        options.constants(), options.onInsert(), options.onUpdate(), options.onDelete())
                .flatMap(columns -> columns.keySet().stream())
                .distinct()
                .filter(name -> shape.indexOf(name) < 0)
                .map(name -> new Column(name, ColumnType.of(ColumnType.Kind.TEXT)));
        return Stream.concat(shape.columns().stream(), added).toList();
    }
}
