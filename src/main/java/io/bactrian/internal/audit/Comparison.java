package io.bactrian.internal.audit;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.Image;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that differ, and spools each as the change that would mend it. It counts the target's rows by identity,
 * takes the source's off that count, and so knows which rows one side lacks. Those that both have, it looks up unless the
 * digests of their values agree.
 */
final class Comparison implements AutoCloseable {
    private static final int PIECE = 1000;
    private static final long LOOKUP_BYTES = 8 << 20;

    private final Session session;
    private final Bindings bindings;
    private final Scopes scopes;
    private final Set<String> notes;
    private final Runnable pause;

    /** For each identity, how many rows of the target have it, or for a single row its {@link Scope#content}. */
    private final DigestTable unmatched = new DigestTable();

    private final Map<Scope, Long> surplus = new LinkedHashMap<>();
    private final Set<String> arrived = new HashSet<>();
    private final Spool mends = new Spool(8 << 20);

    Comparison(Session session, Bindings bindings, Scopes scopes, Set<String> notes, Runnable pause) {
        this.pause = pause;
        this.session = session;
        this.bindings = bindings;
        this.scopes = scopes;
        this.notes = notes;
    }

    /** Inserts and updates, parents first, and then deletes, children first. Each piece is of one shape. */
    Iterable<Piece> mends() {
        return mends;
    }

    /** Takes rows of the source, all of one shape. */
    void add(List<Change> rows) {
        Shape shape = rows.get(0).shape();
        Binding binding = bindings.find(shape).orElse(null);
        if (arrived.add(shape.entity())) {
            noteGaps(shape, binding);
        }
        if (binding == null) {
            spool(rows);
            return;
        }
        Scope scope = counted(binding);
        List<Change> found = new ArrayList<>();
        List<Change> present = new ArrayList<>();
        List<Image> images = new ArrayList<>();
        boolean sameColumns = Arrays.equals(Images.copied(binding), scope.copied());
        for (Change row : rows) {
            Image image = requireNonNull(binding.after(row));
            long held = take(scope, image);
            if (held == 0) {
                found.add(row);
            } else if (!binding.key().isEmpty() && !(sameColumns && held == Scope.content(scope.values(image)))) {
                present.add(row);
                images.add(image);
            }
        }
        surplus.merge(scope, (long) found.size() - rows.size(), Long::sum);
        spool(found);
        if (!present.isEmpty()) {
            compare(binding, present, images);
        }
    }

    private void noteGaps(Shape shape, @Nullable Binding binding) {
        if (binding == null) {
            notes.add("The target has no table " + bindings.options(shape).tableFor(shape) + " for " + shape.entity()
                    + ".");
        } else {
            shape.columns().stream()
                    .filter(column -> binding.table().indexOf(column.name()) < 0)
                    .forEach(column -> notes.add("The column " + column.name() + " of " + shape.entity()
                            + " is not compared: the target lacks it."));
        }
    }

    private Scope counted(Binding binding) {
        Scope scope = scopes.of(binding);
        surplus.computeIfAbsent(scope, unused -> {
            long[] rows = {0};
            try (DigestCounter counter = new DigestCounter(unmatched)) {
                scope.scan(scope.copied(), row -> {
                    counter.add(scope.digest(row), binding.key().isEmpty() ? List.of() : scope.values(row));
                    if (++rows[0] % (10 * PIECE) == 0) {
                        pause.run();
                    }
                });
            }
            return rows[0];
        });
        return scope;
    }

    /** Takes one row off those with this identity. Returns what {@link #unmatched} held for it, which is 0 for none. */
    private long take(Scope scope, Image row) {
        return unmatched.merge(scope.digest(row), 1, (held, one) -> Math.max(1, held) - one);
    }

    /** The target's rows may be far larger than the source's, so their size is asked first. */
    private void compare(Binding binding, List<Change> rows, List<Image> images) {
        Table table = binding.table();
        int[] columns = Images.copied(binding);
        List<Object[]> keys = images.stream()
                .map(image -> image.values(binding.key().positions()))
                .toList();
        if (keys.size() > 1 && session.size(table, binding.key().list(), keys) > LOOKUP_BYTES) {
            int half = rows.size() / 2;
            compare(binding, rows.subList(0, half), images.subList(0, half));
            compare(binding, rows.subList(half, rows.size()), images.subList(half, rows.size()));
            return;
        }
        List<Change> found = new ArrayList<>();
        List<@Nullable Object @Nullable []> held = session.find(
                table,
                binding.key().list(),
                keys,
                Arrays.stream(columns).mapToObj(table.columns()::get).toList());
        session.rollback();
        for (int i = 0; i < rows.size(); i++) {
            Object[] values = held.get(i);
            if (values == null) {
                found.add(rows.get(i));
            } else if (!Images.differing(session, table, columns, images.get(i), Image.of(table, columns, values))
                    .isEmpty()) {
                found.add(update(binding, rows.get(i), Image.of(table, columns, values)));
            }
        }
        spool(found);
    }

    /** From the target's values to the source's. The old key is left out, so that it counts as unchanged. */
    private static Change update(Binding binding, Change row, Image held) {
        Object[] old = row.shape().columns().stream()
                .map(column -> binding.table().indexOf(column.name()))
                .map(position -> position < 0 || binding.key().bits().get(position) ? Row.ABSENT : held.get(position))
                .toArray();
        return Change.update(Row.of(row.shape(), old), requireNonNull(row.after()), row.transaction());
    }

    /** Adds the rows that only the target has. Call it once the source is read. */
    void finish(SourceReader source) {
        source.tables().stream()
                .filter(shape -> !arrived.contains(shape.entity()))
                .forEach(shape -> bindings.find(shape).ifPresent(this::counted));
        source.refused()
                .keySet()
                .forEach(shape -> bindings.find(shape).map(scopes::of).ifPresent(surplus::remove));
        List<Scope> ordered = new ArrayList<>(bindings.relations()
                .parentsFirst(
                        List.copyOf(surplus.keySet()),
                        scope -> scope.binding().table().id()));
        Collections.reverse(ordered);
        ordered.stream().filter(scope -> surplus.getOrDefault(scope, 0L) > 0).forEach(this::spoolExtras);
    }

    private void spoolExtras(Scope scope) {
        Shape shape = Images.shape(scope.binding(), scope.identity());
        List<Change> extras = new ArrayList<>();
        long[] weight = {0};
        scope.scan(row -> {
            if (take(scope, row) != 0) {
                extras.add(Change.delete(Row.of(shape, row.values(scope.identity())), Images.OPERATOR));
                weight[0] += Piece.weight(extras.get(extras.size() - 1));
            }
            if (extras.size() == PIECE || weight[0] > LOOKUP_BYTES) {
                weight[0] = 0;
                spool(extras);
                extras.clear();
            }
        });
        spool(extras);
    }

    private void spool(List<Change> changes) {
        if (!changes.isEmpty()) {
            mends.add(new Piece(0, Images.OPERATOR, List.copyOf(changes)));
        }
    }

    @Override
    public void close() {
        try (unmatched) {
            mends.close();
        }
    }
}
