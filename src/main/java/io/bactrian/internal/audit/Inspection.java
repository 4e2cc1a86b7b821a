package io.bactrian.internal.audit;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ConfigurationException;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Shape;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.SchemaEvolver;
import io.bactrian.internal.mapping.UnfitException;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.pipeline.StoredState;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.spi.ChangeSink;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.Foresight;
import io.bactrian.spi.Foresight.Need;
import io.bactrian.spi.Notification.Level;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what would not work at a target. It fits the tables as a start does, but only in memory, and so writes nothing. */
public final class Inspection {
    /** Hears each finding. An ERROR or a WARNING ends with its remedy. */
    @FunctionalInterface
    public interface Listener {
        void say(Level level, @Nullable String entity, String text);
    }

    private static final int LISTED = 20;

    private final Session session;
    private final TargetOptions options;
    private final StoredState state;
    private final Listener listener;
    private final ProjectedSchemaSession projected;
    private final Bindings bindings;
    private final Foresight foresight;

    /** The session stays the caller's. */
    public Inspection(Session session, TargetOptions options, StoredState state, Listener listener) {
        this.session = session;
        this.options = options;
        this.state = state;
        this.listener = listener;
        this.projected = new ProjectedSchemaSession(session);
        this.bindings = new Bindings(projected, options);
        this.foresight = session.foresight();
    }

    /**
     * Reports on the source's tables.
     *
     * @param steps whether the route may change rows. An entity that was written is then judged by the columns that it had
     */
    public void run(List<Shape> tables, SourceColumns source, boolean steps) {
        if (options.commitScope() == TargetOptions.CommitScope.GLOBAL) {
            attempt(null, session::twoPhase);
        }
        Optional<ChangeSink> sink = session.sink();
        if (sink.isPresent()) {
            attempt(null, () -> inspect(sink.get()));
            return;
        } else if (!foresight.knowsPrivileges()) {
            listener.say(Level.INFO, null, "The user's privileges are not checked on this kind of target.");
        }
        tables.forEach(bindings::introduce);
        List<String> existing = new ArrayList<>();
        for (Shape table : tables) {
            BiConsumer<Level, String> findings = (level, text) -> listener.say(level, table.entity(), text);
            attempt(table.entity(), () -> {
                Shape written = steps ? state.written().get(table.entity()) : null;
                Binding binding = inspect(
                        written != null
                                ? written
                                : bindings.options(table).mapping().shape(table),
                        findings);
                if (!projected.created(binding.options().tableFor(table))) {
                    existing.add(table.entity());
                    columns(binding, table, source.declarations(table), findings);
                }
                if (!foresight.equals(Foresight.NONE)) {
                    new DateInspection(binding, foresight, steps, findings).run(table, source);
                }
            });
        }
        if (!existing.isEmpty() && !state.hasRun()) {
            listener.say(
                    Level.INFO,
                    null,
                    "It already has tables for "
                            + existing.stream().limit(LISTED).collect(Collectors.joining(", "))
                            + (existing.size() > LISTED ? " and " + (existing.size() - LISTED) + " more" : "")
                            + ". To see what the snapshot would do to their rows, run bactrian rehearse.");
        }
    }

    private void attempt(@Nullable String entity, Runnable work) {
        try {
            work.run();
        } catch (UnfitException e) {
            listener.say(Level.ERROR, entity, "It would stop: " + e.advice());
        } catch (ConfigurationException | RefusalException e) {
            listener.say(Level.ERROR, entity, String.valueOf(e.getMessage()));
        }
        session.rollback();
    }

    private void inspect(ChangeSink sink) {
        sink.flush();
        if (Stream.concat(Stream.of(options.defaults()), options.entities().values().stream())
                .anyMatch(entity -> entity.insertConflictStrategy() != InsertConflictStrategy.UPSERT)) {
            listener.say(
                    Level.WARNING,
                    null,
                    "This target never refuses a duplicate, so SKIP and FAIL cannot take effect. Remove insertConflictStrategy.");
        }
        listener.say(
                Level.INFO, null, "This target is only written to. Whether it takes a change shows when one is sent.");
    }

    private Binding inspect(Shape shape, BiConsumer<Level, String> findings) {
        EntityOptions own = bindings.options(shape);
        InsertConflictStrategy strategy = strategy(shape, findings);
        SchemaEvolver evolver = new SchemaEvolver(projected, bindings, (level, entity, title, message) -> {});
        evolver.provide(shape, !state.written().containsKey(shape.entity()));
        String name = own.tableFor(shape);
        if (projected.created(name)) {
            need(Need.CREATE, name, "The table " + name + " would be created.", findings);
        } else {
            foresight.denial(Need.WRITE, name).ifPresent(denial -> findings.accept(Level.ERROR, denial));
        }
        evolver.fit(shape, null);
        Binding binding = bindings.get(shape);
        SchemaEvolver.unenforced(binding, strategy).ifPresent(warning -> findings.accept(Level.WARNING, warning));
        if (binding.key().isEmpty() && strategy != InsertConflictStrategy.UPSERT) {
            findings.accept(
                    Level.WARNING,
                    strategy + " cannot take effect, since the source's table has no key. Set entity." + shape.entity()
                            + ".keyColumns to columns that the target keeps unique.");
        }
        return binding;
    }

    private InsertConflictStrategy strategy(Shape shape, BiConsumer<Level, String> findings) {
        EntityStatus stored = state.entities().get(shape.entity());
        if (stored == null) {
            return bindings.options(shape).insertConflictStrategy();
        } else if (stored.state() == EntityRecord.State.STOPPED) {
            findings.accept(Level.WARNING, "It is stopped, and stays so until it is resumed. " + stored.error());
        }
        if (stored.strategyIsLive()) {
            findings.accept(Level.INFO, stored.insertConflictStrategy() + " was set live, and overrides the route.");
        }
        return stored.insertConflictStrategy();
    }

    private void columns(
            Binding binding, Shape source, Map<String, String> declarations, BiConsumer<Level, String> findings) {
        String name = binding.options().tableFor(source);
        Map<Column, String> declared = new HashMap<>();
        source.columns()
                .forEach(column -> declared.put(
                        new Column(binding.options().mapping().column(column.name()), column.type()),
                        declarations.getOrDefault(column.name(), "")));
        Table table = binding.table();
        List<TableColumn> added = projected.added(table);
        if (!added.isEmpty()) {
            need(
                    Need.ALTER,
                    name,
                    "The column(s) " + added.stream().map(TableColumn::name).collect(Collectors.joining(", "))
                            + " would be added to " + table.id() + ".",
                    findings);
        }
        for (Column column : binding.shape().columns()) {
            int position = table.indexOf(column.name());
            if (position < 0) {
                findings.accept(
                        Level.INFO,
                        "The table " + table.id() + " lacks the column " + column.name()
                                + ", which schemaEvolution leaves out.");
            } else {
                TableColumn own = table.columns().get(position);
                new ColumnPair(asDeclared(column.type(), declared.getOrDefault(column, ""), own.type()), table, own)
                        .judge(foresight, findings);
            }
        }
    }

    /**
     * A shape's type is wide enough for any target, and so says less than the source's declaration: MySQL's {@code text} and
     * {@code longtext} are the same in it. A target's declaration may go on with a collation or NOT NULL.
     */
    private static ColumnType asDeclared(ColumnType type, String declaration, ColumnType target) {
        if (!declaration.isEmpty()
                && type.origin().equals(target.origin())
                && target.declaration().matches(Pattern.quote(declaration) + "( collate \\w+)?( not null)?")) {
            return target;
        }
        return Extremes.isMySql(type) && type.declaration().isEmpty()
                ? new ColumnType(type.kind(), type.size(), type.scale(), type.origin(), declaration)
                : type;
    }

    private void need(Need need, String table, String plan, BiConsumer<Level, String> findings) {
        Optional<String> denial = foresight.denial(need, table);
        findings.accept(
                denial.isPresent() ? Level.ERROR : Level.INFO,
                plan + denial.map(reason -> " " + reason).orElse(""));
    }
}
