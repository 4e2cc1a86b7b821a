package io.bactrian.sim;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.internal.source.Source;
import io.bactrian.internal.source.TableBehaviour;
import io.bactrian.internal.source.TableBehaviour.CascadeLog;
import io.bactrian.internal.source.TableBehaviour.Reference;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** A source whose log is a list of transactions. Each time it runs, it cuts its batches elsewhere. */
final class SimSource implements Source {
    static final Map<String, Shape> SHAPES = new TreeMap<>(Db.COLUMNS.keySet().stream()
            .collect(Collectors.toMap(
                    table -> table,
                    table -> new Shape(
                            "",
                            table,
                            Db.COLUMNS.get(table).stream()
                                    .filter(name -> !name.equals("own"))
                                    .map(name -> new Column(name, Db.type(table, name)))
                                    .toList(),
                            Db.isKeyed(table) ? List.of("id") : List.of()))));

    private final List<List<Change>> log;
    private final int batch;
    private final Random dice;
    private Map<String, String> behaviours = Map.of();
    private Db snapshot;

    SimSource(List<List<Change>> log, int batch, long seed) {
        this.log = log;
        this.batch = batch;
        this.dice = new Random(seed);
    }

    /** Tells the pipeline of this database's foreign keys and of its trigger "stamp". */
    SimSource like(Db db, CascadeLog cascadeLog) {
        behaviours = SHAPES.keySet().stream()
                .collect(Collectors.toMap(
                        table -> table,
                        table -> new TableBehaviour(
                                        table.equals("stamped") ? List.of("stamp") : List.of(),
                                        db.foreignKeys.stream()
                                                .filter(key -> key.child().equals(table))
                                                .map(key -> new Reference(key.parent(), key.onDelete(), key.onUpdate()))
                                                .toList(),
                                        cascadeLog,
                                        false)
                                .encode()));
        return this;
    }

    /** Copies these rows before the log, in batches that are as large as those of the log. */
    SimSource after(Db rows) {
        snapshot = rows;
        return this;
    }

    private void copy(Feed feed, String table) {
        List<Map<String, Object>> rows = snapshot.where(table, Map.of());
        for (SnapshotProgress copy = feed.copy(table); !copy.done(); copy = feed.copy(table)) {
            int from = (int) copy.rows();
            int to = Math.min(rows.size(), from + 1 + dice.nextInt(batch));
            Transaction transaction = new Transaction("snapshot", "", 0, true);
            feed.add(rows.subList(from, to).stream()
                    .map(row -> Change.insert(History.row(table, row), transaction))
                    .toList());
            feed.commit(
                    "0",
                    Map.of(table, to == rows.size() ? copy.finished(to - from) : copy.advanced("" + to, to - from)));
        }
    }

    @Override
    public List<Shape> inspect() {
        return List.copyOf(SHAPES.values());
    }

    @Override
    public List<String> traces() {
        return List.of("log");
    }

    @Override
    public void removeTraces() {
        throw new AssertionError("no pipeline is removed here");
    }

    @Override
    public void run(Feed feed) {
        feed.declare(SHAPES.values(), snapshot != null);
        feed.storeFacts(TableBehaviour.FACT, behaviours);
        feed.toCopy().forEach(table -> copy(feed, table));
        feed.enter(Phase.STREAMING);
        while (feed.isOpen()) {
            int from = Integer.parseInt("0" + feed.position());
            int to = Math.min(log.size(), from + 1 + dice.nextInt(batch));
            if (from == to) {
                feed.idle();
                LockSupport.parkNanos(100_000);
                continue;
            }
            List<Change> changes = List.copyOf(log).subList(from, to).stream()
                    .flatMap(List::stream)
                    .toList();
            int cut = dice.nextInt(changes.size() + 1);
            feed.add(changes.subList(0, cut));
            feed.add(changes.subList(cut, changes.size()));
            feed.commit(Integer.toString(to), Map.of());
        }
    }
}
