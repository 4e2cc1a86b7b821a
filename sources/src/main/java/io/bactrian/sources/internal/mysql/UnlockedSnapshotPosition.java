package io.bactrian.sources.internal.mysql;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.Row;
import io.bactrian.internal.Values;
import io.bactrian.internal.log.Output;
import io.bactrian.sources.internal.capture.Log;
import io.bactrian.spi.OutageException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Finds the place of a snapshot that was taken with no lock. It shows the binlog's transactions up to one between two
 * known positions. The rows that those transactions touch tell which, so that none is lost and none comes twice.
 */
final class UnlockedSnapshotPosition implements Log.Listener {
    private static final int LOOKUPS = 500;

    /** A row of a table with a key. */
    private record Key(String entity, String literal) {}

    /** The digest of what a row became; empty if it was deleted. */
    private record Step(Key key, String digest) {}

    private final MySqlSnapshot snapshot;
    private final BinlogPosition latest;
    private final Map<Key, String> rows = new HashMap<>();
    private final Map<BinlogPosition, List<Step>> transactions = new LinkedHashMap<>();
    private final List<Change> open = new ArrayList<>();
    private boolean complete;

    private UnlockedSnapshotPosition(MySqlSnapshot snapshot, BinlogPosition latest) {
        this.snapshot = snapshot;
        this.latest = latest;
    }

    /** {@code log} starts at the earliest position that the snapshot may have. */
    static BinlogPosition locate(MySqlSnapshot snapshot, Log log, BinlogPosition latest) {
        UnlockedSnapshotPosition overlap = new UnlockedSnapshotPosition(snapshot, latest);
        while (!overlap.complete) {
            log.poll(overlap);
        }
        return overlap.locate();
    }

    @Override
    public void change(Change change) {
        if (!complete && !change.shape().key().isEmpty()) {
            open.add(change);
        }
    }

    @Override
    public void end(String position) {
        if (complete) {
            return;
        }
        List<Step> steps = new ArrayList<>();
        for (Change change : open) {
            if (change.before() != null) {
                rows.putIfAbsent(keyOf(change.before()), digest(change.before()));
                steps.add(new Step(keyOf(change.before()), ""));
            }
            if (change.after() != null) {
                rows.putIfAbsent(keyOf(change.after()), "");
                steps.add(new Step(keyOf(change.after()), digest(change.after())));
            }
        }
        open.clear();
        BinlogPosition end = BinlogPosition.parse(position);
        transactions.putIfAbsent(end, steps);
        complete = !latest.isAfter(end);
    }

    private BinlogPosition locate() {
        Map<Key, String> seen = new HashMap<>();
        rows.keySet().stream()
                .collect(Collectors.groupingBy(Key::entity, Collectors.mapping(Key::literal, Collectors.toList())))
                .forEach((entity, keys) -> {
                    for (int from = 0; from < keys.size(); from += LOOKUPS) {
                        snapshot.reader()
                                .find(entity, keys.subList(from, Math.min(keys.size(), from + LOOKUPS)))
                                .forEach(row -> seen.put(keyOf(row), digest(row)));
                    }
                });
        Set<Key> differing = new HashSet<>();
        Consumer<Step> apply = step -> {
            if (step.digest.equals(seen.getOrDefault(step.key, ""))) {
                differing.remove(step.key);
            } else {
                differing.add(step.key);
            }
        };
        rows.forEach((key, digest) -> apply.accept(new Step(key, digest)));
        for (Map.Entry<BinlogPosition, List<Step>> transaction : transactions.entrySet()) {
            transaction.getValue().forEach(apply);
            if (differing.isEmpty()) {
                return transaction.getKey();
            }
        }
        throw new OutageException(
                "The snapshot matches no place in the binlog, so another is taken. If that goes on, set"
                        + " snapshotLockingMode to minimal.",
                null);
    }

    private Key keyOf(Row row) {
        return new Key(row.shape().entity(), snapshot.reader().keyLiteral(row));
    }

    /** JSON is left out, since a query and the binlog spell some numbers differently. To repeat such an update is harmless. */
    private static String digest(Row row) {
        Output out = new Output();
        for (Column column : row.shape().columns()) {
            Object value = row.get(column.name());
            out.text(value == null || column.type().kind() == ColumnType.Kind.JSON ? "" : "=" + Values.text(value));
        }
        return UUID.nameUUIDFromBytes(out.toBytes()).toString();
    }
}
