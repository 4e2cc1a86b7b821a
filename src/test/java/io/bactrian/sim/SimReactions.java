package io.bactrian.sim;

import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.Reactions;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.util.List;
import java.util.Optional;

/** The triggers and foreign keys of a {@link Db}. The trigger "count" runs always. */
record SimReactions(SimSession session, SimTarget target) implements Reactions {
    @Override
    public Optional<List<Trigger>> triggers(Table table) {
        return Optional.of(
                table.triggers()
                        ? List.of(new Trigger("stamp", true, false), new Trigger("count", true, true))
                        : List.of());
    }

    @Override
    public Optional<String> obstacle(Table table) {
        return target.privileged ? Optional.empty() : Optional.of("the user may not");
    }

    @Override
    public void suspend(boolean off) {
        session.change(store -> store.db.suspended = off);
    }

    @Override
    public List<Boolean> parents(ForeignKey key, List<TableColumn> typed, List<Object[]> values) {
        return exist(key.parent(), "id", values);
    }

    @Override
    public List<Boolean> children(ForeignKey key, List<TableColumn> typed, List<Object[]> values) {
        return exist(key.child(), key.childColumns().get(0), values);
    }

    private List<Boolean> exist(String table, String column, List<Object[]> values) {
        target.statements.incrementAndGet();
        Db db = session.read().db;
        return values.stream()
                .map(value -> db.find(table, column, value[0]) != null)
                .toList();
    }

    @Override
    public Optional<List<String>> anyChild(ForeignKey key, boolean orphaned) {
        Db db = session.read().db;
        return db.references(key).stream()
                .filter(value -> !orphaned || db.isOrphaned(key, value))
                .findFirst()
                .map(value -> List.of(value.toString()));
    }
}
