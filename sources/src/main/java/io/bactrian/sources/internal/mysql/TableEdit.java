package io.bactrian.sources.internal.mysql;

import io.bactrian.internal.source.Alteration.Partition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The clauses of one ALTER TABLE, or the columns of a CREATE TABLE as edits of a table with none. As in the server, the
 * clauses take effect together: DROP, CHANGE and RENAME use the old names, and AFTER and keys use the new ones.
 */
final class TableEdit {
    /** These change no column and no row. */
    private static final String[] HARMLESS = ("algorithm,lock,force,alter,enable keys,disable keys,with validation,"
                    + "without validation,upgrade partitioning,remove partitioning,secondary_load,secondary_unload,"
                    + "coalesce partition,reorganize partition,rebuild partition,optimize partition,"
                    + "analyze partition,check partition,order by,partition by")
            .split(",", -1);

    /** A table option may go without "=". */
    private static final String[] OPTIONS = ("default,character set,char set,charset,collate,engine,comment,"
                    + "auto_increment,avg_row_length,checksum,table_checksum,page_checksum,compression,connection,"
                    + "data directory,index directory,delay_key_write,encryption,insert_method,key_block_size,max_rows,"
                    + "min_rows,pack_keys,password,row_format,stats_auto_recalc,stats_persistent,stats_sample_pages,"
                    + "tablespace,storage,transactional,union,autoextend_size,engine_attribute,secondary_engine,"
                    + "secondary_engine_attribute")
            .split(",", -1);

    private static final String[] OTHER_INDEXES = ("index,key,fulltext,spatial,vector index,vector key,vector (,"
                    + "foreign key,check,period for,period if")
            .split(",", -1);

    /**
     * What the statement has made of a table.
     *
     * @param origins the old name of each column that was there before, by its new name
     * @param rewritten why a column has values that the binlog does not list, by its new name
     * @param reordered whether the key, or the order of its values, may be another
     */
    record Result(
            MySqlTable before,
            MySqlTable after,
            Map<String, String> origins,
            Map<String, String> rewritten,
            List<Partition> partitions,
            boolean reordered) {}

    /** A column on its way: where it comes from, if it is not new, and how it is declared now, if it is. */
    private record Slot(
            String name,
            @Nullable MySqlColumn old,
            @Nullable ColumnDeclaration declared) {}

    private record Unique(String index, List<String> columns) {}

    private final MySqlTable table;
    private final LoggedStatement statement;
    private final Supplier<String> databaseCharset;
    private final Set<String> dropped = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Slot> changed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Slot> declared = new ArrayList<>();
    private final Map<String, List<String>> keptUniques = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Unique> addedUniques = new ArrayList<>();
    private final List<Partition> partitions = new ArrayList<>();
    private String charset;
    private String conversion = "";

    TableEdit(MySqlTable table, LoggedStatement statement, Supplier<String> databaseCharset) {
        this.table = table;
        this.statement = statement;
        this.databaseCharset = databaseCharset;
        this.charset = table.charset();
        keptUniques.putAll(table.uniques());
    }

    void clause(SqlTokens tokens) {
        if (tokens.at("add system versioning", "drop system versioning")) {
            throw new SqlTokens.NotUnderstoodException("its system versioning");
        } else if (tokens.at(HARMLESS)) {
            return;
        }
        if (tokens.accept("add partition")) {
            addPartitions(tokens);
        } else if (tokens.accept("add")) {
            add(tokens);
        } else if (tokens.accept("drop")) {
            drop(tokens);
        } else if (tokens.at("modify", "change")) {
            change(tokens);
        } else if (tokens.accept("rename column")) {
            renameColumn(tokens);
        } else if (tokens.accept("rename index", "rename key")) {
            tokens.accept("if exists");
            List<String> columns = keptUniques.remove(tokens.name());
            if (columns != null && tokens.accept("to")) {
                keptUniques.put(tokens.name(), columns);
            }
        } else if (tokens.accept("convert to")) {
            options(tokens);
            conversion = charset;
        } else if (tokens.at(OPTIONS) || tokens.keyword(1).equals("=")) {
            options(tokens);
        } else {
            throw tokens.unknown();
        }
    }

    /** Reads table options, of which only the character set matters. */
    void options(SqlTokens tokens) {
        while (!tokens.atEnd() && !tokens.at("partition by", "select", "as", "ignore", "replace")) {
            if (tokens.at("with system versioning")) {
                throw new SqlTokens.NotUnderstoodException("its system versioning");
            } else if (tokens.accept("character set", "char set", "charset")) {
                tokens.accept("=");
                charset = tokens.accept("default") ? databaseCharset.get() : ColumnDeclaration.charset(tokens.name());
            } else if (tokens.accept("collate")) {
                tokens.accept("=");
                charset = ColumnDeclaration.charsetOfCollation(tokens.name(), charset);
            } else {
                tokens.skip();
            }
        }
    }

    /** Reads what follows ADD, or one item of a CREATE TABLE. */
    void add(SqlTokens tokens) {
        String constraint = "";
        if (tokens.accept("constraint")) {
            tokens.accept("if not exists");
            constraint = tokens.at("primary key", "unique", "foreign key", "check") ? "" : tokens.name();
        }
        if (tokens.accept("primary key")) {
            addUnique(tokens, MySqlTable.PRIMARY);
        } else if (tokens.accept("unique key", "unique index", "unique")) {
            addUnique(tokens, constraint);
        } else if (!tokens.at(OTHER_INDEXES)) {
            tokens.accept("column");
            boolean ifAbsent = tokens.accept("if not exists");
            for (SqlTokens item : tokens.at("(") ? tokens.list() : List.of(tokens)) {
                if (item.at("constraint", "primary key", "unique") || item.at(OTHER_INDEXES)) {
                    add(item);
                } else {
                    addColumn(new ColumnDeclaration(item, statement), ifAbsent);
                }
            }
        }
    }

    /** Only RANGE and LIST partitions decide which rows a table takes. */
    private void addPartitions(SqlTokens tokens) {
        tokens.accept("if not exists");
        tokens.accept("no_write_to_binlog", "local");
        for (SqlTokens partition : tokens.at("(") ? tokens.list() : List.<SqlTokens>of()) {
            partition.accept("partition");
            String name = partition.name();
            String bound = partition.at("values in") ? "VALUES IN " : "VALUES LESS THAN ";
            if (partition.accept("values in", "values less than")) {
                partitions.add(new Partition(name, "", "mysql", bound + partition.expression()));
            }
        }
    }

    private void addColumn(ColumnDeclaration column, boolean ifAbsent) {
        if (!ifAbsent || (table.find(column.name).isEmpty() && indexOf(declared, column.name) < 0)) {
            declare(new Slot(column.name, null, column), column);
        }
    }

    private void declare(Slot slot, ColumnDeclaration column) {
        declared.add(slot);
        if (column.primary || column.unique) {
            addedUniques.add(new Unique(column.primary ? MySqlTable.PRIMARY : "", List.of(column.name)));
        }
    }

    private void addUnique(SqlTokens tokens, String constraint) {
        boolean primary = constraint.equals(MySqlTable.PRIMARY);
        boolean ifAbsent = tokens.accept("if not exists");
        String index = primary || tokens.at("(", "using") ? constraint : tokens.name();
        while (!tokens.at("(")) {
            tokens.skip();
        }
        addUnique(index, tokens.list(), ifAbsent);
    }

    /** An index on an expression or on a column's beginning identifies no row, unless it is the primary key. */
    void addUnique(String index, List<SqlTokens> parts, boolean ifAbsent) {
        boolean primary = index.equals(MySqlTable.PRIMARY);
        List<String> columns = new ArrayList<>();
        for (SqlTokens part : parts) {
            if (part.at("(") || (!primary && part.keyword(1).equals("(")) || part.holds("without overlaps")) {
                return;
            }
            columns.add(part.column());
        }
        if (!ifAbsent || !keptUniques.containsKey(index.isEmpty() ? columns.get(0) : index)) {
            addedUniques.add(new Unique(index, columns));
        }
    }

    private void drop(SqlTokens tokens) {
        if (tokens.accept("primary key")) {
            dropIndex(MySqlTable.PRIMARY);
        } else if (tokens.accept("index", "key", "constraint")) {
            tokens.accept("if exists");
            dropIndex(tokens.name());
        } else if (!tokens.at("foreign key", "check", "period for", "period if")) {
            tokens.accept("column");
            boolean ifPresent = tokens.accept("if exists");
            existing(tokens.column(), ifPresent).ifPresent(column -> dropped.add(column.name()));
        }
    }

    void dropIndex(String index) {
        keptUniques.remove(index);
    }

    private void change(SqlTokens tokens) {
        boolean renames = tokens.accept("change");
        if (!renames) {
            tokens.skip();
        }
        tokens.accept("column");
        boolean ifPresent = tokens.accept("if exists");
        String from = renames ? tokens.column() : null;
        ColumnDeclaration column = new ColumnDeclaration(tokens, statement);
        existing(from != null ? from : column.name, ifPresent).ifPresent(old -> {
            Slot slot = new Slot(column.name, old, column);
            changed.put(old.name(), slot);
            declare(slot, column);
        });
    }

    private void renameColumn(SqlTokens tokens) {
        boolean ifPresent = tokens.accept("if exists");
        Optional<MySqlColumn> old = existing(tokens.column(), ifPresent);
        tokens.accept("to");
        String name = tokens.column();
        old.ifPresent(column -> changed.put(column.name(), new Slot(name, column, null)));
    }

    private Optional<MySqlColumn> existing(String name, boolean ifPresent) {
        Optional<MySqlColumn> column = table.find(name);
        if (column.isEmpty() && !ifPresent) {
            throw new SqlTokens.NotUnderstoodException("the column " + name);
        }
        return column;
    }

    Result result() {
        charset = charset.isEmpty() ? databaseCharset.get() : charset;
        List<Slot> slots = arrange();
        Map<String, List<String>> uniques = uniques(slots);
        boolean strict = statement.strict();
        List<MySqlColumn> columns = new ArrayList<>();
        Map<String, String> origins = new LinkedHashMap<>();
        Map<String, String> rewritten = new LinkedHashMap<>();
        for (Slot slot : slots) {
            MySqlColumn column = column(
                    slot, uniques.getOrDefault(MySqlTable.PRIMARY, List.of()).contains(slot.name));
            columns.add(column);
            if (slot.old != null) {
                origins.put(slot.name, slot.old.name());
            }
            effect(slot, column, strict).ifPresent(reason -> rewritten.put(slot.name, reason));
        }
        MySqlTable after = table.edited(charset, columns, uniques, origins);
        boolean reordered = !after.key().equals(table.key())
                || !conversion.isEmpty()
                || table.key().stream().anyMatch(changed::containsKey);
        return new Result(table, after, origins, rewritten, partitions, reordered);
    }

    private List<Slot> arrange() {
        List<Slot> slots = new ArrayList<>();
        table.columns().stream()
                .filter(column -> !dropped.contains(column.name()))
                .forEach(column ->
                        slots.add(changed.getOrDefault(column.name(), new Slot(column.name(), column, null))));
        for (Slot slot : declared) {
            String after = Objects.requireNonNull(slot.declared).after;
            if (after != null) {
                slots.remove(slot);
                int place = after.isEmpty() ? 0 : indexOf(slots, after) + 1;
                if (place == 0 && !after.isEmpty()) {
                    throw new SqlTokens.NotUnderstoodException("the column " + after);
                }
                slots.add(place, slot);
            } else if (slot.old == null) {
                slots.add(slot);
            }
        }
        for (int i = 0; i < slots.size(); i++) {
            if (indexOf(slots, slots.get(i).name) != i) {
                throw new SqlTokens.NotUnderstoodException("the column " + slots.get(i).name);
            }
        }
        return slots;
    }

    private static int indexOf(List<Slot> slots, String name) {
        for (int i = 0; i < slots.size(); i++) {
            if (slots.get(i).name.equalsIgnoreCase(name)) {
                return i;
            }
        }
        return -1;
    }

    /** An index follows its columns' renames. It loses a dropped column, unless a new one takes that name. */
    private Map<String, List<String>> uniques(List<Slot> slots) {
        Map<String, String> names = new HashMap<>();
        changed.forEach((old, slot) -> names.put(old, slot.name));
        Map<String, List<String>> uniques = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        keptUniques.forEach((index, columns) -> uniques.put(
                index,
                columns.stream().map(name -> names.getOrDefault(name, name)).toList()));
        for (Unique added : addedUniques) {
            String index = added.index.isEmpty() ? added.columns.get(0) : added.index;
            for (int n = 2; added.index.isEmpty() && uniques.containsKey(index); n++) {
                index = added.columns.get(0) + "_" + n;
            }
            uniques.putIfAbsent(index, added.columns);
        }
        uniques.replaceAll((index, columns) -> columns.stream()
                .map(name -> indexOf(slots, name))
                .filter(position -> position >= 0)
                .map(position -> slots.get(position).name)
                .toList());
        uniques.values().removeIf(List::isEmpty);
        return uniques;
    }

    private MySqlColumn column(Slot slot, boolean inPrimaryKey) {
        MySqlColumn column = slot.declared != null
                ? slot.declared.column(charset)
                : Objects.requireNonNull(slot.old).named(slot.name);
        if (conversion.equals("binary")) {
            throw new SqlTokens.NotUnderstoodException("its conversion to binary");
        } else if (!conversion.isEmpty()) {
            column = column.in(conversion);
        }
        return inPrimaryKey ? column.notNull() : column;
    }

    private Optional<String> effect(Slot slot, MySqlColumn column, boolean strict) {
        if (slot.old == null) {
            boolean reused = table.find(slot.name).isPresent() || table.hasRetired(slot.name);
            return Objects.requireNonNull(slot.declared).fills() || column.required()
                    ? Optional.of("The new column " + slot.name + " has values in the rows that were there")
                    : Optional.of("The new column " + slot.name + " has the name of an earlier one")
                            .filter(unused -> reused);
        } else if (table.hasRetired(slot.name) || dropped.contains(slot.name)) {
            return Optional.of("The column " + slot.old.name() + " has taken the name of an earlier one");
        } else if (slot.declared != null && column.generated()) {
            return Optional.of("The generated column " + slot.name + " was computed anew");
        }
        // An older history does not tell that a key's columns are NOT NULL.
        MySqlColumn old = table.key().contains(slot.old.name()) ? slot.old.notNull() : slot.old;
        return ColumnConversion.effect(old, column, strict).map(how -> "The column " + slot.name + " " + how);
    }
}
