package io.bactrian.sources.internal.mysql;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.source.Feed;
import io.bactrian.sources.internal.mysql.MySqlForeignKeys.Link;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.ForeignKey.Action;
import io.bactrian.spi.Table;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables that a foreign key's cascade may have changed, on a server that does not log those rows. The target's
 * own cascade stands in where it has the same foreign keys all the way from a captured parent.
 */
final class UnloggedCascades {
    private static final Set<String> ABOUT_KEYS = Set.of("references", "drop", "rename", "change", "replace");

    /** A foreign key's action that has run, for a delete of parents or for an update. */
    private record Firing(Link link, boolean delete) {
        Action action() {
            return delete ? link.onDelete() : link.onUpdate();
        }
    }

    private final MySqlSql sql;
    private final Feed feed;
    private final boolean logged;
    private final Set<Firing> fired = new HashSet<>();
    private Map<String, List<Link>> byParent = Map.of();

    private boolean keysAreRead;

    /** Where the binlog ended when the foreign keys were last read, or at most that far, by an earlier reader. */
    private BinlogPosition readAt;

    UnloggedCascades(MySqlSql sql, Feed feed) {
        this.sql = sql;
        this.feed = feed;
        this.logged = MySqlSettings.logsCascades(sql);
        this.readAt = BinlogPosition.present(sql);
    }

    /**
     * Hears a statement about tables that starts at a position. The foreign keys are today's. If they were read after it
     * ran, the changes before it were judged without one that it has dropped, or under their table's later name.
     */
    void follow(LoggedStatement statement, BinlogPosition position, BiConsumer<String, String> reloads) {
        Set<String> words = statement.words();
        if (logged || !readAt.isAfter(position)) {
            keysAreRead &= Collections.disjoint(words, ABOUT_KEYS);
            return;
        }
        String reason =
                "A foreign key may have cascaded to it before it was changed, and this server's binlog omits such rows.";
        Predicate<Shape> named =
                table -> new TableName(table.schema(), table.table()).isNamed(statement.database(), words::contains);
        if (statement.tokens().holds("drop foreign key", "drop constraint")) {
            feed.entities().stream().filter(named).forEach(table -> reloads.accept(table.entity(), reason));
        } else if (words.contains("rename") && !words.contains("column")) {
            byParent.values().stream()
                    .flatMap(List::stream)
                    .filter(link -> words.contains(link.parent()
                            .substring(link.parent().indexOf('.') + 1)
                            .toLowerCase(Locale.ROOT)))
                    .forEach(link -> reloads.accept(link.child(), reason));
        }
    }

    private List<Link> from(String parent) {
        if (!keysAreRead && !logged) {
            byParent = MySqlForeignKeys.cascading(
                            sql, feed.entities().stream().map(Shape::schema).toList())
                    .stream()
                    .collect(Collectors.groupingBy(Link::parent));
            readAt = BinlogPosition.present(sql);
            keysAreRead = true;
        }
        return byParent.getOrDefault(parent, List.of());
    }

    /** A row of any table was deleted or updated, with foreign keys on. {@code change} is null if it is not captured. */
    void changed(String table, boolean delete, @Nullable Change change) {
        for (Link link : from(table)) {
            if (delete || change == null || link.parentColumns().stream().anyMatch(name -> differs(change, name))) {
                fired.add(new Firing(link, delete));
            }
        }
    }

    private static boolean differs(Change update, String column) {
        Row before = Objects.requireNonNull(update.before());
        Row after = Objects.requireNonNull(update.after());
        return update.shape().indexOf(column) < 0
                || (after.containsKey(column) && !Objects.deepEquals(before.get(column), after.get(column)));
    }

    /** Tells the entities that may differ after the changes since the last call, each with the reason. */
    void report(BiConsumer<String, String> doubts) {
        Set<Map.Entry<Firing, Boolean>> seen = new HashSet<>();
        fired.forEach(firing -> follow(firing, true, seen, doubts));
        fired.clear();
    }

    private void follow(
            Firing firing, boolean repeated, Set<Map.Entry<Firing, Boolean>> seen, BiConsumer<String, String> doubts) {
        if (firing.action() == Action.REFUSE || !seen.add(Map.entry(firing, repeated))) {
            return;
        }
        Link link = firing.link;
        boolean stoodIn = repeated && targetHas(firing);
        if (!stoodIn) {
            doubts.accept(
                    link.child(),
                    "A change to " + link.parent()
                            + " may have cascaded to it, and this server's binlog omits such rows."
                            + " Capture the parents, give the target's tables the same foreign keys with the same ON"
                            + " DELETE and ON UPDATE, and run verify --repair --delete.");
        }
        boolean deletes = firing.delete && firing.action() == Action.CASCADE;
        for (Link next : from(link.child())) {
            if (deletes || next.parentColumns().stream().anyMatch(link.childColumns()::contains)) {
                follow(new Firing(next, deletes), stoodIn, seen, doubts);
            }
        }
    }

    /** The target may spell columns differently, so its foreign keys between the two tables are counted. */
    private boolean targetHas(Firing firing) {
        Optional<Table> parent = table(firing.link.parent());
        Optional<Table> child = table(firing.link.child());
        if (parent.isEmpty()
                || child.isEmpty()
                || (firing.delete
                        && feed.reloads().options().of(firing.link.parent()).softDeletes())) {
            return false;
        }
        Function<ForeignKey, Action> action = firing.delete ? ForeignKey::onDelete : ForeignKey::onUpdate;
        long atSource = from(firing.link.parent()).stream()
                .filter(link -> link.child().equals(firing.link.child())
                        && new Firing(link, firing.delete).action() == firing.action())
                .count();
        return atSource
                <= child.get().foreignKeys().stream()
                        .filter(key -> key.child().equals(child.get().id())
                                && key.parent().equals(parent.get().id()))
                        .map(action)
                        .filter(own -> own == firing.action() || own == Action.UNKNOWN)
                        .count();
    }

    private Optional<Table> table(String entity) {
        return Optional.ofNullable(feed.revisions().shape(entity)).flatMap(feed::table);
    }
}
