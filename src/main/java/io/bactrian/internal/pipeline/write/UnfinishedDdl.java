package io.bactrian.internal.pipeline.write;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.Ids;
import io.bactrian.internal.log.Input;
import io.bactrian.internal.log.Output;
import io.bactrian.internal.pipeline.entity.EntityCommands;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.spi.Notification.Level;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableEditor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A journal of the DDL that has run ahead of its write, which that write's commit clears. After a crash, the source need not
 * report the same alteration again: PostgreSQL's catalog may have moved on, from {@code a} over {@code b} to {@code c} or
 * back. So the next process takes the renames back, and reloads an entity that had anything else done to it.
 */
final class UnfinishedDdl {
    private static final String JOURNAL = "ddl";
    private static final int TABLE = 0;
    private static final int COLUMN = 1;
    private static final int ROWS = 2;

    private final LeasedState leased;

    /** Whether the journal may have entries. A write that clears it can still be rolled back. */
    private boolean noted;

    UnfinishedDdl(LeasedState leased) {
        this.leased = leased;
    }

    /** {@code from} and {@code to} are names as for {@link Session#describe}. */
    void renamingTable(String entity, String from, String to) {
        note(TABLE, entity, to, from, to);
    }

    void renamingColumn(String entity, String table, String from, String to) {
        note(COLUMN, entity, table, from, to);
    }

    /** An entity's key or values are about to change. */
    void rewriting(String entity) {
        note(ROWS, entity, "", "", "");
    }

    private void note(int kind, String entity, String table, String from, String to) {
        byte[] entry = new Output()
                .number(kind)
                .text(entity)
                .text(table)
                .text(from)
                .text(to)
                .toBytes();
        noted = true;
        leased.edit(pending -> leased.store.appendJournal(JOURNAL, Ids.next(), entry));
    }

    /** Clears the journal with a write's commit. */
    void finish() {
        noted = noted && !leased.store.journal(JOURNAL).isEmpty();
        if (noted) {
            leased.store.clearJournal(JOURNAL);
        }
    }

    /** Settles what an earlier process left. Call it before anything else is done to the target's tables. */
    void recover() {
        List<byte[]> entries = new ArrayList<>(leased.store.journal(JOURNAL));
        leased.session.rollback();
        Collections.reverse(entries);
        Set<String> unsettled = new LinkedHashSet<>();
        for (byte[] entry : entries) {
            Input in = new Input(entry);
            int kind = in.count();
            String entity = in.text();
            if (kind == ROWS || !takeBack(kind, in.text(), in.text(), in.text())) {
                unsettled.add(entity);
            }
        }
        if (!entries.isEmpty()) {
            leased.edit(pending -> {
                unsettled.forEach(entity -> EntityCommands.reload(
                        pending, pending.edit(entity), Level.WARNING, "An alteration of its table was interrupted."));
                leased.store.clearJournal(JOURNAL);
            });
        }
    }

    /** Returns whether the old name holds again. */
    private boolean takeBack(int kind, String name, String from, String to) {
        TableEditor editor = leased.session.editor().orElseGet(ManualEditor::new);
        try {
            Table table = leased.session.describe(name).orElse(null);
            if (table != null
                    && (kind == TABLE ? leased.session.describe(from).isEmpty() : !editor.hasBoth(table, to, from))) {
                (kind == TABLE ? editor.renameTable(table, from) : editor.renameColumn(table, to, from))
                        .forEach(command -> command.action().run());
            }
            return true;
        } catch (RefusalException | ConfigurationException e) {
            return false;
        } finally {
            leased.session.rollback();
        }
    }
}
