package io.bactrian.internal.audit;

import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.Values;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.pipeline.entity.StoredBehaviours;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Reloads;
import io.bactrian.internal.source.UndecodableException;
import io.bactrian.internal.transform.ChangeMapper;
import io.bactrian.internal.transform.TargetDates;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that a reloaded table has and the snapshot lacks. The pipeline stands at the snapshot's position
 * meanwhile, so no change is in flight. The snapshot's keys go to a temporary file; after a crash they are read again.
 *
 * <p>A stale row is removed as a delete in a snapshot's transaction, which the planner records as REMOVED.
 */
public final class StaleRowSearch implements AutoCloseable {
    private static final int PIECE = 1000;
    private static final int EXAMPLES = 5;
    private static final String REMEDY = " Then verify it, which clears this warning.";

    private final Feed feed;
    private final Reloads reloads;
    private final Session session;
    private final Bindings bindings;
    private final Scopes scopes;
    private final ChangeMapper mapper;
    private final DigestTable present = new DigestTable();
    private final Set<String> withoutTable = new HashSet<>();

    /** For each entity, how many keys its snapshot has. */
    private final Map<String, Long> keys = new HashMap<>();

    private final Transaction removal;

    /** It reads the target in a session of its own, so that operators' commands need not wait. */
    public StaleRowSearch(Feed feed, String position) {
        this.feed = feed;
        this.reloads = feed.reloads();
        this.session = reloads.openTarget();
        this.bindings = new Bindings(session, reloads.options());
        this.scopes = new Scopes(session);
        this.removal = new Transaction("stale rows", position, System.currentTimeMillis(), true);
        this.mapper = new ChangeMapper(reloads.options(), TargetDates.of(session.foresight()));
        try {
            feed.entities().forEach(bindings::introduce);
            StoredBehaviours.teach(bindings, reloads.state(session));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /**
     * Whether stale rows have to go before the copy, since one may hold a unique value that a copied row needs. Those of a
     * parent go afterwards, when the copy has pointed their children elsewhere.
     */
    public boolean removesFirst(String entity) {
        return reloads.removesStaleRows(entity)
                && binding(reloads.written(entity))
                        .filter(binding -> !binding.constraints().uniques().isEmpty())
                        .map(Binding::table)
                        .filter(table -> table.foreignKeys().stream()
                                .noneMatch(link -> link.parent().equals(table.id())))
                        .isPresent();
    }

    private Optional<Binding> binding(Shape shape) {
        if (bindings.table(shape).isEmpty()) {
            bindings.refresh(shape);
        }
        Optional<Binding> binding = bindings.find(shape);
        session.rollback();
        return binding;
    }

    /** Takes rows of the snapshot, as the route's steps leave them. */
    public void add(List<Change> rows) {
        Shape shape = null;
        Binding binding = null;
        for (Change row : mapped(rows)) {
            if (!row.shape().equals(shape)) {
                shape = row.shape();
                binding = binding(shape).orElse(null);
            }
            if (binding == null) {
                withoutTable.add(row.entity());
            } else if (row.after() != null
                    && present.merge(scopes.of(binding).digest(binding.image(row.after())), 1, Math::max) == 0) {
                keys.merge(row.entity(), 1L, Long::sum);
            }
        }
    }

    private List<Change> mapped(List<Change> rows) {
        try {
            return mapper.map(rows);
        } catch (ConfigurationException e) {
            throw new UndecodableException(String.valueOf(e.getMessage()), e);
        }
    }

    /** Adds the removal of an entity's stale rows to the feed, ahead of its copy. Every row must have been added. */
    public void removeEarly(String entity) {
        if (!withoutTable.contains(entity) && reloads.catchUp(entity)) {
            settle(entity, 0);
        }
    }

    /**
     * Removes or reports an entity's stale rows, and ends its reload, with the feed's next commit. Every row must have been
     * added. If its table was made only meanwhile, this is left to a later snapshot.
     */
    public void finish(String entity) {
        if (!withoutTable.contains(entity)) {
            settle(entity, keys.getOrDefault(entity, 0L))
                    .ifPresentOrElse(reason -> reloads.finishInDoubt(entity, reason), () -> reloads.finish(entity));
        } else if (binding(reloads.written(entity)).isEmpty()) {
            giveUp(entity, "the target no longer has that table");
        }
    }

    /** Ends a reload whose snapshot cannot be read to its end. */
    public void giveUp(String entity, String cause) {
        reloads.finishInDoubt(entity, unsought(cause));
    }

    private static String unsought(String cause) {
        return "Its table may hold rows that the source has deleted, and the reload could not look for them: "
                + cause.replaceFirst("\\.$", "") + ". Run verify --repair --delete." + REMEDY;
    }

    /** Returns why stale rows may be left, if so. {@code copied}: how many of the source's keys the table must hold. */
    private Optional<String> settle(String entity, long copied) {
        Binding binding = binding(reloads.written(entity)).orElse(null);
        if (binding == null) {
            return Optional.empty();
        }
        Optional<String> obstacle = obstacle(binding);
        if (obstacle.isPresent()) {
            return obstacle.map(StaleRowSearch::unsought);
        }
        boolean removes = reloads.removesStaleRows(entity);
        List<String> examples = new ArrayList<>();
        long[] found = {0};
        try (Spool candidates = new Spool(8 << 20)) {
            try {
                long lacking = copied - scan(binding, candidates);
                if (lacking > 0 && candidates.changes() > 0) {
                    // A trigger may have changed their keys, and then the candidates are the source's rows.
                    return Optional.of(unsought(lacking + " copied row(s) are not found under their keys"));
                }
            } catch (RefusalException | ConfigurationException e) {
                session.rollback();
                return Optional.of(unsought(String.valueOf(e.getMessage())));
            }
            withoutKept(binding, candidates, stale -> {
                found[0] += stale.size();
                if (removes) {
                    reloads.remove(stale);
                }
                stale.stream()
                        .limit(EXAMPLES - examples.size())
                        .forEach(row -> examples.add(Values.show(key(binding, row))));
            });
        }
        reloads.removed(entity, removes ? found[0] : 0);
        return removes || found[0] == 0
                ? Optional.empty()
                : Optional.of("Its table holds " + found[0] + " row(s) that the source lacks, such as "
                        + String.join(", ", examples) + ". They may be the target's own, so staleRows keeps them."
                        + " To remove them, reload it with --delete.");
    }

    private Optional<String> obstacle(Binding binding) {
        BitSet unknown = (BitSet) binding.key().bits().clone();
        unknown.andNot(binding.carried().bits());
        unknown.andNot(binding.constants().bits());
        if (binding.key().isEmpty()
                || !unknown.isEmpty()
                || binding.key().bits().intersects(binding.computed())
                || (binding.options().keyColumns().isEmpty()
                        && binding.key().positions().length
                                < binding.shape().key().size())) {
            return Optional.of("the source's columns do not make up the key of "
                    + binding.table().id());
        }
        // Two spellings of one table's name are only found equal once both are described.
        feed.entities().forEach(entity -> bindings.table(reloads.written(entity.entity())));
        session.rollback();
        Map<String, String> constants = binding.options().constants();
        return bindings.sharing(binding.shape()).stream()
                .filter(other -> binding.constants().isEmpty()
                        || bindings.options(other).constants().equals(constants))
                .findFirst()
                .map(other -> "it shares " + binding.table().id() + " with " + other.entity()
                        + ", and no constant tells their rows apart");
    }

    /** Returns how many of the table's rows the source has. */
    private long scan(Binding binding, Spool candidates) {
        long[] matched = {0};
        Scope scope = scopes.of(binding);
        List<Change> piece = new ArrayList<>();
        scope.scan(row -> {
            if (!feed.isOpen()) {
                throw new OutageException("The pipeline is being stopped.", null);
            }
            if (present.get(scope.digest(row)) != 0) {
                matched[0]++;
            } else if (binding.key().key(row) != null) {
                // No change can name a row that has NULL in its key, so such a row is not the source's.
                Change delete = Change.delete(keyRow(binding, row), removal);
                // The source may still have a row that the filter leaves out, and its children with it.
                piece.add(binding.options().mapping().where() == null ? delete : delete.withForeignKeysOff());
            }
            if (piece.size() == PIECE) {
                candidates.add(new Piece(0, removal, List.copyOf(piece)));
                piece.clear();
            }
        });
        if (!piece.isEmpty()) {
            candidates.add(new Piece(0, removal, piece));
        }
        return matched[0];
    }

    /** In the shape that was written last, since another would look like a change of the table. */
    private static Row keyRow(Binding binding, Image row) {
        Table table = binding.table();
        @Nullable
        Object[] values = binding.shape().columns().stream()
                .map(column -> table.indexOf(column.name()))
                .map(position -> position >= 0 && binding.key().bits().get(position) ? row.get(position) : Row.ABSENT)
                .toArray();
        return Row.of(binding.shape(), values);
    }

    /** Leaves out the rows that a strategy or an operator has decided to keep. */
    private void withoutKept(Binding binding, Spool candidates, Consumer<List<Change>> stale) {
        for (Piece piece : candidates) {
            Iterator<Boolean> kept = reloads.state(session)
                    .kept(
                            binding.shape().entity(),
                            piece.changes().stream()
                                    .map(row -> key(binding, row))
                                    .toList())
                    .iterator();
            session.rollback();
            stale.accept(piece.filter(row -> !kept.next()).changes());
        }
    }

    private static Map<String, Object> key(Binding binding, Change row) {
        return binding.key().toMap(binding.image(row.before()));
    }

    @Override
    public void close() {
        try (present) {
            session.close();
        }
    }
}
