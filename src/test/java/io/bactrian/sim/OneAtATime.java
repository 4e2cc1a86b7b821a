package io.bactrian.sim;

import io.bactrian.Change;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Operation;
import io.bactrian.internal.options.EntityOptions.DeleteMissing;
import io.bactrian.internal.options.EntityOptions.UpdateMissing;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.RefusalException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The specification: the strategies as the manual words them, applied to one change at a time, with no batch, no plan
 * and no state. It shares no code with the applier.
 */
final class OneAtATime {
    private final TargetOptions options;
    private final Set<String> backlogged = new HashSet<>();
    private Set<String> kept = new HashSet<>();
    private List<String> records = new ArrayList<>();
    private boolean deleteCascaded;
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

    OneAtATime(Db db, TargetOptions options) {
        this.db = db;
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
                    transaction.stream().filter(this::runs).forEach(this::apply);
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

    private void hold(List<Change> transaction) {
        transaction.stream().filter(change -> !runs(change)).forEach(change -> backlogged.add(change.entity()));
        for (Change change : transaction) {
            boolean needsParent = change.entity().equals("child")
                    && change.after() != null
                    && change.after().get("parent") != null
                    && backlogged.contains("parent");
            boolean breaksChild = change.entity().equals("parent") && withdraws(change) && backlogged.contains("child");
            if (runs(change) && (needsParent || breaksChild)) {
                states.put(change.entity(), EntityRecord.State.HELD);
                backlogged.add(change.entity());
            }
        }
    }

    private static boolean withdraws(Change change) {
        return change.after() == null
                || (change.before() != null
                        && !change.before().get("id").equals(change.after().get("id")));
    }

    private void apply(Change change) {
        try {
            switch (change.operation()) {
                case INSERT -> insert(change);
                case UPDATE -> update(change);
                case DELETE -> delete(change);
                case TRUNCATE -> db.where(change.entity(), Map.of()).forEach(row -> db.delete(change.entity(), row));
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
        deleteCascaded |= db.cascades && change.entity().equals("parent") && withdraws(change);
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
        return change.entity().equals("bag")
                ? db.where("bag", change.before()).stream().findFirst().orElse(null)
                : db.find(
                        change.entity(), "id", (change.before() != null ? change.before() : change.after()).get("id"));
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
        } else if (occupant != null && !occupant.equals(row)) {
            conflict(change, occupant, row);
        } else {
            db.update(change.entity(), row, change.after());
        }
    }

    private void conflict(Change change, Map<String, Object> occupant, Map<String, Object> moving) {
        if (strategy(change) == InsertConflictStrategy.FAIL) {
            throw stop(change, duplicate(change), occupant);
        } else if (strategy(change) == InsertConflictStrategy.SKIP) {
            skip(change, occupant);
        } else if (change.operation() == Operation.INSERT || !isProtected(change, occupant)) {
            Map<String, Object> values = new TreeMap<>(change.after());
            Db undo = db.copy();
            try {
                if (moving != null && db.cascades && change.entity().equals("parent")) {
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
            if (options.of(change.entity()).recordOverwrites()) {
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
            db.delete(change.entity(), row);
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
