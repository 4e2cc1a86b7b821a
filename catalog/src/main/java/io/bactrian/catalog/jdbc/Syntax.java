package io.bactrian.catalog.jdbc;

import io.bactrian.Operation;
import io.bactrian.spi.Table;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A product's spelling and limits, as a table that starts from standard SQL. Templates are format strings.
 * A dialect fills it in once, and then only reads it.
 */
public final class Syntax {
    private String open = "\"";
    private String close = "\"";
    private Folding folding = Folding.UPPER;
    private int maxBinds = 2000;
    private int rowsPerInsert = 1;
    private Savepoints savepoints = Savepoints.NONE;
    private String limit = "%s fetch first %d rows only";
    private String updateOne = "";
    private String deleteOne = "";
    private String overriding = "";
    private String createTable = "create table %s (%s)";
    private String createKeyedTable = "";
    private String filler = "";
    private boolean ddlInTransactions = true;
    private boolean likeOnLongText = true;
    private String length = "length(%s)";
    private String primaryKey = "primary key (%s)";
    private String nullable = "";
    private String addColumn = "alter table %s add %s";
    private String createIndex = "create index %s on %s (%s)";
    private String defer = "";
    private String checkDeferred = "";

    /** What becomes of a name that is not quoted. */
    public enum Folding {
        UPPER,
        LOWER,
        NONE
    }

    /** How a savepoint takes the place of the one before. */
    public enum Savepoints {
        /** There are none, or an error may take them away. */
        NONE,
        /** By having its name. */
        REPLACED,
        /** The one before must be released. Both statements can be sent as one. */
        NESTED
    }

    private Syntax() {}

    public static Syntax standard() {
        return new Syntax();
    }

    public Syntax quotes(String opening, String closing) {
        open = opening;
        close = closing;
        return this;
    }

    public Syntax folding(Folding value) {
        folding = value;
        return this;
    }

    public Folding folding() {
        return folding;
    }

    public Syntax maxBinds(int value) {
        maxBinds = value;
        return this;
    }

    public int maxBinds() {
        return maxBinds;
    }

    /** The most rows in one VALUES clause. With 1, inserts are a JDBC batch. */
    public Syntax rowsPerInsert(int value) {
        rowsPerInsert = value;
        return this;
    }

    public int rowsPerInsert() {
        return rowsPerInsert;
    }

    public Syntax savepoints(Savepoints value) {
        savepoints = value;
        return this;
    }

    public Savepoints savepoints() {
        return savepoints;
    }

    /** Of a query and a number of rows. A template that ignores the number leaves it to the driver. */
    public Syntax limit(String template) {
        limit = template;
        return this;
    }

    public String limit(String query, int rows) {
        return format(limit, query, rows);
    }

    /**
     * Of a table, assignments and a condition: statements that change just one of the rows that match. Without them, a
     * change that meets several equal rows is refused.
     */
    public Syntax oneRow(String update, String delete) {
        updateOne = update;
        deleteOne = delete;
        return this;
    }

    /** The template that changes one row; empty if there is none. */
    public String oneRow(Operation operation) {
        return operation == Operation.UPDATE ? updateOne : deleteOne;
    }

    /** What an insert says to set an identity column. */
    public Syntax overriding(String clause) {
        overriding = clause;
        return this;
    }

    public String overriding() {
        return overriding;
    }

    /** Of a name and its elements. */
    public Syntax createTable(String template) {
        createTable = template;
        return this;
    }

    /** As {@link #createTable(String)}, where only another kind of table enforces a key. */
    public Syntax createKeyedTable(String template) {
        createKeyedTable = template;
        return this;
    }

    public String createTable(String name, String elements, boolean keyed) {
        return format(keyed && !createKeyedTable.isEmpty() ? createKeyedTable : createTable, name, elements);
    }

    /** The definition of a column to add, where a table must have one besides its key. */
    public Syntax filler(String definition) {
        filler = definition;
        return this;
    }

    public String filler() {
        return filler;
    }

    /** Tables cannot be created, changed or dropped while a transaction is open. */
    public Syntax ddlOutsideTransactions() {
        ddlInTransactions = false;
        return this;
    }

    boolean ddlInTransactions() {
        return ddlInTransactions;
    }

    /** The type that holds text of any length cannot be tested with LIKE. */
    public Syntax withoutLikeOnLongText() {
        likeOnLongText = false;
        return this;
    }

    public boolean likeOnLongText() {
        return likeOnLongText;
    }

    /** Of a column that holds long text: about how many characters it has. */
    public Syntax lengthOfText(String template) {
        length = template;
        return this;
    }

    public String length(String column) {
        return format(length, column);
    }

    /** Of the key's columns. */
    public Syntax primaryKey(String template) {
        primaryKey = template;
        return this;
    }

    public String primaryKey(List<String> columns) {
        return format(primaryKey, String.join(", ", columns));
    }

    /** What follows the type of a column that takes NULL. */
    public Syntax nullable(String suffix) {
        nullable = suffix;
        return this;
    }

    public String nullable() {
        return nullable;
    }

    /** Of a table and a column's definition. */
    public Syntax addColumn(String template) {
        addColumn = template;
        return this;
    }

    public String addColumn(String table, String definition) {
        return format(addColumn, table, definition);
    }

    /** Of an index, a table and a column; empty if the product has no such indexes. */
    public Syntax createIndex(String template) {
        createIndex = template;
        return this;
    }

    public String createIndex(String name, String table, String column) {
        return format(createIndex, name, table, column);
    }

    /** The statements that put off the checks of deferrable constraints, and that run them. */
    public Syntax deferring(String putOff, String check) {
        defer = putOff;
        checkDeferred = check;
        return this;
    }

    public String defer() {
        return defer;
    }

    public String checkDeferred() {
        return checkDeferred;
    }

    public String quote(String name) {
        return open + name.replace(close, close + close) + close;
    }

    public String quote(String schema, String name) {
        return schema.isEmpty() ? quote(name) : quote(schema) + "." + quote(name);
    }

    public String quote(Table table) {
        return quote(table.schema(), table.name());
    }

    /** A table, as the object of a query, an update or a delete. */
    public String rowsOf(Table table) {
        return (table.heirs() == Table.Heirs.LEFT_ALONE ? "only " : "") + quote(table);
    }

    /** A name as the product would store it, had it not been quoted. */
    public String fold(String name) {
        return switch (folding) {
            case UPPER -> name.toUpperCase(Locale.ROOT);
            case LOWER -> name.toLowerCase(Locale.ROOT);
            case NONE -> name;
        };
    }

    /** The name that something new gets. A plain lower-case one is folded, so that users need not quote it. */
    public String newName(String name) {
        return name.matches("[a-z][a-z0-9_]*") ? fold(name) : name;
    }

    static String format(String template, Object first, Object... rest) {
        return String.format(
                Locale.ROOT,
                template,
                Stream.concat(Stream.of(first), Stream.of(rest)).toArray());
    }
}
