package io.bactrian.internal.pipeline.write;

import io.bactrian.ColumnType;
import io.bactrian.ConfigurationException;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableEditor;
import java.util.List;

/** Stands in for the editor of a target that has none. It can only say in words that a column has to be renamed. */
final class ManualEditor implements TableEditor {
    private static List<Command> byHand(String words) {
        return List.of(new Command(words, () -> {
            throw new ConfigurationException("Bactrian has no such statement for this kind of target");
        }));
    }

    @Override
    public List<Command> renameTable(Table table, String name) {
        return byHand("rename the table " + table.id() + " to " + name);
    }

    @Override
    public List<Command> renameColumn(Table table, String from, String to) {
        return table.indexOf(from) >= 0 && table.indexOf(to) < 0
                ? byHand("rename the column " + from + " of " + table.id() + " to " + to)
                : List.of();
    }

    @Override
    public List<Command> changeType(Table table, TableColumn column, ColumnType type) {
        return List.of();
    }

    @Override
    public List<Command> allowNull(Table table, TableColumn column) {
        return List.of();
    }

    @Override
    public List<Command> clear(Table table, TableColumn column) {
        return List.of();
    }

    @Override
    public List<Command> empty(Table table) {
        return List.of();
    }

    @Override
    public List<Command> changeKey(Table table, List<String> from, List<String> to) {
        return List.of();
    }
}
