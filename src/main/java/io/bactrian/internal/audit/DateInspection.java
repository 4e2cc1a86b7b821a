package io.bactrian.internal.audit;

import io.bactrian.Shape;
import io.bactrian.internal.Values;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.options.MappingOptions;
import io.bactrian.spi.Foresight;
import io.bactrian.spi.Notification.Level;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Names the dates in a source's table that the target's column would refuse, such as MySQL's zero date.
 *
 * @param steps whether the route may change rows
 */
record DateInspection(Binding binding, Foresight foresight, boolean steps, BiConsumer<Level, String> findings) {
    void run(Shape table, SourceColumns source) {
        source.oddDates(table)
                .ifPresentOrElse(
                        found -> found.forEach((column, values) -> judge(table, column, values)),
                        () -> findings.accept(
                                Level.INFO,
                                "It was not searched for zero dates and the like, since that takes too long. With invalidDates=NULL, none can stop it."));
    }

    private void judge(Shape source, String column, List<String> values) {
        Table table = binding.table();
        int position = table.indexOf(binding.options().mapping().column(column));
        if (position >= 0) {
            TableColumn own = table.columns().get(position);
            values.stream()
                    .filter(value -> foresight.misfit(table, own, value).isPresent())
                    .findFirst()
                    .ifPresent(value -> report(source, column, Values.oneLine(value)));
        }
    }

    private void report(Shape source, String column, String value) {
        MappingOptions mapping = binding.options().mapping();
        String found = "The column " + column + " holds " + value + ", which the target has no date for. ";
        if (source.key().contains(column)) {
            findings.accept(
                    Level.WARNING,
                    found + "It would stop the entity, and a key cannot be NULL. Correct it at the source.");
        } else if (mapping.invalidDates() == MappingOptions.InvalidDates.NULL) {
            findings.accept(Level.INFO, found + "Such values become NULL.");
        } else {
            findings.accept(
                    Level.WARNING,
                    found + "It would stop the entity"
                            + (steps || mapping.where() != null ? ", unless the route changes or drops that row" : "")
                            + ". Correct it at the source, or set invalidDates=NULL.");
        }
    }
}
