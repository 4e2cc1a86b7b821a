package io.bactrian.sources.internal.postgres;

import io.bactrian.sources.internal.postgres.PostgresTable.Attribute;
import io.bactrian.sources.internal.postgres.TableVersion.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds out which columns the log means. It gives names alone, in the order of their numbers, and the catalog may be many
 * alterations ahead of it. Only the numbers tell a rename from a drop and an add.
 */
final class ColumnNumbers {
    private ColumnNumbers() {}

    /**
     * The number for each name, or {@link TableVersion#UNNUMBERED}.
     *
     * @param earlier the columns at an earlier place in the log
     * @param later the columns in the catalog; empty if the table is gone
     */
    static List<Integer> of(List<String> names, List<Field> earlier, List<Attribute> later) {
        List<Integer> known = earlier.stream().map(Field::number).toList();
        List<Integer> current = later.stream().map(Attribute::number).toList();
        if (names.equals(earlier.stream().map(Field::name).toList())) {
            return known;
        } else if (names.equals(later.stream().map(Attribute::name).toList())) {
            return current;
        } else if (onlyGrown(known, current) && names.size() >= known.size() && names.size() <= current.size()) {
            return current.subList(0, names.size());
        }
        List<Integer> numbers = new ArrayList<>();
        int last = 0;
        for (String name : names) {
            int after = last;
            int number = Stream.concat(
                            earlier.stream()
                                    .filter(field -> field.name().equals(name))
                                    .map(Field::number),
                            later.stream()
                                    .filter(column -> column.name().equals(name))
                                    .map(Attribute::number))
                    .filter(candidate -> candidate > after)
                    .findFirst()
                    .orElse(TableVersion.UNNUMBERED);
            numbers.add(number);
            last = Math.max(last, number);
        }
        return numbers;
    }

    /** Whether no column has left in between, so that the log's columns are the first of the catalog's. */
    private static boolean onlyGrown(List<Integer> known, List<Integer> current) {
        return !known.isEmpty()
                && current.size() >= known.size()
                && current.subList(0, known.size()).equals(known)
                && current.get(current.size() - 1) - known.get(known.size() - 1) == current.size() - known.size();
    }
}
