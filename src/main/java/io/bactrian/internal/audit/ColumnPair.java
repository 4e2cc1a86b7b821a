package io.bactrian.internal.audit;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.spi.Foresight;
import io.bactrian.spi.Notification.Level;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** A source's column, and the target's that it fills. */
record ColumnPair(ColumnType from, Table table, TableColumn column) {
    private static final Set<Kind> TEXTS = EnumSet.of(Kind.CHAR, Kind.TEXT);
    private static final Set<Kind> MOMENTS = EnumSet.of(Kind.TIMESTAMP, Kind.INSTANT);

    void judge(Foresight foresight, BiConsumer<Level, String> findings) {
        if (column.access() == TableColumn.Access.GENERATED) {
            findings.accept(
                    Level.INFO,
                    "The target computes the column " + column.name() + ", so the source's values are not written.");
            return;
        }
        ColumnType to = column.type();
        String pair = "The column " + column.name() + " is " + spell(from) + " at the source and " + spell(to) + " in "
                + table.id() + ". ";
        Optional<String> misfit = misfit(foresight);
        if (misfit.isPresent()) {
            findings.accept(
                    Level.WARNING,
                    pair + "A value stops the entity if " + misfit.get()
                            + ". Give the target's column a type that holds every value.");
        } else if (from.kind() != to.kind() && MOMENTS.contains(from.kind()) && MOMENTS.contains(to.kind())) {
            findings.accept(Level.INFO, pair + "The one without a zone is taken as UTC.");
        } else if (onlyTheServerKnows()) {
            findings.accept(Level.INFO, pair + "Whether a value fits shows only when it is written.");
        }
        if (mergesKeys()) {
            // MySQL's own collations mostly do the same, and the source's is not known here.
            findings.accept(
                    Extremes.isMySql(from) ? Level.INFO : Level.WARNING,
                    "The unique column " + column.name() + " of " + table.id()
                            + " may call two texts equal that differ in case, accents or trailing spaces. If the source holds two such"
                            + " values, the second collides with the first. Give the column a binary collation without padding.");
        }
    }

    private Optional<String> misfit(Foresight foresight) {
        ColumnType to = column.type();
        Optional<Extremes.Range> range = Extremes.range(to);
        Optional<Extremes.Range> needed = Extremes.range(from);
        if (from.equals(to)) {
            return Optional.empty();
        } else if (range.isPresent() && needed.isPresent()) {
            return range.filter(held -> !held.holds(needed.get()))
                    .map(held -> "it is not between " + held.least() + " and " + held.most());
        }
        return Extremes.of(from, to.size()).stream()
                .flatMap(value -> foresight.misfit(table, column, value).stream())
                .findFirst();
    }

    private boolean onlyTheServerKnows() {
        ColumnType to = column.type();
        if (from.kind() == to.kind()) {
            return to.kind() == Kind.OTHER
                    && !from.declaration().isEmpty()
                    && !from.declaration().equals(to.declaration());
        }
        return to.kind() == Kind.OTHER
                || (to.kind() == Kind.JSON && TEXTS.contains(from.kind()))
                || (from.kind() == Kind.OTHER && !(to.kind() == Kind.TEXT && to.size() < 0));
    }

    private boolean mergesKeys() {
        ColumnType to = column.type();
        // Padding and citext merge the same values on both sides.
        boolean alike = !Extremes.isMySql(to)
                && ((from.kind() == Kind.CHAR && to.kind() == Kind.CHAR)
                        || from.declaration().endsWith("citext"));
        return !column.exact()
                && !alike
                && TEXTS.contains(from.kind())
                && TEXTS.contains(to.kind())
                && table.uniqueIndexes().stream()
                        .anyMatch(index -> index.columns().contains(column.name()));
    }

    private static String spell(ColumnType type) {
        if (!type.declaration().isEmpty()) {
            return type.declaration();
        }
        return type.kind().name().toLowerCase(Locale.ROOT)
                + (type.size() < 0 ? "" : "(" + type.size() + (type.scale() < 0 ? "" : "," + type.scale()) + ")");
    }
}
