package io.bactrian.sources.internal.postgres;

import static java.util.Objects.requireNonNull;

import io.bactrian.Shape;
import io.bactrian.internal.source.Alteration;
import io.bactrian.sources.internal.postgres.PostgresTable.Attribute;
import io.bactrian.sources.internal.postgres.PostgresTable.Part;
import io.bactrian.sources.internal.postgres.TableVersion.Field;
import io.bactrian.sources.internal.postgres.TableVersion.Storage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What has happened to a table between two of its versions, as an {@link Alteration}. Whatever the catalog does not prove
 * harmless asks for a reload.
 *
 * @param catalogued the table in a catalog that is no older than {@code now}, if it still exists
 */
record TableDifference(
        Shape before,
        TableVersion old,
        Shape after,
        TableVersion now,
        @Nullable PostgresTable catalogued) {

    /**
     * Compares.
     *
     * @param truncated whether a transaction's last word on the table was a TRUNCATE that the log has
     * @param empty whether a partition has no pages
     */
    Alteration alteration(LongPredicate truncated, LongPredicate empty) {
        Map<String, String> origins = new LinkedHashMap<>();
        List<String> relaxed = new ArrayList<>();
        List<String> unlogged = new ArrayList<>();
        boolean rewritten = old.storages().entrySet().stream()
                .anyMatch(part -> now.storages()
                                .getOrDefault(part.getKey(), part.getValue())
                                .files()
                        != part.getValue().files());
        for (Field field : now.fields()) {
            Field origin = (old.oid() == now.oid() ? old.origin(field) : old.field(field.name())).orElse(null);
            if (after.indexOf(field.name()) < 0) {
                continue;
            }
            if (origin == null || before.indexOf(origin.name()) < 0) {
                if (rewritten || isFilled(field)) {
                    unlogged.add(field.name());
                }
                continue;
            }
            origins.put(field.name(), origin.name());
            if (origin.required() && !field.required()) {
                relaxed.add(field.name());
            }
            // A USING clause leaves no trace but new files and a new row in pg_attribute.
            if ((rewritten && !origin.version().equals(field.version()))
                    || !new HashSet<>(field.spellings()).containsAll(origin.spellings())) {
                unlogged.add(field.name());
            }
        }
        return Alteration.of(before, after)
                .withOrigins(origins)
                .withRelaxed(relaxed)
                .withUnlogged(unlogged)
                .withPartitions(added().map(part ->
                                new Alteration.Partition(part.name(), part.parent(), "postgresql", part.bounds()))
                        .toList())
                .withRefill(gap(truncated, empty));
    }

    /** A column with a number that was taken already was there all along, but generated, unpublished or not selected. */
    private boolean isFilled(Field field) {
        return catalogued == null
                || field.number() <= old.highest()
                || catalogued.attribute(field.number()).map(Attribute::filled).orElse(true)
                || (field.version().isEmpty() && mayBeAnother(field, catalogued));
    }

    /** The log names a column without its number. Where one has been dropped since, the log may have meant that one. */
    private boolean mayBeAnother(Field field, PostgresTable table) {
        return IntStream.concat(
                        old.fields().stream().mapToInt(Field::number),
                        IntStream.range(old.highest() + 1, field.number()))
                .anyMatch(number -> table.attribute(number).isEmpty());
    }

    private Stream<Part> parts() {
        return catalogued == null ? Stream.empty() : catalogued.parts().stream();
    }

    private Stream<Part> added() {
        return parts().skip(1)
                .filter(part -> now.storages().containsKey(part.oid())
                        && !old.storages().containsKey(part.oid()));
    }

    /** Why the log may lack changes of its rows; empty if it has them all. */
    private String gap(LongPredicate truncated, LongPredicate empty) {
        if (old.oid() != now.oid()) {
            return "Another table has taken its name at the source.";
        } else if (!old.present()) {
            return "Its table had another name for a while, or was not selected.";
        } else if (!old.published().equals(now.published())) {
            return "The publication has changed, so the log may lack some of its changes.";
        } else if (!now.storages().keySet().containsAll(old.storages().keySet())) {
            return "One of its partitions was detached or dropped, and the log does not list those rows.";
        }
        return parts().flatMap(part -> gap(part, truncated, empty).stream())
                .findFirst()
                .orElse("");
    }

    private Optional<String> gap(Part part, LongPredicate truncated, LongPredicate empty) {
        Storage was = old.storages().get(part.oid());
        Storage is = now.storages().get(part.oid());
        if (is == null || is.equals(was) || part.kind() != 'r') {
            return Optional.empty();
        }
        boolean partition = part.oid() != now.oid();
        if (was == null ? !part.born() && !empty.test(part.oid()) : !was.link().equals(is.link())) {
            return Optional.of("Its partition " + part.name() + " was attached, and the log does not list those rows.");
        } else if (is.files() == (was == null ? part.oid() : was.files())
                || truncated.test(part.changedBy())
                || (!partition && requireNonNull(catalogued).membership().byName())) {
            return Optional.empty();
        }
        return Optional.of(
                partition
                        ? "Its partition " + part.name()
                                + " was truncated or rewritten, and the log does not tell which."
                        : "Its table was rewritten, and may have been UNLOGGED meanwhile.");
    }
}
