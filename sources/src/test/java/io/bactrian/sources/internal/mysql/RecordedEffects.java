package io.bactrian.sources.internal.mysql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps the definitions that statements give, and notes their other effects in a few words each. */
final class RecordedEffects implements Ddl.Effects {
    final Map<TableName, MySqlTable> tables = new HashMap<>();
    final List<String> notes = new ArrayList<>();

    /** Returns the notes of this statement. */
    List<String> run(LoggedStatement statement) {
        notes.clear();
        if (statement.kind() == LoggedStatement.Kind.TABLES) {
            Ddl.read(statement, this);
        }
        return List.copyOf(notes);
    }

    @Override
    public Optional<MySqlTable> find(TableName name) {
        return Optional.ofNullable(tables.get(name));
    }

    @Override
    public String defaultCharset(String database) {
        return "utf8mb4";
    }

    @Override
    public void created(TableName name, Optional<MySqlTable> table, boolean ifAbsent) {
        table.ifPresentOrElse(made -> tables.put(name, made), () -> notes.add("unknown " + name.entity()));
    }

    @Override
    public void altered(TableEdit.Result edit) {
        tables.put(edit.after().tableName(), edit.after());
        edit.origins().forEach((now, old) -> {
            if (!now.equals(old)) {
                notes.add(old + " is " + now);
            }
        });
        edit.rewritten().keySet().forEach(column -> notes.add("rewritten " + column));
        edit.partitions().forEach(partition -> notes.add(partition.name() + " " + partition.bounds()));
    }

    @Override
    public void renamed(Map<TableName, TableName> names) {
        names.forEach((from, to) -> notes.add(from.entity() + " is " + to.entity()));
    }

    @Override
    public void truncated(TableName name) {
        notes.add("truncated " + name.entity());
    }

    @Override
    public void dropped(TableName name) {
        notes.add("dropped " + name.entity());
    }

    @Override
    public void droppedDatabase(String database) {
        notes.add("dropped " + database);
    }

    @Override
    public void unlisted(TableName name, String cause) {
        notes.add("unlisted " + name.entity());
    }

    @Override
    public void notUnderstood(TableName name, String what) {
        notes.add("unknown " + name.entity());
    }
}
