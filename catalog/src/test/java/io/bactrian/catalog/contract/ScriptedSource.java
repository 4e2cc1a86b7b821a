package io.bactrian.catalog.contract;

import static org.awaitility.Awaitility.await;

import io.bactrian.Change;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.Source;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** A source whose log a test writes. Its position is the number of transactions that are done. */
final class ScriptedSource implements Source {
    private final List<Shape> shapes;
    private final List<List<Change>> log = new CopyOnWriteArrayList<>();
    private volatile int done;

    ScriptedSource(Shape... shapes) {
        this.shapes = List.of(shapes);
    }

    /** Commits a transaction, and waits until the pipeline has taken it. */
    void commit(Function<Transaction, List<Change>> changes) {
        String id = Integer.toString(log.size() + 1);
        log.add(changes.apply(new Transaction(id, id, 0, false)));
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(1))
                .until(() -> done == log.size());
    }

    @Override
    public List<Shape> inspect() {
        return shapes;
    }

    @Override
    public List<String> traces() {
        return List.of("log");
    }

    @Override
    public void removeTraces() {
        log.clear();
    }

    @Override
    public void run(Feed feed) {
        feed.declare(shapes, false);
        feed.enter(Phase.STREAMING);
        while (feed.isOpen()) {
            done = Integer.parseInt("0" + feed.position());
            if (done == log.size()) {
                feed.idle();
                LockSupport.parkNanos(1_000_000);
            } else {
                feed.add(log.get(done));
                feed.commit(Integer.toString(done + 1), Map.of());
            }
        }
    }
}
