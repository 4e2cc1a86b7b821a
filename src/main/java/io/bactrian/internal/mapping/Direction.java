package io.bactrian.internal.mapping;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.EntityOptions.OnEqualVersion;
import io.bactrian.internal.options.EntityOptions.UpdateMissing;
import io.bactrian.internal.source.Feeder;
import io.bactrian.internal.source.Feeder.Ties;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The databases that an entity is replicated from and to, by their ids, which are empty where unknown.
 *
 * @param unmarked why the target cannot mark its writes; null if it can
 * @param namesakes whether both tables have the same name
 * @param feeders the pipelines that write to the source
 */
public record Direction(
        String source, String target, @Nullable String unmarked, boolean namesakes, List<Feeder> feeders) {
    static final Direction UNKNOWN = new Direction("", "", null, false, List.of());

    /** Between two tables of one schema nothing is marked, so that a chain within that schema passes everything on. */
    private boolean crosses() {
        return !source.isEmpty() && !source.equals(target);
    }

    /** Whether a change with these origins has been in the target before. */
    public boolean returns(List<String> origins) {
        return !origins.isEmpty() && crosses() && origins.contains(target);
    }

    /** The mark for a change with these origins; empty for none. */
    public List<String> mark(List<String> origins) {
        if (unmarked != null || source.isEmpty()) {
            return List.of();
        }
        return crosses()
                ? Stream.concat(origins.stream(), Stream.of(source)).distinct().toList()
                : origins;
    }

    /** Whether a pipeline is known to run the other way. */
    public boolean hasOpposite() {
        return crosses()
                && feeders.stream().anyMatch(feeder -> feeder.database().equals(target));
    }

    /** What a pipeline with these options says of itself. */
    public static Feeder feeder(String source, EntityOptions options) {
        return new Feeder(
                source,
                !faults(options).isEmpty()
                        ? Ties.UNDECIDED
                        : options.onEqualVersion() == OnEqualVersion.INCOMING ? Ties.INCOMING : Ties.EXISTING);
    }

    private static List<String> faults(EntityOptions options) {
        List<String> faults = new ArrayList<>();
        if (options.versionColumn() == null) {
            faults.add("set versionColumn, or both sides' updates of one row swap places");
        }
        if (options.insertConflictStrategy() != InsertConflictStrategy.UPSERT) {
            faults.add("set insertConflictStrategy=UPSERT, so that the version decides between two inserts");
        }
        if (options.updateMissingStrategy() != UpdateMissing.SKIP) {
            faults.add("set updateMissingStrategy=SKIP, so that a delete wins over an update on both sides");
        }
        if (options.deleteMissingStrategy() == EntityOptions.DeleteMissing.FAIL) {
            faults.add("leave deleteMissingStrategy at IGNORE, since both sides may delete one row");
        }
        return faults;
    }

    /**
     * Why the two sides may not converge, with the remedy, if a pipeline runs the other way.
     *
     * @param others further pipelines that write to the source
     */
    public Optional<String> divergence(EntityOptions options, List<Feeder> others) {
        List<Ties> back = Stream.concat(feeders.stream(), others.stream())
                .filter(feeder -> (crosses() || namesakes) && feeder.database().equals(target))
                .map(Feeder::ties)
                .toList();
        List<String> faults = faults(options);
        if (!crosses()) {
            faults.add(
                    0,
                    "changes come back for ever, since one server is a copy of the other. Give it another cluster_name");
        } else if (unmarked != null) {
            faults.add(0, "changes come back for ever, since the target cannot mark its writes: " + unmarked);
        } else if (faults.isEmpty() && !back.isEmpty()) {
            Ties own = feeder(source, options).ties();
            if (back.stream().allMatch(own::equals)) {
                faults.add(
                        "both directions have onEqualVersion=" + own + ". Give one INCOMING, and the other EXISTING");
            } else if (back.stream().allMatch(Ties.UNDECIDED::equals)) {
                faults.add(
                        "give the other direction versionColumn, insertConflictStrategy=UPSERT and updateMissingStrategy=SKIP too");
            }
        }
        return back.isEmpty() || faults.isEmpty()
                ? Optional.empty()
                : Optional.of("Another pipeline replicates the other way, and the two sides may not converge: "
                        + String.join("; ", faults) + ".");
    }
}
