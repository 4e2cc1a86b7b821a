package io.bactrian.internal.audit;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.Image;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads back what a repair wrote, since a trigger or a rule of the target may have made something else of it. */
final class RepairedRows implements AutoCloseable {
    private final Session session;
    private final Bindings bindings;
    private final Scopes scopes;
    private final Spool written = new Spool(8 << 20);

    /** Rows without a key cannot be looked up, so they are counted: how many of each there should be, less those found. */
    private final DigestTable lacking = new DigestTable();

    private final Set<Scope> counted = new LinkedHashSet<>();

    RepairedRows(Session session, Bindings bindings, Scopes scopes) {
        this.session = session;
        this.bindings = bindings;
        this.scopes = scopes;
    }

    /** Call it before a table is written to, with no transaction open. */
    void prepare(Binding binding) {
        if (binding.key().isEmpty() && counted.add(scopes.of(binding))) {
            count(scopes.of(binding), 1);
        }
    }

    /** Takes changes of one shape that were committed. */
    void add(List<Change> mends) {
        Binding binding = bindings.get(mends.get(0).shape());
        if (binding.key().isEmpty()) {
            mends.forEach(mend -> lacking.merge(scopes.of(binding).digest(row(binding, mend)), sign(mend), Long::sum));
        }
        written.add(new Piece(0, Images.OPERATOR, mends));
    }

    long size() {
        return written.changes();
    }

    /** Hands over the changes whose rows are not as they say. Call it once, after the last write. */
    void differing(Consumer<Change> found) {
        counted.forEach(scope -> count(scope, -1));
        for (Piece piece : written) {
            Binding binding = bindings.get(piece.changes().get(0).shape());
            if (binding.key().isEmpty()) {
                piece.changes().stream()
                        .filter(mend -> isLacking(binding, mend))
                        .forEach(found);
            } else {
                lookUp(binding, piece.changes(), found);
            }
        }
    }

    private void count(Scope scope, long each) {
        scope.scan(row -> lacking.merge(scope.digest(row), each, Long::sum));
    }

    private boolean isLacking(Binding binding, Change mend) {
        long sign = sign(mend);
        Digest digest = scopes.of(binding).digest(row(binding, mend));
        return sign * lacking.merge(digest, sign, (rows, one) -> rows * one > 0 ? rows - one : rows) > 0;
    }

    private void lookUp(Binding binding, List<Change> mends, Consumer<Change> found) {
        Table table = binding.table();
        int[] copied = Images.copied(binding);
        BitSet wanted = binding.softDeletes().columns();
        Arrays.stream(copied).forEach(wanted::set);
        int[] select = wanted.stream().toArray();
        Iterator<@Nullable Object @Nullable []> held = session.find(
                        table,
                        binding.key().list(),
                        mends.stream()
                                .map(mend ->
                                        row(binding, mend).values(binding.key().positions()))
                                .toList(),
                        wanted.stream().mapToObj(table.columns()::get).toList())
                .iterator();
        session.rollback();
        for (Change mend : mends) {
            Object[] values = held.next();
            Image row = values == null ? null : Image.of(table, select, values);
            boolean deletes = mend.operation() == Operation.DELETE;
            if ((row == null || binding.softDeletes().marks(row))
                    ? !deletes
                    : deletes
                            || !Images.differing(session, table, copied, row(binding, mend), row)
                                    .isEmpty()) {
                found.accept(mend);
            }
        }
    }

    private static Image row(Binding binding, Change mend) {
        return mend.operation() == Operation.DELETE
                ? binding.image(mend.before())
                : requireNonNull(binding.after(mend));
    }

    private static long sign(Change mend) {
        return mend.operation() == Operation.DELETE ? -1 : 1;
    }

    @Override
    public void close() {
        try (lacking) {
            written.close();
        }
    }
}
