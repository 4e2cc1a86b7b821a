package io.bactrian.sources.internal.relational;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.Shape;
import io.bactrian.internal.source.TableBehaviour;
import io.bactrian.sources.internal.capture.SourceTable;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table as the source's catalog describes it. A {@link VendorServer} fills it in, and it does not change afterwards. */
public final class TableDefinition {
    private final DebeziumOptions options;
    private final String schema;
    private final String table;
    private final List<Column> columns = new ArrayList<>();
    private final Set<String> omitted = new HashSet<>();
    private final Set<String> filled = new HashSet<>();
    private final Set<String> nullable = new HashSet<>();
    private final Map<String, List<String>> indexes = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();
    private final List<Marker> markers = new ArrayList<>();
    private final List<String> triggers = new ArrayList<>();
    private @Nullable String refusal;
    private boolean denied;

    TableDefinition(DebeziumOptions options, String schema, String table) {
        this.options = options;
        this.schema = schema;
        this.table = table;
    }

    public String schema() {
        return schema;
    }

    public String table() {
        return table;
    }

    public String entity() {
        return schema + "." + table;
    }

    /** Adds the next column. {@code fills}: whether it may have values in rows that are older than it. */
    public void column(String name, ColumnType type, boolean admitsNull, boolean fills) {
        if (!options.selects(schema, table, name)) {
            omitted.add(name);
            return;
        }
        columns.add(new Column(name, type));
        if (admitsNull) {
            nullable.add(name);
        }
        if (fills) {
            filled.add(name);
        }
    }

    /** Leaves out a column that is computed or not asked for, and says so unless columnExcludeList has it too. */
    public void omit(String name, String reason) {
        omitted.add(name);
        limit(name, "is not carried: " + reason);
    }

    /** Refuses the table for a column whose stored values cannot be carried, unless the options leave that column out. */
    public void refuseColumn(String name, String reason) {
        omitted.add(name);
        if (options.selects(schema, table, name)) {
            refuse("has the column " + name + ", which cannot be carried: " + reason + " To go on without it, add "
                    + entity() + "." + name + " to columnExcludeList, and resume.");
        }
    }

    public void mark(Marker marker) {
        markers.add(marker);
    }

    /** While a table is refused, the log may not carry it, or not rightly. */
    List<Marker> markers() {
        List<Marker> all = new ArrayList<>(markers);
        all.add(new Marker(
                "source.usable",
                String.valueOf(isUsable()),
                Marker.Response.RELOAD,
                "It could not be captured for a while."));
        return all;
    }

    public void trigger(String name) {
        triggers.add(name);
    }

    TableBehaviour behaviour() {
        return new TableBehaviour(List.copyOf(triggers), List.of(), TableBehaviour.CascadeLog.UNKNOWN, false);
    }

    /** Says what is lost of a column's values. */
    public void limit(String name, String words) {
        if (options.selects(schema, table, name)) {
            notes.add("The column " + name + " of " + entity() + " " + words);
        }
    }

    /** Adds the next column of a unique index. The primary key comes first. */
    public void unique(String index, String column) {
        indexes.computeIfAbsent(index, unused -> new ArrayList<>()).add(column);
    }

    /** {@code words} go on after the table's name, and end with the remedy. */
    public void refuse(String words) {
        refusal = refusal != null ? refusal : entity() + " " + words;
    }

    /** As {@link #refuse}, for lack of a privilege. */
    public void deny(String words) {
        refusal = entity() + " " + words;
        denied = true;
    }

    boolean isUsable() {
        return assess(false, true).refusal() == null;
    }

    public boolean omits(String column) {
        return omitted.contains(column);
    }

    boolean fills(String column) {
        return filled.contains(column);
    }

    /** The first unique index that tells all rows apart, by columns that are carried. */
    private List<String> key() {
        return indexes.values().stream()
                .filter(index -> index.stream().allMatch(name -> type(name).isPresent() && !nullable.contains(name)))
                .findFirst()
                .orElse(List.of());
    }

    Optional<ColumnType> type(String name) {
        return columns.stream()
                .filter(column -> column.name().equals(name))
                .map(Column::type)
                .findFirst();
    }

    public Shape shape() {
        return new Shape(schema, table, columns, key());
    }

    SourceTable assess(boolean hasChangeTables, boolean logged) {
        List<String> all = new ArrayList<>(notes);
        String reason = refusal;
        if (key().isEmpty()) {
            Optional<String> lost = indexes.values().stream()
                    .limit(1)
                    .flatMap(List::stream)
                    .filter(omitted::contains)
                    .findFirst();
            if (reason == null && lost.isPresent()) {
                reason = entity() + " has the key column " + lost.get()
                        + ", which is not carried. Include that column, or leave"
                        + " the table out with tableExcludeList.";
            } else if (hasChangeTables) {
                all.add(entity()
                        + " has no key, so it can only be copied while nothing writes to it. Give it a primary key.");
            }
        }
        return new SourceTable(shape(), logged, reason, denied, reason == null ? all : List.of());
    }
}
