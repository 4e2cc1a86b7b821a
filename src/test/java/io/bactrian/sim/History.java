package io.bactrian.sim;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.spi.RefusalException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;

/** Random transactions that a source with the same constraints could have made, over few keys so that they meet. */
final class History {
    private static final List<String> BASIC = List.of("parent", "parent", "child", "child", "plain", "plain", "bag");

    final Db source;
    private final Random dice;
    private final int keys;
    private final boolean poisoned;
    private final List<String> tables = new ArrayList<>(BASIC);
    private final List<Db.Event> events = new ArrayList<>();
    private boolean wholeStatements;
    private boolean logsCascades = true;
    private Transaction transaction;
    private List<Change> changes;

    /** {@code poisoned}: now and then a row holds a value that the target refuses. */
    History(Random dice, int keys, boolean cascades, boolean poisoned) {
        this.dice = dice;
        this.keys = keys;
        this.poisoned = poisoned;
        this.source = new Db(cascades);
        source.listener = events::add;
    }

    /** Also writes these tables. */
    History with(String... more) {
        tables.addAll(List.of(more));
        return this;
    }

    /** Also runs statements that are valid only as a whole, and others with the foreign keys off. */
    History withWholeStatements() {
        wholeStatements = true;
        return this;
    }

    /** Leaves the rows that a cascade changes out of the log. */
    History withoutLoggedCascades() {
        logsCascades = false;
        return this;
    }

    /** A target that holds some of the source's first rows, and some rows of its own. */
    Db divergentTarget(int rows) {
        Db target = new Db(source.cascades);
        for (int i = 0; i < rows; i++) {
            String table = table();
            Map<String, Object> row = values(table);
            int where = dice.nextInt(3);
            if (where != 0) {
                attempt(() -> source.insert(table, row));
            }
            Map<String, Object> own = new TreeMap<>(row);
            if (Db.isKeyed(table)) {
                own.put("own", 7L);
            }
            if (where != 1) {
                attempt(() -> target.insert(table, own));
            }
        }
        return target;
    }

    List<List<Change>> transactions(int count) {
        List<List<Change>> log = new ArrayList<>();
        while (log.size() < count) {
            transaction = new Transaction("t" + log.size(), "p" + log.size(), log.size(), false);
            changes = new ArrayList<>();
            for (int i = dice.nextInt(8) == 0 ? 12 : 1 + dice.nextInt(3); i > 0; i--) {
                events.clear();
                attempt(this::statement);
                // As on PostgreSQL, a statement's cascades come after all of its own rows.
                events.sort(Comparator.comparing(Db.Event::cascaded));
                events.stream()
                        .filter(event -> logsCascades || !event.cascaded())
                        .forEach(event -> changes.add(change(event)));
            }
            if (!changes.isEmpty()) {
                log.add(changes);
            }
        }
        return log;
    }

    private static void attempt(Runnable work) {
        try {
            work.run();
        } catch (RefusalException notAtTheSource) {
            return;
        }
    }

    private void statement() {
        String table = table();
        List<Map<String, Object>> rows = source.where(table, Map.of());
        int roll = dice.nextInt(100);
        if (roll < 45 || rows.isEmpty()) {
            source.insert(table, values(table));
        } else if (wholeStatements && roll < 60 && (table.equals("parent") || table.equals("node"))) {
            wholeStatement(table, rows);
        } else if (roll < 80) {
            Map<String, Object> old = rows.get(dice.nextInt(rows.size()));
            Map<String, Object> row = values(table);
            boolean moves = dice.nextInt(5) == 0;
            row.keySet().removeIf(column -> column.equals("id") ? !moves : dice.nextBoolean());
            source.update(table, old, row);
        } else if (roll < 98 || table.equals("parent") || table.equals("node")) {
            source.delete(table, rows.get(dice.nextInt(rows.size())));
        } else {
            rows.forEach(row -> source.delete(table, row));
            events.clear();
            changes.add(Change.truncate(SimSource.SHAPES.get(table), transaction));
        }
    }

    private void wholeStatement(String table, List<Map<String, Object>> rows) {
        Map<String, Object> row = rows.get(dice.nextInt(rows.size()));
        if (table.equals("parent") && dice.nextBoolean()) {
            rows.stream()
                    .sorted(Comparator.comparing(each -> (Long) each.get("id")))
                    .filter(each -> (Long) each.get("id") >= (Long) row.get("id"))
                    .forEach(each -> source.update(table, each, Map.of("id", (Long) each.get("id") - 1)));
            return;
        }
        source.suspended = true;
        long first = dice.nextInt(keys);
        long second = first + 1;
        if (table.equals("parent")) {
            source.delete(table, row);
            source.insert(table, row);
            events.forEach(event -> changes.add(change(event).withForeignKeysOff()));
            events.clear();
        } else if (source.find(table, "id", first) == null && source.find(table, "id", second) == null) {
            source.insert(table, Map.of("id", first, "parent", second));
            source.insert(table, Map.of("id", second, "parent", first));
        }
        source.suspended = false;
    }

    private Change change(Db.Event event) {
        String table = event.table();
        if (event.now() == null) {
            return Change.delete(old(table, event.old()), transaction);
        }
        Map<String, Object> sent = new TreeMap<>(event.now());
        if (poisoned && !event.cascaded() && dice.nextInt(40) == 0) {
            sent.put("v", Db.REFUSED);
        }
        if (event.old() == null) {
            return Change.insert(row(table, sent), transaction);
        }
        // An update that is left with its key alone is no statement, which the trigger "count" would show.
        if (Db.isKeyed(table)
                && !table.equals("stamped")
                && Objects.equals(event.old().get("v"), event.now().get("v"))
                && dice.nextInt(6) == 0) {
            sent.remove("v"); // as PostgreSQL leaves out a large value that is unchanged
        }
        boolean moves = !Objects.equals(event.old().get("id"), event.now().get("id"));
        return Change.update(
                moves || !Db.isKeyed(table) || dice.nextInt(4) == 0 ? old(table, event.old()) : null,
                row(table, sent),
                transaction);
    }

    private String table() {
        return tables.get(dice.nextInt(tables.size()));
    }

    private Map<String, Object> values(String table) {
        Map<String, Object> row = new TreeMap<>();
        for (Column column : SimSource.SHAPES.get(table).columns()) {
            boolean none = !column.name().equals("id") && dice.nextInt(table.equals("node") ? 3 : 6) == 0;
            long number = dice.nextInt(column.name().equals("v") || table.equals("bag") ? 3 : keys);
            row.put(column.name(), none ? null : (Object) number);
        }
        if (table.equals("word")) {
            row.put("id", (dice.nextInt(12) == 0 ? "W" : "w") + row.get("id"));
        }
        return row;
    }

    /** The whole old row, or its key alone. */
    private Row old(String table, Map<String, Object> row) {
        return row(table, !Db.isKeyed(table) || dice.nextBoolean() ? row : Map.of("id", row.get("id")));
    }

    static Row row(String table, Map<String, Object> values) {
        Shape shape = SimSource.SHAPES.get(table);
        return Row.of(
                shape,
                shape.columns().stream()
                        .map(column -> values.getOrDefault(column.name(), Row.ABSENT))
                        .toArray());
    }
}
