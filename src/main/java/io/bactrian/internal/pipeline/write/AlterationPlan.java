package io.bactrian.internal.pipeline.write;

import io.bactrian.Column;
import io.bactrian.Shape;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Widths;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.source.Alteration;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableEditor;
import io.bactrian.spi.TableEditor.Command;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an alteration asks of the target's table, as edits. Each edit looks at the table as it is when its turn comes, and has
 * no commands if that is as wanted. So it makes no difference whether a crashed process or an operator was there first.
 */
final class AlterationPlan {
    /** Plans the commands for a table. */
    interface Edit extends Function<Table, List<Command>> {}

    private final Alteration alteration;
    private final EntityOptions options;
    private final TableEditor editor;
    private final @Nullable Shape written;

    /** {@code written} is the shape that the route's steps made of the table before the alteration, if that is known. */
    AlterationPlan(Alteration alteration, EntityOptions options, TableEditor editor, @Nullable Shape written) {
        this.alteration = alteration;
        this.options = options;
        this.editor = editor;
        this.written = written;
    }

    /** The renames, old name to new, that overwrite nothing, in an order in which they can be made. */
    Map<String, String> possibleRenames(Table table) {
        Map<String, String> possible = new LinkedHashMap<>();
        for (int round = alteration.renames().size(); round > 0; round--) {
            alteration.renames().forEach((from, to) -> {
                if (!possible.containsKey(from) && (possible.containsKey(to) || !editor.hasBoth(table, from, to))) {
                    possible.put(from, to);
                }
            });
        }
        return possible;
    }

    Edit rename(String from, String to) {
        return table -> editor.renameColumn(table, from, to);
    }

    /** Whether rows are identified by other columns than before. The option {@code keyColumns} overrides the source. */
    boolean changesKey() {
        return options.keyColumns().isEmpty() && alteration.changesKey();
    }

    /** Whether the target's way to store a row makes it lose sight of them all. */
    boolean losesRows() {
        List<String> key = key(alteration.after());
        return (changesKey() || !key.equals(key(alteration.before()))) && editor.losesRows(key, !changesKey());
    }

    /** Whether the rows in the target lack the values of the new key. */
    boolean keyIsNew() {
        return alteration.after().key().stream()
                .anyMatch(column -> alteration.predecessor(column).isEmpty()
                        || alteration.unlogged().contains(column));
    }

    private List<String> key(Shape shape) {
        return Binding.keyNames(shape, options);
    }

    Edit changeKey() {
        List<Column> added = alteration.after().columns().stream()
                .filter(column -> alteration.after().key().contains(column.name())
                        && !alteration.renames().containsValue(column.name()))
                .toList();
        return table -> {
            if (!changesKey() && !losesRows()) {
                return List.of();
            }
            List<String> from = key(alteration.before()).stream()
                    .map(column -> table.indexOf(column) >= 0 || losesRows()
                            ? column
                            : alteration.successor(column).orElse(column))
                    .toList();
            List<Command> change = editor.changeKey(table, from, key(alteration.after()));
            return change.isEmpty()
                    ? change
                    : Stream.concat(
                                    added.stream().flatMap(column -> editor.addColumn(table, column, true).stream()),
                                    change.stream())
                            .toList();
        };
    }

    Edit empty() {
        return editor::empty;
    }

    /** The columns whose type has changed to one that may spell or hold the values otherwise. */
    List<Column> converted() {
        return alteration.after().columns().stream()
                .filter(column -> alteration
                        .predecessor(column.name())
                        .filter(old -> !Widths.keepsValues(old.type(), column.type()))
                        .isPresent())
                .toList();
    }

    /** A column that a mask or a step gives a type of its own keeps that. */
    Edit changeType(Column column) {
        Column old = alteration.predecessor(column.name()).orElse(column);
        boolean passedAsItIs = written == null || written.columns().contains(old) || written.indexOf(old.name()) < 0;
        return on(
                column.name(),
                (table, own) -> passedAsItIs && !Widths.holds(own.type(), column.type())
                        ? editor.changeType(table, own, column.type())
                        : List.of());
    }

    Edit allowNull(String column) {
        return on(column, editor::allowNull);
    }

    Edit clear(String column) {
        return on(column, editor::clear);
    }

    /** The columns that the source has dropped, or renamed where the target could not, and fills no more. */
    List<String> abandoned() {
        return alteration.before().columns().stream()
                .map(Column::name)
                .filter(column -> alteration.after().indexOf(column) < 0)
                .toList();
    }

    /** The edits without which only some later row would be refused: dropped NOT NULLs and new partitions. */
    List<Edit> makingRoom() {
        List<Edit> edits = new ArrayList<>();
        alteration.relaxed().forEach(column -> edits.add(allowNull(column)));
        abandoned()
                .forEach(column -> edits.add(on(
                        column,
                        (table, own) -> alteration.after().columns().stream()
                                        .anyMatch(kept -> table.indexOf(kept.name()) == table.indexOf(column))
                                ? List.of()
                                : editor.allowNull(table, own))));
        alteration
                .partitions()
                .forEach(each -> edits.add(
                        table -> editor.addPartition(table, each.name(), each.parent(), each.origin(), each.bounds())));
        return edits;
    }

    /** All that a table which does not follow by itself may need some day: wider or other types, and {@link #makingRoom}. */
    List<Edit> advice() {
        List<Edit> edits = new ArrayList<>();
        alteration.after().columns().stream()
                .filter(column -> converted().contains(column)
                        || !options.schemaEvolution().addsColumns())
                .filter(column -> alteration
                        .predecessor(column.name())
                        .filter(old -> !old.type().equals(column.type()))
                        .isPresent())
                .forEach(column -> edits.add(changeType(column)));
        edits.addAll(makingRoom());
        return edits;
    }

    private static Edit on(String column, BiFunction<Table, TableColumn, List<Command>> edit) {
        return table -> {
            TableColumn own = table.indexOf(column) < 0 ? null : table.columns().get(table.indexOf(column));
            return own == null || own.access() == TableColumn.Access.GENERATED ? List.of() : edit.apply(table, own);
        };
    }

    /** The statements of some edits, as an operator would run them; empty if none has any. */
    static String script(Table table, List<Edit> edits) {
        return edits.stream()
                .flatMap(edit -> edit.apply(table).stream())
                .map(command -> command.text() + ";")
                .distinct()
                .collect(Collectors.joining(" "));
    }

    /** What the source did, in words. */
    List<String> story() {
        List<String> story = new ArrayList<>();
        if (alteration.renamesTable()) {
            story.add("renamed the table " + alteration.before().entity() + " to "
                    + alteration.after().entity());
        }
        alteration.renames().forEach((from, to) -> story.add("renamed the column " + from + " to " + to));
        converted().forEach(column -> story.add("changed the type of " + column.name()));
        alteration.relaxed().forEach(column -> story.add("dropped NOT NULL from " + column));
        alteration.dropped().forEach(column -> story.add("dropped the column " + column));
        if (alteration.changesKey()) {
            story.add("changed the key from " + alteration.before().key() + " to "
                    + alteration.after().key());
        }
        alteration.partitions().forEach(partition -> story.add("added the partition " + partition.name()));
        return story;
    }
}
