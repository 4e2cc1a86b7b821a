package io.bactrian.sources.internal.capture;

import io.bactrian.Column;
import io.bactrian.Shape;
import io.bactrian.internal.mapping.Widths;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Revisions.Fate;
import io.bactrian.spi.Notification.Level;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What a change of a table's definition means for the rows that the target already has. A default or a conversion
 * changes every row at the source and none in its log, so those rows are copied again.
 */
public final class Alterations {
    private Alterations() {}

    /** The reason for a new copy after a column was added. */
    public static String filled(String column) {
        return "The new column " + column
                + " has values in the rows that were there, and the source's log does not list them.";
    }

    /** {@code fills} tells whether a new column has a value in rows that are older than it. */
    static void follow(Feed feed, Shape old, Shape now, Predicate<String> fills) {
        List<Column> gone = old.columns().stream()
                .filter(column -> now.indexOf(column.name()) < 0)
                .toList();
        for (Column column : gone) {
            if (now.columns().stream()
                    .noneMatch(other -> renames(old, now, other).equals(Optional.of(column)))) {
                feed.say(
                        Level.WARNING,
                        now.entity(),
                        "Column dropped for " + now.entity(),
                        "The source no longer sends the column " + column.name()
                                + ". The target's column keeps its values, and new"
                                + " rows get its default. Drop it when nothing reads it; until then it must admit NULL or have a default.");
            }
        }
        now.columns().stream()
                .flatMap(column -> renames(old, now, column)
                        .map(before -> renamed(feed, now.entity(), before.name(), column.name()))
                        .orElseGet(() -> staleness(old, column, !gone.isEmpty(), fills))
                        .filter(reason -> feed.revisions().fate(now.entity(), column.name()) != Fate.LEFT_OUT)
                        .stream())
                .findFirst()
                .or(() -> gone.isEmpty() && !old.key().equals(now.key())
                        ? Optional.of("Its key has changed from " + old.key() + " to " + now.key()
                                + ". Give the target's table that key too.")
                        : Optional.empty())
                .or(() -> gone.isEmpty() || shared(old, now).equals(shared(now, old))
                        ? Optional.empty()
                        : Optional.of("One of its columns has taken the name of one that was dropped."))
                .ifPresent(reason -> feed.revisions().refill(now.entity(), reason));
    }

    /** The names that both have, in the order of the first. */
    private static List<String> shared(Shape shape, Shape other) {
        return shape.columns().stream()
                .map(Column::name)
                .filter(name -> other.indexOf(name) >= 0)
                .toList();
    }

    /** A target that has both names has nothing to ask, and other values under the new one. */
    private static Optional<String> renamed(Feed feed, String entity, String from, String to) {
        return !from.equalsIgnoreCase(to)
                        && feed.revisions().fate(entity, from) == Fate.STORED
                        && feed.revisions().fate(entity, to) == Fate.STORED
                ? Optional.of(
                        "Its column " + from + " is now " + to + ", under which name the target has other values.")
                : Optional.empty();
    }

    private static Optional<String> staleness(Shape old, Column column, boolean anyGone, Predicate<String> fills) {
        int position = old.indexOf(column.name());
        if (position >= 0) {
            return Widths.keepsValues(old.columns().get(position).type(), column.type())
                    ? Optional.empty()
                    : Optional.of("The type of its column " + column.name()
                            + " has changed, and the source's log does not list the converted values.");
        }
        // Beside a column that has gone, a new one may be that one under another name and type.
        return anyGone || fills.test(column.name()) ? Optional.of(filled(column.name())) : Optional.empty();
    }

    /** The column whose place and type a new one has taken. The writer stops the entity at that, and asks. */
    private static Optional<Column> renames(Shape old, Shape now, Column column) {
        int position = now.indexOf(column.name());
        return old.indexOf(column.name()) >= 0 || position >= old.columns().size()
                ? Optional.empty()
                : Optional.of(old.columns().get(position))
                        .filter(before ->
                                now.indexOf(before.name()) < 0 && before.type().equals(column.type()));
    }
}
