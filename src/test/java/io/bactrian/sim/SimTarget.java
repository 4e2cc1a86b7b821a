package io.bactrian.sim;

import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.Target;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * A target in memory that fails at random, as a crash would: before a call takes effect, or just after a commit has.
 * A transaction works on a copy and repeats its writes at the commit, where it must find what it found before; so lanes
 * that depend on each other show, as a failed commit or as a wrong result.
 */
final class SimTarget implements Target {
    final boolean savepoints;
    final Random dice;
    final Map<String, List<Consumer<Store>>> prepared = new TreeMap<>();
    final AtomicInteger statements = new AtomicInteger();
    final AtomicInteger laneCommits = new AtomicInteger();
    final AtomicInteger passingValues = new AtomicInteger();
    final AtomicInteger unplannedInserts = new AtomicInteger();
    final AtomicInteger faults = new AtomicInteger();
    final List<Throwable> races = new CopyOnWriteArrayList<>();

    /** Whether its sessions may switch foreign keys and triggers off. */
    boolean privileged;

    /** Whether something reads each version of a row. */
    boolean watched;

    private Store committed;
    private int faultsLeft;

    SimTarget(Db db, boolean savepoints, long seed) {
        this.committed = new Store(db);
        this.savepoints = savepoints;
        this.dice = new Random(seed);
    }

    @Override
    public String name() {
        return "sim";
    }

    @Override
    public Session open() {
        return new SimSession(this);
    }

    synchronized Store snapshot() {
        return committed.copy();
    }

    synchronized void allowFaults(int count) {
        faultsLeft = count;
    }

    synchronized boolean fails() {
        boolean fails = faultsLeft > 0 && dice.nextInt(25) == 0;
        if (fails) {
            faultsLeft--;
            faults.incrementAndGet();
        }
        return fails;
    }

    synchronized void commit(List<Consumer<Store>> writes) {
        Store next = committed.copy();
        try {
            writes.forEach(write -> write.accept(next));
        } catch (RefusalException | IllegalStateException e) {
            races.add(e);
            throw new OutageException("two transactions depended on each other", e);
        }
        committed = next;
    }
}
