package io.bactrian.camel.internal.exchange;

import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Operation;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.camel.DuplicateKeyException;
import io.bactrian.camel.internal.exchange.rows.Bodies;
import io.bactrian.camel.internal.exchange.rows.ChangeMaker;
import io.bactrian.camel.internal.exchange.rows.ExchangeSession;
import io.bactrian.camel.internal.exchange.rows.RowDestination;
import io.bactrian.camel.internal.exchange.rows.TargetTables;
import io.bactrian.camel.internal.exchange.rows.UnreadableCellException;
import io.bactrian.camel.internal.exchange.sql.StatementRows;
import io.bactrian.catalog.internal.envelope.Destination;
import io.bactrian.catalog.internal.envelope.Envelopes;
import io.bactrian.catalog.internal.envelope.Event;
import io.bactrian.internal.Values;
import io.bactrian.internal.apply.Applier;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.apply.Hints;
import io.bactrian.internal.apply.OutcomeCounts;
import io.bactrian.internal.apply.Records;
import io.bactrian.internal.apply.Replay;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.apply.StopException;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.SchemaEvolver;
import io.bactrian.internal.mapping.UnfitException;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.pipeline.entity.Limits;
import io.bactrian.internal.transform.ChangeMapper;
import io.bactrian.spi.CommitUnknownException;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Writes each exchange as one transaction, through the core's applier. It keeps no state, and creates nothing. */
public final class ExchangeWriter {
    private static final int RETRIES = 8;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final RowDestination destination;
    private final TargetOptions options;
    private final @Nullable BiConsumer<Exchange, @Nullable Object> upserts;
    private final OutcomeCounts.Warner warner;
    private final Envelopes envelopes = new Envelopes(Destination.UNKNOWN);
    private final ChangeMapper mapper;
    private final Bodies bodies = new Bodies(envelopes);
    private final TableCache descriptions = new TableCache();
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    /** {@code upserts} sends an item to {@code upsertUri}, where the destination does not. */
    public ExchangeWriter(
            RowDestination destination,
            TargetOptions options,
            @Nullable BiConsumer<Exchange, @Nullable Object> upserts,
            OutcomeCounts.Warner warner) {
        this.destination = destination;
        this.options = options;
        this.upserts = upserts;
        this.warner = warner;
        this.mapper = new ChangeMapper(options);
    }

    public void write(Exchange exchange) {
        List<?> items = destination.items(exchange, bodies);
        (items.isEmpty() ? ExchangeOutcome.NOTHING : new Write(exchange, items).run()).tell(exchange.getMessage());
    }

    private String target() {
        return destination.target().name();
    }

    /** One exchange's work. It takes the exception records that a pipeline would store. */
    private final class Write implements Records {
        private final Exchange exchange;
        private final List<?> items;
        private final IdentityHashMap<Change, @Nullable Object> origins = new IdentityHashMap<>();
        private final List<Map.Entry<Change, Integer>> positions = new ArrayList<>();
        private final Refusals refusals;
        private final List<Map<String, Object>> skipped = new ArrayList<>();

        Write(Exchange exchange, List<?> items) {
            this.exchange = exchange;
            this.items = items;
            this.refusals = new Refusals(destination, exchange, items.size());
        }

        ExchangeOutcome run() {
            OutcomeCounts tally;
            List<Change> left;
            try (ExchangeSession visit = destination.visit(exchange, items, origins::get)) {
                if (visit.session().sink().isPresent()) {
                    throw onlyForPipelines(target());
                }
                ExchangeWriteSession session =
                        new ExchangeWriteSession(visit, destination.hasSchema() ? descriptions : null, upserts != null);
                tally = commit(visit, session);
                left = session.committed();
                visit.answer().run();
            }
            tally.warnWithoutRecords(warner);
            if (upserts != null) {
                left.forEach(change -> upserts.accept(exchange, origins.get(change)));
            }
            Map<Count, Long> counts = new EnumMap<>(Count.class);
            for (long[] own : tally.counts().values()) {
                List.of(Count.values()).forEach(count -> counts.merge(count, own[count.ordinal()], Long::sum));
            }
            return new ExchangeOutcome(counts, Collections.unmodifiableList(skipped), 0);
        }

        /** A refusal may rest on a description that is out of date, and a deadlock is over at once: both are tried again. */
        private OutcomeCounts commit(ExchangeSession visit, ExchangeWriteSession session) {
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            boolean refreshed = false;
            for (int outages = 0; ; ) {
                try {
                    OutcomeCounts tally = apply(session);
                    session.commit();
                    return tally;
                } catch (RuntimeException e) {
                    if (!takeBack(visit, session, e)
                            || e instanceof DuplicateKeyException
                            || e instanceof CommitUnknownException) {
                        throw e;
                    } else if (e instanceof OutageException) {
                        if (visit.joined() || ++outages > RETRIES || System.nanoTime() - deadline > 0) {
                            throw e;
                        }
                        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(10_000_000L << outages));
                    } else if (refreshed || !session.refresh()) {
                        throw e;
                    } else {
                        refreshed = true;
                    }
                }
            }
        }

        /** Where that fails, the route's transaction must not commit, whatever its error handler makes of the failure. */
        private boolean takeBack(ExchangeSession visit, ExchangeWriteSession session, RuntimeException failure) {
            boolean undone = !session.leavesRows();
            try {
                session.rollback();
            } catch (RuntimeException e) {
                failure.addSuppressed(e);
                undone = false;
            }
            if (!undone && visit.joined()) {
                exchange.setRollbackOnly(true);
            }
            return undone;
        }

        private OutcomeCounts apply(ExchangeWriteSession session) {
            TargetTables tables = new TargetTables(target(), options, (name, shape) -> {
                session.expect(name, shape.columns(), shape.key());
                return session.describe(name);
            });
            tables.refuseUnknownEntities(List.of());
            ChangeMaker intake = destination.intake(exchange, items, tables);
            List<Change> changes = changes(intake, tables);
            Bindings bindings = new Bindings(session, options);
            changes.stream()
                    .map(Change::shape)
                    .distinct()
                    .forEach(shape -> fit(shape, intake, tables, session, bindings));
            Hints hints = new Hints();
            return Replay.run(() -> startOver(session), () -> {
                skipped.clear();
                Applier applier = new Applier(target(), session, bindings, this, hints, Limits.DEFAULT.chunk());
                try {
                    for (Change change : changes) {
                        EntityOptions own = options.of(change.entity());
                        applier.add(change, 0, Rules.of(own, own.insertConflictStrategy()));
                    }
                    applier.flush();
                    skipped.replaceAll(intake::present);
                    return applier.tally();
                } catch (StopException stop) {
                    throw refusals.stopped(
                            stop, bindings.get(stop.shape()).table(), session.refusal(), intake, positions);
                }
            });
        }

        private void startOver(ExchangeWriteSession session) {
            if (session.leavesRows()) {
                throw session.refusal()
                        .orElseGet(() -> RefusalException.other(
                                "A row of \"" + target() + "\" went missing during the write.", null, null));
            }
            session.rollback();
        }

        private List<Change> changes(ChangeMaker intake, TargetTables tables) {
            Transaction transaction = new Transaction(exchange.getExchangeId(), "", System.currentTimeMillis(), false);
            List<Change> changes = new ArrayList<>(items.size());
            origins.clear();
            positions.clear();
            if (!intake.takesMapping()
                    && (!mapper.isIdle()
                            || (intake instanceof StatementRows
                                    && options.defaults().versionColumn() != null))) {
                throw new ConfigurationException(
                        "The options names, rename, where, invalidDates and versionColumn apply to rows for a"
                                + " table, and not to statements or documents. Leave them out.");
            }
            for (int position = 0; position < items.size(); position++) {
                Object item = items.get(position);
                Object read = item instanceof Event event ? envelopes.change(event, tables) : item;
                try {
                    for (Change change : mapper.map(
                            read instanceof Change source
                                    ? List.of(intake.adapt(source))
                                    : intake.inserts(read, transaction))) {
                        origins.put(change, read instanceof Change source ? source.row() : read);
                        positions.add(Map.entry(change, position));
                        changes.add(change);
                    }
                } catch (UnreadableCellException e) {
                    throw refusals.unreadable(position, e);
                }
            }
            if (upserts != null
                    && changes.stream().map(Change::operation).distinct().count() > 1
                    && changes.stream().anyMatch(change -> change.operation() == Operation.INSERT)) {
                throw new ConfigurationException("upsertUri gets its rows after the commit, which could undo a later"
                        + " change of this exchange. Split the body, or use a sql: endpoint on the same DataSource.");
            }
            return changes;
        }

        private void fit(
                Shape shape, ChangeMaker intake, TargetTables tables, ExchangeWriteSession session, Bindings bindings) {
            tables.refuseNamesake(shape);
            if (bindings.table(shape).isEmpty()) {
                bindings.unusable(shape).ifPresent(reason -> {
                    throw unfit(shape, Values.sentence(reason));
                });
                tables.require(shape);
            }
            Binding binding = bindings.get(shape);
            UnknownFields.objection(intake.columns(shape), binding.table(), binding.options())
                    .ifPresent(reason -> {
                        throw unfit(shape, reason);
                    });
            try {
                SchemaEvolver.objection(bindings.get(shape)).ifPresent(reason -> {
                    throw unfit(shape, Values.sentence(reason));
                });
                if (!shape.columns().isEmpty() || !shape.key().isEmpty()) {
                    new SchemaEvolver(session, bindings, (level, entity, title, message) -> {})
                            .fit(intake.columns(shape), null);
                }
            } catch (UnfitException e) {
                throw unfit(shape, e.advice());
            }
            warnIfUnenforced(bindings.get(shape));
        }

        @Override
        public void add(List<ExceptionRecord> records) {
            records.stream()
                    .filter(record -> record.kind() == ExceptionRecord.Kind.INSERT_EXISTS
                            || record.kind() == ExceptionRecord.Kind.UPDATE_EXISTS)
                    .forEach(record -> skipped.add(record.key()));
        }

        @Override
        public List<Boolean> skipped(String entity, List<Map<String, Object>> keys) {
            return Collections.nCopies(keys.size(), false);
        }
    }

    private IllegalArgumentException unfit(Shape shape, String advice) {
        return new IllegalArgumentException(
                Values.oneLine("Cannot write " + shape.entity() + " on \"" + target() + "\": " + advice));
    }

    static ConfigurationException onlyForPipelines(String target) {
        return new ConfigurationException("\"" + target + "\" never refuses a duplicate, and only takes the"
                + " changes of a pipeline. Start the route from a change source, or use the stock endpoint.");
    }

    static String noKey(InsertConflictStrategy strategy, String entity, Table table) {
        return strategy + " cannot take effect on " + entity + ": the table " + table.id()
                + " enforces no key, so a duplicate is stored as a second row. "
                + (table.unenforced().isEmpty() ? "Add a primary key or a unique index there." : table.unenforced());
    }

    private void warnIfUnenforced(Binding binding) {
        String entity = binding.shape().entity();
        InsertConflictStrategy strategy = binding.options().insertConflictStrategy();
        Optional<String> warning =
                binding.key().isEmpty() && binding.table().uniqueIndexes().isEmpty()
                        ? Optional.of(noKey(strategy, entity, binding.table()))
                        : SchemaEvolver.unenforced(binding, strategy);
        warning.filter(unused -> warned.add(entity))
                .ifPresent(text -> warner.warn(entity, "No enforced key for " + entity, text));
    }
}
