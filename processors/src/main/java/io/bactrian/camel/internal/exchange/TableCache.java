package io.bactrian.camel.internal.exchange;

import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.Target;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Remembers for a short while what tables are like, since describing one costs more than writing a row. */
public final class TableCache {
    private static final Duration AGE = Duration.ofSeconds(10);

    private record Entry(Table table, long at) {}

    private final Map<String, Entry> entries = new ConcurrentHashMap<>();

    public Optional<Table> get(String name, Function<String, Optional<Table>> describer) {
        Entry entry = entries.get(name);
        if (entry != null && System.nanoTime() - entry.at < AGE.toNanos()) {
            return Optional.of(entry.table);
        }
        Optional<Table> table = describer.apply(name);
        table.ifPresentOrElse(
                found -> entries.put(name, new Entry(found, System.nanoTime())), () -> entries.remove(name));
        return table;
    }

    /** Asks over a session of its own. */
    public Optional<Table> get(String name, Target target) {
        return get(name, sought -> {
            try (Session session = target.open()) {
                return session.describe(sought);
            }
        });
    }

    void forget(String name) {
        entries.remove(name);
    }
}
