package io.bactrian.sim;

import io.bactrian.Change;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Operation;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.EntityOptions.DeleteMissing;
import io.bactrian.internal.options.EntityOptions.UpdateMissing;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.RefusalException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * The specification: the strategies as the manual words them, applied to one change at a time, with no batch, no plan
 * and no state. It shares no code with the applier.
 */
final class OneAtATime {
    /** What {@code onDelete.own} sets. */
    static final long DELETED = 9;

    private final TargetOptions options;
    private final Set<String> backlogged = new HashSet<>();
    private Set<String> kept = new HashSet<>();
    private List<String> records = new ArrayList<>();
    private boolean deleteCascaded;

    /** For each value of a foreign key, the change of this transaction that last took it away or referred to it. */
    private final Map<Map.Entry<ForeignKey, Object>, Change> suspects = new LinkedHashMap<>();

    private Change current;

    /** Whether a check at the end of a transaction has stopped an entity. */
    boolean metOrphan;

    final Map<String, EntityRecord.State> states = new TreeMap<>();
    final Map<String, Long> backlogs = new TreeMap<>();
    Db db;

    private static final class Stop extends RuntimeException {
        final transient Change change;
        final String record;

        Stop(Change change, String record) {
            this.change = change;
            this.record = record;
        }
    }

    /** If {@code db} is suspended, its foreign keys are checked at the end of each transaction. */
    OneAtATime(Db db, TargetOptions options) {
        this.db = db;
        db.listener = this::suspect;
        this.options = options;
        Db.COLUMNS.keySet().forEach(table -> {
            states.put(table, EntityRecord.State.RUNNING);
            backlogs.put(table, 0L);
        });
    }

    List<String> records() {
        return records.stream().sorted().toList();
    }

    static String describe(
            String entity,
            Object kind,
            Object resolution,
            Object transaction,
            Map<String, Object> key,
            Map<String, Object> existing) {
        return entity + " " + transaction + " " + kind + " " + resolution + " " + key + " "
                + (existing == null ? null : new TreeMap<>(existing));
    }

    void apply(List<List<Change>> log) {
        for (List<Change> transaction : log) {
            List<String> stops = new ArrayList<>();
            while (true) {
                hold(transaction);
                Db before = db.copy();
                List<String> recordsBefore = new ArrayList<>(records);
                Set<String> keptBefore = new HashSet<>(kept);
                try {
                    deleteCascaded = false;
                    suspects.clear();
                    transaction.stream().filter(this::runs).forEach(this::apply);
                    refuseOrphans();
                    break;
                } catch (Stop stop) {
                    db = before;
                    records = recordsBefore;
                    kept = keptBefore;
                    stops.add(stop.record);
                    states.put(stop.change.entity(), EntityRecord.State.STOPPED);
                }
            }
            records.addAll(stops);
            transaction.stream()
                    .filter(change -> !runs(change))
                    .forEach(change -> backlogs.merge(change.entity(), 1L, Long::sum));
        }
    }

    private boolean runs(Change change) {
        return states.get(change.entity()) == EntityRecord.State.RUNNING;
    }

    private void suspect(Db.Event event) {
        for (ForeignKey key : db.foreignKeys) {
            if (key.parent().equals(event.table())) {
                suspect(key, "id", event.old(), event.now());
            }
            if (key.child().equals(event.table())) {
                suspect(key, key.childColumns().get(0), event.now(), event.old());
            }
        }
    }

    private void suspect(ForeignKey key, String column, Map<String, Object> with, Map<String, Object> without) {
        Object value = with == null ? null : with.get(column);
        if (value != null && (without == null || !value.equals(without.get(column)))) {
            suspects.remove(Map.entry(key, value));
            suspects.put(Map.entry(key, value), current);
        }
    }

    private void refuseOrphans() {
        suspects.forEach((value, change) -> {
            if (db.isOrphaned(value.getKey(), value.getValue())) {
                metOrphan = true;
                throw stop(change, "ERROR", null);
            }
        });
    }

    private void hold(List<Change> transaction) {
        transaction.stream().filter(change -> !runs(change)).forEach(change -> backlogged.add(change.entity()));
        for (Change change : transaction) {
            if (runs(change) && db.foreignKeys.stream().anyMatch(key -> waitsFor(change, key))) {
                states.put(change.entity(), EntityRecord.State.HELD);
                hold(transaction);
            }
        }
    }

    private boolean waitsFor(Change change, ForeignKey key) {
        boolean needsParent = change.entity().equals(key.child())
                && change.after() != null
                && change.after().get(key.childColumns().get(0)) != null
                && backlogged.contains(key.parent());
        return needsParent
                || (change.entity().equals(key.parent()) && withdraws(change) && backlogged.contains(key.child()));
    }

    private static boolean withdraws(Change change) {
        return change.after() == null
                || (change.before() != null
                        && !change.before().get("id").equals(change.after().get("id")));
    }

    /** A key that only the collation calls equal is another row's, unless that row changes its own key's case. */
    private void refuseAlias(Change change) {
        Object old = change.operation() == Operation.INSERT ? null : oldKey(change);
        for (Object key : new Object[] {old, change.row().get("id")}) {
            Map<String, Object> row = db.find("word", "id", key);
            if (row != null && !row.get("id").equals(key) && !row.get("id").equals(old)) {
                throw stop(change, "ERROR", null);
            }
        }
    }

    private static Object oldKey(Change change) {
        return (change.before() != null ? change.before() : change.row()).get("id");
    }

    private void apply(Change change) {
        current = change;
        if (change.entity().equals("word")) {
            refuseAlias(change);
        }
        try {
            switch (change.operation()) {
                case INSERT -> insert(change);
                case UPDATE -> update(change);
                case DELETE -> delete(change);
                case TRUNCATE -> db.where(change.entity(), Map.of()).forEach(row -> remove(change, row));
            }
        } catch (RefusalException refusal) {
            if (!refusal.isDuplicate()) {
                throw stop(change, "ERROR", null);
            }
            Map<String, Object> holder =
                    db.find("parent", "code", change.after().get("code"));
            if (strategy(change) != InsertConflictStrategy.SKIP) {
                throw stop(change, duplicate(change), holder);
            }
            skip(change, holder);
        }
        deleteCascaded |= db.cascades && !db.suspended && change.entity().equals("parent") && withdraws(change);
    }

    private void insert(Change change) {
        Map<String, Object> occupant =
                db.find(change.entity(), "id", change.after().get("id"));
        if (occupant == null) {
            db.insert(change.entity(), change.after());
        } else {
            conflict(change, occupant, null);
        }
    }

    private Map<String, Object> current(Change change) {
        return Db.isKeyed(change.entity())
                ? db.find(change.entity(), "id", oldKey(change))
                : db.where(change.entity(), change.before()).stream()
                        .findFirst()
                        .orElse(null);
    }

    /** Records a change whose version is lower than the row's, unless it would change nothing. NULL is lowest. */
    private boolean loses(Change change, Map<String, Object> row) {
        EntityOptions own = options.of(change.entity());
        int order = Objects.compare(
                (Long) change.after().getOrDefault("v", row.get("v")),
                (Long) row.get("v"),
                Comparator.nullsFirst(Comparator.naturalOrder()));
        boolean loses = own.versionColumn() != null
                && (order < 0 || (order == 0 && own.onEqualVersion() == EntityOptions.OnEqualVersion.EXISTING));
        if (loses && !row.entrySet().containsAll(new TreeMap<>(change.after()).entrySet())) {
            record(change, duplicate(change), "SKIPPED", row);
        }
        return loses;
    }

    private void remove(Change change, Map<String, Object> row) {
        if (options.of(change.entity()).softDeletes()) {
            db.update(change.entity(), row, Map.of("own", DELETED));
        } else {
            db.delete(change.entity(), row);
        }
    }

    private void update(Change change) {
        Map<String, Object> row = current(change);
        Map<String, Object> occupant =
                db.find(change.entity(), "id", change.after().get("id"));
        UpdateMissing missing = options.of(change.entity()).updateMissingStrategy();
        if (isProtected(change, row)) {
            return;
        }
        if (row == null && occupant != null && cascaded(change)) {
            db.update(change.entity(), occupant, change.after());
        } else if (row == null && missing == UpdateMissing.SKIP) {
            record(change, "UPDATE_MISSING", "SKIPPED", null);
        } else if (row == null && missing == UpdateMissing.FAIL) {
            throw stop(change, "UPDATE_MISSING", null);
        } else if (row == null && !change.after().containsKey("v")) {
            throw stop(change, "ERROR", null);
        } else if (row == null) {
            insert(change);
        } else if (loses(change, row)) {
            return;
        } else if (occupant != null && !occupant.equals(row)) {
            conflict(change, occupant, row);
        } else {
            db.update(change.entity(), row, change.after());
        }
    }

    private void conflict(Change change, Map<String, Object> occupant, Map<String, Object> moving) {
        boolean revives =
                options.of(change.entity()).softDeletes() && occupant.get("own").equals(DELETED);
        if (strategy(change) == InsertConflictStrategy.UPSERT && loses(change, occupant)) {
            return;
        } else if (!revives && strategy(change) == InsertConflictStrategy.FAIL) {
            throw stop(change, duplicate(change), occupant);
        } else if (!revives && strategy(change) == InsertConflictStrategy.SKIP) {
            skip(change, occupant);
        } else if (revives || change.operation() == Operation.INSERT || !isProtected(change, occupant)) {
            Map<String, Object> values = new TreeMap<>(change.after());
            if (revives) {
                values.put("own", 0L);
            }
            Db undo = db.copy();
            try {
                if (moving != null
                        && db.cascades
                        && !db.suspended
                        && change.entity().equals("parent")) {
                    throw stop(change, "ERROR", null);
                } else if (moving != null) {
                    values.put("v", values.getOrDefault("v", moving.get("v")));
                    db.delete(change.entity(), moving);
                }
                db.update(change.entity(), occupant, values);
            } catch (RefusalException refusal) {
                db = undo;
                throw refusal;
            }
            if (!revives && options.of(change.entity()).recordOverwrites()) {
                record(change, duplicate(change), "OVERWRITTEN", occupant);
            }
        }
    }

    private void delete(Change change) {
        Map<String, Object> row = current(change);
        DeleteMissing missing = cascaded(change)
                ? DeleteMissing.IGNORE
                : options.of(change.entity()).deleteMissingStrategy();
        if (isProtected(change, row)) {
            return;
        }
        if (row != null) {
            remove(change, row);
        } else if (missing == DeleteMissing.SKIP) {
            record(change, "DELETE_MISSING", "SKIPPED", null);
        } else if (missing == DeleteMissing.FAIL) {
            throw stop(change, "DELETE_MISSING", null);
        }
    }

    private boolean cascaded(Change change) {
        return deleteCascaded && change.entity().equals("child");
    }

    private boolean isProtected(Change change, Map<String, Object> row) {
        boolean guarded = row != null
                && options.of(change.entity()).protectSkipped()
                && kept.contains(change.entity() + row.get("id"));
        if (guarded) {
            skip(change, row);
        }
        return guarded;
    }

    private void skip(Change change, Map<String, Object> existing) {
        record(change, duplicate(change), "SKIPPED", existing);
        kept.add(change.entity() + change.row().get("id"));
    }

    private InsertConflictStrategy strategy(Change change) {
        return options.of(change.entity()).insertConflictStrategy();
    }

    private static String duplicate(Change change) {
        return change.operation() == Operation.INSERT ? "INSERT_EXISTS" : "UPDATE_EXISTS";
    }

    private void record(Change change, String kind, String resolution, Map<String, Object> existing) {
        records.add(describe(change, kind, resolution, existing));
    }

    private static Stop stop(Change change, String kind, Map<String, Object> existing) {
        return new Stop(change, describe(change, kind, "STOPPED", existing));
    }

    private static String describe(Change change, String kind, String resolution, Map<String, Object> existing) {
        return describe(
                change.entity(),
                kind,
                resolution,
                change.transaction().id(),
                change.row().containsKey("id") ? Map.of("id", change.row().get("id")) : Map.of(),
                existing);
    }
}
