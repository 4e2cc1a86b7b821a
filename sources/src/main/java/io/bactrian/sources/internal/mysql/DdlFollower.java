package io.bactrian.sources.internal.mysql;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.source.Alteration;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Applies one statement to the tables' definitions, and tells the pipeline what it means for the entities' rows. */
final class DdlFollower implements Ddl.Effects {
    private final BinlogTables tables;
    private final BinlogTables.Entities entities;
    private final DebeziumOptions options;
    private final Supplier<Transaction> transaction;
    private final Consumer<Change> out;

    DdlFollower(
            BinlogTables tables,
            BinlogTables.Entities entities,
            DebeziumOptions options,
            Supplier<Transaction> transaction,
            Consumer<Change> out) {
        this.tables = tables;
        this.entities = entities;
        this.options = options;
        this.transaction = transaction;
        this.out = out;
    }

    void follow(LoggedStatement statement) {
        try {
            Ddl.read(statement, this);
        } catch (SqlTokens.NotUnderstoodException e) {
            Set<String> words = statement.words();
            tables.all().stream()
                    .filter(table -> words.contains(table.name().toLowerCase(Locale.ROOT)))
                    .forEach(table -> notUnderstood(table.tableName(), String.valueOf(e.getMessage())));
        }
    }

    @Override
    public Optional<MySqlTable> find(TableName name) {
        return tables.last(name).filter(table -> !table.gone());
    }

    @Override
    public String defaultCharset(String database) {
        return tables.defaultCharset(database);
    }

    /** A table that is made anew is a truncate. */
    @Override
    public void created(TableName written, Optional<MySqlTable> table, boolean ifAbsent) {
        TableName name = tables.spelled(written);
        Optional<MySqlTable> old = tables.last(name);
        if (!tables.tracks(name) || (ifAbsent && find(name).isPresent())) {
            return;
        } else if (ifAbsent && old.isEmpty()) {
            // It may have been there all along, with other columns. A table that is new gets a snapshot anyway.
            unlisted(name, "A CREATE TABLE IF NOT EXISTS may have made it anew");
            return;
        }
        Optional<MySqlTable> now = table.map(made -> made.copiedAs(name));
        if (follows(name)) {
            if (old.isPresent() && now.isPresent()) {
                alter(Alteration.of(shape(old.get()), shape(now.get())));
            }
            now.or(() -> old).ifPresent(this::truncate);
        }
        now.ifPresentOrElse(tables::define, () -> {
            tables.forget(name);
            unlisted(name, "It was made anew from a query or another table, or in words that Bactrian does not know");
        });
    }

    @Override
    public void altered(TableEdit.Result edit) {
        MySqlTable before = edit.before();
        MySqlTable after = edit.after();
        tables.define(after);
        if (!follows(after.tableName())) {
            return;
        }
        if (edit.reordered() && entities.isHalfCopied(after.entity())) {
            entities.reload(after.entity(), "Its key was altered in the middle of its snapshot.");
        }
        Shape now = shape(after);
        edit.rewritten().forEach((column, cause) -> {
            boolean identifies = edit.origins().containsKey(column)
                    && (after.key().isEmpty() || after.key().contains(column));
            if (identifies && now.indexOf(column) >= 0) {
                // Later changes would miss their rows, so this cannot wait until the entity has caught up.
                unlisted(after.tableName(), cause);
            }
        });
        alter(alteration(before, after, edit.origins(), edit.rewritten().keySet())
                .withPartitions(edit.partitions()));
    }

    /** {@code origins} has the old name of each column that was there before, by its new name. */
    private Alteration alteration(
            MySqlTable before, MySqlTable after, Map<String, String> origins, Set<String> rewritten) {
        Shape old = shape(before);
        Shape now = shape(after);
        Map<String, String> captured = new LinkedHashMap<>(origins);
        captured.entrySet().removeIf(names -> now.indexOf(names.getKey()) < 0 || old.indexOf(names.getValue()) < 0);
        List<String> relaxed = captured.entrySet().stream()
                .filter(names -> before.column(names.getValue()).required()
                        && !after.column(names.getKey()).required())
                .map(Map.Entry::getKey)
                .toList();
        // A column that was left out under its old name has values that the target has never had.
        List<String> unlogged = now.columns().stream()
                .map(Column::name)
                .filter(name -> rewritten.contains(name) || (origins.containsKey(name) && !captured.containsKey(name)))
                .toList();
        return Alteration.of(old, now)
                .withOrigins(captured)
                .withRelaxed(relaxed)
                .withUnlogged(unlogged);
    }

    private void alter(Alteration alteration) {
        boolean matters = !alteration.before().equals(alteration.after())
                || !alteration.equals(Alteration.of(alteration.before(), alteration.after()));
        if (matters && entities.isPipeline()) {
            out.accept(alteration.at(transaction.get()));
        }
    }

    @Override
    public void renamed(Map<TableName, TableName> written) {
        Map<TableName, TableName> names = new LinkedHashMap<>();
        written.forEach((from, to) -> names.put(tables.spelled(from), tables.spelled(to)));
        names.entrySet().removeIf(pair -> pair.getKey().equals(pair.getValue()));
        Map<TableName, Optional<MySqlTable>> moving = new HashMap<>();
        Map<TableName, Optional<MySqlTable>> replaced = new HashMap<>();
        names.forEach((from, to) -> {
            moving.put(from, find(from));
            replaced.put(to, tables.last(to));
        });
        names.keySet().forEach(this::dropped);
        names.forEach((from, to) -> {
            Optional<MySqlTable> old = moving.getOrDefault(from, Optional.empty());
            if (follows(to)) {
                replace(to, replaced.getOrDefault(to, Optional.empty()), old);
            } else if (old.isPresent() && follows(from) && !names.containsValue(from) && isCaptured(to)) {
                MySqlTable moved = old.get().movedTo(to);
                alter(alteration(old.get(), moved, moved.originsIn(old.get()), Set.of()));
            }
            old.filter(table -> tables.tracks(to))
                    .ifPresentOrElse(table -> tables.define(table.movedTo(to)), () -> tables.forget(to));
        });
    }

    /** Another table has taken an entity's name, as at the end of an online schema change. */
    private void replace(TableName name, Optional<MySqlTable> old, Optional<MySqlTable> successor) {
        entities.reload(name.entity(), "Another table has taken its name.");
        if (old.isPresent() && successor.isPresent()) {
            alter(alteration(
                    old.get(), successor.get().movedTo(name), successor.get().originsIn(old.get()), Set.of()));
        }
    }

    private boolean isCaptured(TableName name) {
        return options.selects(name.schema(), name.name()) && name.workedOn().isEmpty();
    }

    @Override
    public void truncated(TableName name) {
        if (follows(name)) {
            find(name)
                    .ifPresentOrElse(
                            this::truncate,
                            () -> unlisted(name, "It was truncated while its definition was not known"));
        }
    }

    /** No truncate and no drop cascades at the source. */
    private void truncate(MySqlTable table) {
        out.accept(Change.truncate(shape(table), transaction.get()).withForeignKeysOff());
    }

    /** An entity's last definition is kept, since a table of that name may come back. */
    @Override
    public void dropped(TableName name) {
        if (follows(name)) {
            find(name).ifPresent(table -> tables.define(table.dropped()));
        } else {
            tables.forget(name);
        }
    }

    @Override
    public void droppedDatabase(String database) {
        tables.all().stream()
                .filter(table ->
                        tables.spelled(new TableName(database, table.name())).equals(table.tableName()))
                .forEach(table -> dropped(table.tableName()));
    }

    @Override
    public void unlisted(TableName name, String cause) {
        if (follows(name)) {
            entities.reload(tables.spelled(name).entity(), cause + ", and the binlog does not list the rows.");
        }
    }

    @Override
    public void notUnderstood(TableName name, String what) {
        if (follows(name)) {
            entities.reload(
                    tables.spelled(name).entity(),
                    "A statement has changed its table, and Bactrian does not understand " + what + ".");
        }
        tables.forget(name);
    }

    private boolean follows(TableName written) {
        TableName name = tables.spelled(written);
        return options.selects(name.schema(), name.name()) && entities.follows(name.entity());
    }

    private Shape shape(MySqlTable table) {
        return table.shape(options);
    }
}
