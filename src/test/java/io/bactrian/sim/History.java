package io.bactrian.sim;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.spi.RefusalException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;

/** Random transactions that a source with the same constraints could have made, over few keys so that they meet. */
final class History {
    private final Random dice;
    private final int keys;
    private final boolean poisoned;
    private final Db source;
    private Transaction transaction;
    private List<Change> changes;

    /** {@code poisoned}: now and then a row holds a value that the target refuses. */
    History(Random dice, int keys, boolean cascades, boolean poisoned) {
        this.dice = dice;
        this.keys = keys;
        this.poisoned = poisoned;
        this.source = new Db(cascades);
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
            if (!table.equals("bag")) {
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
                attempt(this::change);
            }
            if (!changes.isEmpty()) {
                log.add(changes);
            }
        }
        return log;
    }

    private static boolean attempt(Runnable work) {
        try {
            work.run();
            return true;
        } catch (RefusalException notAtTheSource) {
            return false;
        }
    }

    private void change() {
        String table = table();
        List<Map<String, Object>> rows = source.where(table, Map.of());
        int roll = dice.nextInt(100);
        if (roll < 45 || rows.isEmpty()) {
            Map<String, Object> row = values(table);
            source.insert(table, row);
            changes.add(Change.insert(row(table, poison(row)), transaction));
        } else if (roll < 80) {
            update(table, rows.get(dice.nextInt(rows.size())));
        } else if (roll < 98 || table.equals("parent")) {
            Map<String, Object> row = rows.get(dice.nextInt(rows.size()));
            List<Map<String, Object>> children = children(table, row);
            source.delete(table, row);
            changes.add(Change.delete(old(table, row), transaction));
            children.forEach(child -> changes.add(Change.delete(old("child", child), transaction)));
        } else {
            rows.forEach(row -> source.delete(table, row));
            changes.add(Change.truncate(SimSource.SHAPES.get(table), transaction));
        }
    }

    private void update(String table, Map<String, Object> old) {
        Map<String, Object> row = values(table);
        boolean moves = dice.nextInt(5) == 0;
        row.keySet().stream()
                .filter(column -> column.equals("id") ? !moves : dice.nextBoolean())
                .toList()
                .forEach(column -> row.put(column, old.get(column)));
        List<Map<String, Object>> children =
                Objects.equals(old.get("id"), row.get("id")) ? List.of() : children(table, old);
        source.update(table, old, row);
        Map<String, Object> sent = poison(row);
        if (!table.equals("bag") && Objects.equals(old.get("v"), row.get("v")) && dice.nextInt(6) == 0) {
            sent.remove("v"); // as PostgreSQL leaves out a large value that is unchanged
        }
        changes.add(Change.update(
                moves || table.equals("bag") || dice.nextInt(4) == 0 ? old(table, old) : null,
                row(table, sent),
                transaction));
        children.forEach(child -> changes.add(
                Change.update(null, row("child", source.find("child", "id", child.get("id"))), transaction)));
    }

    private List<Map<String, Object>> children(String table, Map<String, Object> row) {
        return table.equals("parent") ? source.where("child", Map.of("parent", row.get("id"))) : List.of();
    }

    private Map<String, Object> poison(Map<String, Object> row) {
        Map<String, Object> sent = new TreeMap<>(row);
        if (poisoned && dice.nextInt(40) == 0) {
            sent.put("v", Db.REFUSED);
        }
        return sent;
    }

    private String table() {
        return List.of("parent", "parent", "child", "child", "plain", "plain", "bag")
                .get(dice.nextInt(7));
    }

    private Map<String, Object> values(String table) {
        Map<String, Object> row = new TreeMap<>();
        for (Column column : SimSource.SHAPES.get(table).columns()) {
            boolean none = !column.name().equals("id") && dice.nextInt(6) == 0;
            row.put(
                    column.name(),
                    none
                            ? null
                            : (Object)
                                    (long) dice.nextInt(column.name().equals("v") || table.equals("bag") ? 3 : keys));
        }
        return row;
    }

    /** The whole old row, or its key alone. */
    private Row old(String table, Map<String, Object> row) {
        return row(table, table.equals("bag") || dice.nextBoolean() ? row : Map.of("id", row.get("id")));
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
