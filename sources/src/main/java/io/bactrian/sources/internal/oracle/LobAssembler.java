package io.bactrian.sources.internal.oracle;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.internal.Values;
import io.bactrian.internal.source.UndecodableException;
import io.bactrian.sources.internal.relational.ChangeAssembler;
import io.bactrian.sources.internal.relational.EntityAlerts;
import io.bactrian.sources.internal.relational.KeyChangeAssembler;
import io.bactrian.sources.internal.relational.Message;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Completes the changes of tables with LOBs from the table itself, as it was at their commit. The log has only the pieces
 * of a LOB that were written.
 *
 * <p>The same read finds inserts that were rolled back to a savepoint or by a failed statement. LogMiner gives an insert
 * with a LOB no row id, so Debezium cannot match it with its undo, and sends it.
 */
final class LobAssembler implements ChangeAssembler {
    private final Function<String, @Nullable Set<String>> lobColumns;
    private final CommittedRows rows;
    private final Consumer<Change> next;
    private final EntityAlerts alerts;
    private final KeyChangeAssembler keys = new KeyChangeAssembler(this::complete);

    /** The rows whose last change so far does not leave them as the source has them. A later change usually does. */
    private final Map<List<?>, Difference> differences = new LinkedHashMap<>();

    private List<?> lastRead = List.of();

    private record Difference(Change logged, CommittedRows.Found found) {}

    /** {@code lobColumns} gives an entity's LOB columns, carried or not; null if it has none. */
    LobAssembler(
            Function<String, @Nullable Set<String>> lobColumns,
            CommittedRows rows,
            Consumer<Change> next,
            EntityAlerts alerts) {
        this.lobColumns = lobColumns;
        this.rows = rows;
        this.next = next;
        this.alerts = alerts;
    }

    @Override
    public void add(Change change, Message message) {
        keys.add(change, message);
    }

    private void complete(Change change) {
        Set<String> lobs = lobColumns.apply(change.entity());
        Row before = change.before();
        Row after = change.after();
        if (lobs == null || change.shape().key().isEmpty() || change.operation() == Operation.TRUNCATE) {
            next.accept(change);
            return;
        } else if (before != null && after != null && lastRead.equals(id(after)) && alike(before, after, lobs)) {
            return; // one write of a LOB is several events, and the first has brought its value
        }
        if (before != null) {
            differences.remove(id(before));
            before = without(before, lobs);
        }
        if (after == null) {
            lastRead = List.of();
            next.accept(Change.delete(requireNonNull(before), change.transaction()));
            return;
        }
        CommittedRows.Found found;
        try {
            found = rows.read(after, change.transaction().position());
        } catch (UndecodableException e) {
            alerts.stop().accept(change.entity(), String.valueOf(e.getMessage()));
            return;
        }
        lastRead = id(after);
        Row stored = found.row();
        differences.remove(lastRead);
        if (stored == null || !alike(after, stored, lobs)) {
            differences.put(lastRead, new Difference(change, found));
        }
        if (stored != null) {
            for (String lob : lobs) {
                after = stored.containsKey(lob) ? after.with(lob, stored.get(lob)) : after;
            }
        } else if (change.operation() == Operation.UPDATE) {
            after = without(after, lobs);
        }
        next.accept(
                change.operation() == Operation.INSERT
                        ? Change.insert(after, change.transaction())
                        : Change.update(before, after, change.transaction()));
    }

    @Override
    public void endTransaction() {
        keys.endTransaction();
        differences.values().forEach(this::settle);
        differences.clear();
        lastRead = List.of();
    }

    private void settle(Difference difference) {
        Change logged = difference.logged;
        Row stored = difference.found.row();
        if (!difference.found.atCommit()) {
            alerts.doubt()
                    .accept(
                            logged.entity(),
                            "The pipeline was too far behind for a flashback query, so Bactrian could not tell whether"
                                    + " a change of this table with LOBs was rolled back. Run bactrian verify.");
            return;
        }
        Row after = requireNonNull(logged.after());
        next.accept(
                stored == null
                        ? Change.delete(after, logged.transaction())
                        : Change.update(null, stored, logged.transaction()));
        alerts.doubt()
                .accept(
                        logged.entity(),
                        "Debezium sent a change of this table with LOBs that the source had rolled back, and Bactrian"
                                + " undid it. Run bactrian verify.");
    }

    private static List<?> id(Row row) {
        return List.of(
                row.shape().entity(),
                row.shape().key().stream()
                        .map(column -> Values.identity(row.get(column)))
                        .toList());
    }

    private static boolean alike(Row one, Row other, Set<String> lobs) {
        return one.keySet().stream()
                .filter(column -> other.containsKey(column) && !lobs.contains(column))
                .allMatch(
                        column -> Objects.equals(Values.identity(one.get(column)), Values.identity(other.get(column))));
    }

    private static Row without(Row row, Set<String> lobs) {
        Row rest = row;
        for (String lob : lobs) {
            rest = rest.containsKey(lob) ? rest.with(lob, Row.ABSENT) : rest;
        }
        return rest;
    }
}
