package io.bactrian.camel.internal.stock;

import io.bactrian.Change;
import io.bactrian.internal.Values;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.Target;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells the rows that an interrupted snapshot has already written, when Debezium takes it again from the start. */
final class RepeatedSnapshotRows implements AutoCloseable {
    private final Session session;
    private final Bindings bindings;

    RepeatedSnapshotRows(Target target, TargetOptions options) {
        session = target.open();
        bindings = new Bindings(session, options);
    }

    /** Whether the target holds this very row. */
    boolean has(Change insert) {
        try {
            Binding binding = bindings.find(insert.shape()).orElse(null);
            return binding != null && has(binding, binding.image(insert.after()));
        } catch (RefusalException leftToTheWrite) {
            return false;
        } finally {
            session.rollback();
        }
    }

    private boolean has(Binding binding, Image row) {
        if (binding.key().key(row) == null) {
            return false;
        }
        int[] known = row.known().stream().toArray();
        List<TableColumn> columns =
                Arrays.stream(known).mapToObj(binding.table().columns()::get).toList();
        @Nullable
        Object[] found = session.find(
                        binding.table(),
                        binding.key().list(),
                        List.<Object[]>of(row.values(binding.key().positions())),
                        columns)
                .get(0);
        for (int i = 0; found != null && i < known.length; i++) {
            if (!Objects.equals(form(columns.get(i), row.get(known[i])), form(columns.get(i), found[i]))) {
                return false;
            }
        }
        return found != null;
    }

    private @Nullable Object form(TableColumn column, @Nullable Object value) {
        return value == null ? null : Values.identity(session.comparable(column, value));
    }

    @Override
    public void close() {
        session.close();
    }
}
