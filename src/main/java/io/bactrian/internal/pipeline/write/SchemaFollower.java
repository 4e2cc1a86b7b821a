package io.bactrian.internal.pipeline.write;

import static java.util.Objects.requireNonNull;

import io.bactrian.Column;
import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.UnfitException;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.EntityOptions.SchemaEvolution;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.EntityCommands;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.internal.pipeline.write.AlterationPlan.Edit;
import io.bactrian.internal.source.Alteration;
import io.bactrian.spi.Notification.Level;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableEditor;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Applies an alteration to the target when its turn has come, from the log or from the backlog. Under {@code FOLLOW} it runs
 * the DDL; otherwise it stops the entity or warns, with the statements to run.
 *
 * <p>DDL commits by itself, ahead of the write that holds the alteration. That is safe because every earlier transaction is
 * committed by then, the edits are {@linkplain UnfinishedDdl noted first} and can be repeated,
 * and the reload and the notification follow from the alteration alone.
 */
final class SchemaFollower {
    /** The alterations that the table has not followed, which a later stop may be due to. */
    private static final String UNFOLLOWED = "schema.unfollowed";

    /** Followed by a name: the table has that column, with values that the source has stopped sending. */
    private static final String ABANDONED = "schema.abandoned.";

    private static final int REMEMBERED = 8;

    private final LeasedState leased;
    private final Bindings bindings;
    private final UnfinishedDdl journal;

    /** As {@link #UNFOLLOWED}, which a write that stops has not committed. */
    private final Map<String, String> unfollowed = new HashMap<>();

    SchemaFollower(LeasedState leased, UnfinishedDdl journal) {
        this.journal = journal;
        this.leased = leased;
        this.bindings = leased.bindings;
    }

    /**
     * Follows one alteration.
     *
     * @throws UnfitException if the table cannot take the changes after it
     */
    void follow(PendingState pending, Alteration reported) {
        Entity entity = pending.edit(reported.after().entity());
        EntityOptions options = bindings.options(reported.after());
        Shape written = pending.entity(reported.before().entity()).written;
        List<String> mends = new ArrayList<>();
        List<String> refills = new ArrayList<>();
        Table table = null;
        if (leased.session.sink().isEmpty()) {
            if (reported.renamesTable()) {
                renameTable(pending, reported, mends);
            }
            table = describe(reported).orElse(null);
        }
        Map<String, String> renames =
                table == null ? reported.renames() : plan(reported, written).possibleRenames(table);
        Alteration alteration = reported.renamingOnly(renames.keySet());
        AlterationPlan plan = plan(alteration, written);
        boolean follows = options.schemaEvolution() == SchemaEvolution.FOLLOW;
        if (table != null) {
            if (follows) {
                alter(pending, entity, alteration, plan, renames);
            } else {
                demand(pending, entity, alteration, plan, renames, table);
            }
            table = describe(alteration).orElse(null);
        }
        if (!alteration.refill().isEmpty()) {
            mends.add(alteration.refill());
        }
        if (plan.changesKey() || plan.losesRows()) {
            mends.add("Its key has changed from " + alteration.before().key() + " to "
                    + alteration.after().key() + ".");
        }
        // Under FOLLOW the column has just been converted or cleared, so no strategy holds for what is in it.
        (follows ? mends : refills).addAll(conversions(plan, table, options));
        alteration.dropped().forEach(column -> entity.fact(ABANDONED + column, "true"));
        refills.addAll(unlogged(entity, alteration, table, options));
        alteration.after().columns().forEach(column -> entity.fact(ABANDONED + column.name(), null));
        if (!mends.isEmpty()) {
            EntityCommands.reload(pending, entity, Level.WARNING, String.join(" ", mends));
        } else if (!refills.isEmpty()
                && (entity.copy.done() || !entity.copy.cursor().isEmpty())) {
            entity.stale = String.join(" ", refills);
        }
        entity.written = written == null ? null : alteration.surviving(written);
        announce(pending, reported, plan(reported, written), follows && table != null);
    }

    /** The shape that was written last, without the columns that are known to be dropped and so were not renamed. */
    static @Nullable Shape written(Entity entity) {
        Shape shape = entity.written;
        return shape == null
                ? null
                : new Shape(
                        shape.schema(),
                        shape.table(),
                        shape.columns().stream()
                                .filter(column -> !entity.facts.containsKey(ABANDONED + column.name()))
                                .toList(),
                        shape.key());
    }

    private AlterationPlan plan(Alteration alteration, @Nullable Shape written) {
        return new AlterationPlan(alteration, bindings.options(alteration.after()), editor(), written);
    }

    private TableEditor editor() {
        return leased.session.editor().orElseGet(ManualEditor::new);
    }

    /** A target without a schema is told of the old columns too, since its documents still have them. */
    private Optional<Table> describe(Alteration alteration) {
        Shape shape = alteration.after();
        EntityOptions options = bindings.options(shape);
        for (Shape known : List.of(alteration.before(), shape)) {
            leased.session.expect(options.tableFor(shape), known.columns(), Binding.keyNames(known, options));
        }
        bindings.refresh(shape);
        return bindings.table(shape);
    }

    private void renameTable(PendingState pending, Alteration alteration, List<String> mends) {
        Entity entity = pending.edit(alteration.after().entity());
        Entity old = pending.edit(alteration.before().entity());
        entity.fact(AlteredEntities.RENAMING, null);
        String name = bindings.options(alteration.after()).tableFor(alteration.after());
        Table former = Optional.ofNullable(entity.facts.get(AlteredEntities.FORMER_TABLE))
                .flatMap(leased.session::describe)
                .orElse(null);
        Table present = leased.session.describe(name).orElse(null);
        boolean shared = bindings.sharing(alteration.before()).stream()
                .anyMatch(other -> !other.entity().equals(entity.name()) && !pending.entity(other.entity()).deselected);
        if (former != null && present == null && !shared) {
            journal.renamingTable(old.name(), requireNonNull(entity.facts.get(AlteredEntities.FORMER_TABLE)), name);
            run(former, List.of(table -> editor().renameTable(table, name)));
            bindings.refresh(alteration.before());
        } else if (former != null && (present == null || !present.id().equals(former.id()))) {
            entity.hadTable = present != null;
            entity.exclusive = present == null || leased.session.isEmpty(present);
            mends.add("Its rows are in " + former.id() + ", which cannot be renamed to " + name + ": "
                    + (shared ? "other entities are written to it too." : "the target has that table already."));
            return;
        }
        old.hadTable = false;
    }

    /** Runs the DDL of {@code FOLLOW}. */
    private void alter(
            PendingState pending,
            Entity entity,
            Alteration alteration,
            AlterationPlan plan,
            Map<String, String> renames) {
        Consumer<Edit> run = edit -> run(describe(alteration).orElseThrow(), List.of(edit));
        Predicate<Edit> tries =
                edit -> attempt(describe(alteration).orElseThrow(), edit).isEmpty();
        String rows = alteration.before().entity();
        if (plan.losesRows() || plan.changesKey() || !plan.converted().isEmpty()) {
            journal.rewriting(rows);
        }
        if (plan.losesRows()) {
            discardRows(entity, alteration, plan, plan.changeKey());
        }
        renames.forEach((from, to) -> {
            if (!plan.rename(from, to).apply(describe(alteration).orElseThrow()).isEmpty()) {
                journal.renamingColumn(
                        rows, bindings.options(alteration.after()).tableFor(alteration.after()), from, to);
                run.accept(plan.rename(from, to));
            }
        });
        for (Column column : plan.converted()) {
            Edit change = plan.changeType(column);
            boolean converts = tries.test(change);
            if (!converts && alteration.after().key().contains(column.name())) {
                discardRows(entity, alteration, plan, change);
            } else if (!converts) {
                discard(entity, alteration, List.of(plan.allowNull(column.name()), plan.clear(column.name()), change));
            }
        }
        if (!AlterationPlan.script(describe(alteration).orElseThrow(), List.of(plan.changeKey()))
                        .isEmpty()
                && (plan.keyIsNew() || !tries.test(plan.changeKey()))) {
            discardRows(entity, alteration, plan, plan.changeKey());
        }
        for (Edit edit : plan.makingRoom()) {
            Table table = describe(alteration).orElseThrow();
            attempt(table, edit)
                    .ifPresent(failure -> advise(
                            pending,
                            entity,
                            alteration,
                            AlterationPlan.script(table, List.of(edit)),
                            "it refused: " + failure));
        }
    }

    /** No row of the table can be told from another any more, so all are copied anew. */
    private void discardRows(Entity entity, Alteration alteration, AlterationPlan plan, Edit then) {
        Table table = describe(alteration).orElseThrow();
        if (plan.empty().apply(table).isEmpty()) {
            run(table, List.of(then));
        } else if (table.foreignKeys().stream().anyMatch(link -> link.parent().equals(table.id()))) {
            throw new UnfitException(
                    "the source has given its rows other keys, and foreign keys point to the table",
                    "Drop those foreign keys");
        } else {
            discard(entity, alteration, List.of(plan.empty(), then));
        }
    }

    /** Runs edits that destroy values, where a reload is known to bring them all back. */
    private void discard(Entity entity, Alteration alteration, List<Edit> edits) {
        EntityOptions options = bindings.options(alteration.after());
        if (!entity.exclusive
                || !entity.givesUpStaleRows(options)
                || options.onTruncate() != EntityOptions.OnTruncate.APPLY
                || options.softDeletes()
                || options.sharesTable()
                || bindings.sharing(alteration.after()).stream()
                        .anyMatch(other ->
                                !other.entity().equals(alteration.before().entity()))) {
            throw new UnfitException(
                    "its values cannot be carried over to the source's new key or type. They have to be removed and copied"
                            + " again, and the table may hold rows that the source lacks",
                    "Save what you need, run "
                            + AlterationPlan.script(describe(alteration).orElseThrow(), edits));
        }
        edits.forEach(edit -> run(describe(alteration).orElseThrow(), List.of(edit)));
    }

    private void run(Table table, List<Edit> edits) {
        for (Edit edit : edits) {
            attempt(table, edit).ifPresent(failure -> {
                throw new UnfitException(
                        "the table cannot follow the source's change (" + failure + ")",
                        "Mend the cause, or run " + AlterationPlan.script(table, List.of(edit)));
            });
        }
    }

    /** Returns why the target refused it, if it did. */
    private Optional<String> attempt(Table table, Edit edit) {
        try {
            edit.apply(table).forEach(command -> command.action().run());
            return Optional.empty();
        } catch (RefusalException | ConfigurationException e) {
            leased.session.rollback();
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** Without {@code FOLLOW}: stops for what the next change needs, and warns of what some later one may. */
    private void demand(
            PendingState pending,
            Entity entity,
            Alteration alteration,
            AlterationPlan plan,
            Map<String, String> renames,
            Table table) {
        SchemaEvolution setting = bindings.options(alteration.after()).schemaEvolution();
        List<Edit> needed = new ArrayList<>();
        boolean rekeys = !plan.changeKey().apply(table).isEmpty();
        if (plan.losesRows() || (rekeys && (plan.keyIsNew() || entity.loading()))) {
            needed.add(plan.empty());
        }
        renames.forEach((from, to) -> {
            if (setting != SchemaEvolution.IGNORE || alteration.after().key().contains(to)) {
                needed.add(plan.rename(from, to));
            }
        });
        needed.add(plan.changeKey());
        if (!AlterationPlan.script(table, needed).isEmpty()) {
            // The old name of a column that is about to be renamed needs no advice.
            needed.addAll(plan(alteration.asIfRenamed(), entity.written).advice());
            throw new UnfitException(
                    "the source has " + String.join(", ", plan.story()) + ", and schemaEvolution is " + setting
                            + ", not FOLLOW",
                    "Run " + AlterationPlan.script(table, needed));
        }
        String script = AlterationPlan.script(table, plan.advice());
        if (!script.isEmpty()) {
            advise(pending, entity, alteration, script, "schemaEvolution is " + setting + ", not FOLLOW");
        }
    }

    private void advise(PendingState pending, Entity entity, Alteration alteration, String script, String why) {
        List<String> remembered = new ArrayList<>(remembered(entity));
        String encoded = Base64.getEncoder().encodeToString(alteration.encode());
        remembered.remove(encoded);
        remembered.add(encoded);
        String fact =
                String.join(" ", remembered.subList(Math.max(0, remembered.size() - REMEMBERED), remembered.size()));
        entity.fact(UNFOLLOWED, fact);
        unfollowed.put(entity.name(), fact);
        pending.say(
                Level.WARNING,
                entity.name(),
                "Schema change not followed for " + entity.name(),
                "The target's table stays as it is, since " + why
                        + ". A row that does not fit will stop the entity. Run " + script);
    }

    private List<String> remembered(Entity entity) {
        String fact = unfollowed.getOrDefault(entity.name(), entity.facts.get(UNFOLLOWED));
        return fact == null ? List.of() : List.of(fact.split(" ", 0));
    }

    /** The statements that an entity's table still needs for the alterations that it did not follow; empty if none. */
    String outstanding(Entity entity) {
        List<Edit> edits = remembered(entity).stream()
                .map(encoded -> Alteration.decode(Base64.getDecoder().decode(encoded)))
                .flatMap(alteration -> plan(alteration, null).advice().stream())
                .toList();
        return edits.isEmpty()
                ? ""
                : bindings.table(entity.shape)
                        .map(table -> AlterationPlan.script(table, edits))
                        .orElse("");
    }

    private static List<String> conversions(AlterationPlan plan, @Nullable Table table, EntityOptions options) {
        return plan.converted().stream()
                .filter(column -> isKept(column.name(), table, options))
                .map(column -> "The type of its column " + column.name()
                        + " has changed, and the source's log does not list the converted values.")
                .toList();
    }

    private static List<String> unlogged(
            Entity entity, Alteration alteration, @Nullable Table table, EntityOptions options) {
        List<String> reasons = new ArrayList<>();
        for (Column column : alteration.after().columns()) {
            String name = column.name();
            boolean isNew = alteration.predecessor(name).isEmpty();
            boolean kept = isKept(name, table, options);
            if (kept && alteration.unlogged().contains(name)) {
                reasons.add(
                        isNew
                                ? "The new column " + name
                                        + " has values in the rows that were there, and the source's log does not list them."
                                : "The source's column " + name
                                        + " has other values than before, and the log does not list them.");
            } else if (kept && isNew && entity.facts.containsKey(ABANDONED + name)) {
                reasons.add("Its column " + name + " has taken the name of one that was dropped.");
            }
        }
        return reasons;
    }

    private static boolean isKept(String column, @Nullable Table table, EntityOptions options) {
        return table == null || table.indexOf(column) >= 0 || options.schemaEvolution() != SchemaEvolution.IGNORE;
    }

    private static void announce(PendingState pending, Alteration alteration, AlterationPlan plan, boolean followed) {
        String entity = alteration.after().entity();
        if (followed && !plan.story().isEmpty()) {
            pending.say(
                    Level.INFO,
                    entity,
                    "Schema change followed for " + entity,
                    "The source has " + String.join(", ", plan.story()) + "."
                            + (alteration.dropped().isEmpty()
                                    ? ""
                                    : " A dropped column stays in the target with its values, and admits NULL."));
        } else if (!followed) {
            alteration
                    .dropped()
                    .forEach(
                            column -> pending.say(
                                    Level.WARNING,
                                    entity,
                                    "Column dropped for " + entity,
                                    "The source no longer sends the column " + column
                                            + ". The target's column keeps its values, and new"
                                            + " rows get its default. Drop it when nothing reads it; until then it must admit NULL or have a default."));
        }
    }
}
