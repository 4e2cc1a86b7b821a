package io.bactrian.sim;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.Shape;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.Source;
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
                                    .map(name -> new Column(name, ColumnType.of(ColumnType.Kind.BIGINT)))
                                    .toList(),
                            table.equals("bag") ? List.of() : List.of("id")))));

    private final List<List<Change>> log;
    private final int batch;
    private final Random dice;

    SimSource(List<List<Change>> log, int batch, long seed) {
        this.log = log;
        this.batch = batch;
        this.dice = new Random(seed);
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
        feed.declare(SHAPES.values(), false);
        feed.enter(Phase.STREAMING);
        while (feed.isOpen()) {
            int from = Integer.parseInt("0" + feed.position());
            int to = Math.min(log.size(), from + 1 + dice.nextInt(batch));
            if (from == to) {
                feed.idle();
                LockSupport.parkNanos(100_000);
                continue;
            }
            List<Change> changes =
                    log.subList(from, to).stream().flatMap(List::stream).toList();
            int cut = dice.nextInt(changes.size() + 1);
            feed.add(changes.subList(0, cut));
            feed.add(changes.subList(cut, changes.size()));
            feed.commit(Integer.toString(to), Map.of());
        }
    }
}
