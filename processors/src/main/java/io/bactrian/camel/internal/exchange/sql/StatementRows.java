package io.bactrian.camel.internal.exchange.sql;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ConfigurationException;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.camel.internal.exchange.rows.Cells;
import io.bactrian.camel.internal.exchange.rows.ChangeMaker;
import io.bactrian.camel.internal.exchange.rows.MapRows;
import io.bactrian.camel.internal.exchange.rows.TargetTables;
import io.bactrian.camel.internal.exchange.sql.Insert.Source;
import io.bactrian.camel.internal.exchange.sql.UserSql.Call;
import io.bactrian.catalog.internal.envelope.Untyped;
import io.bactrian.internal.DatePattern;
import io.bactrian.internal.Values;
import io.bactrian.internal.options.MappingOptions;
import io.bactrian.internal.options.Spelling;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * Makes rows of the calls that one exchange would make of the user's statement. A row has the columns whose values the
 * statement shows, by which the strategies decide. Beside them it carries the call itself, in columns that no table has,
 * so that a backlog can replay it without the exchange.
 */
public final class StatementRows implements ChangeMaker {
    private static final String SQL = "?";
    private static final String FIELD = "?:";

    private final Function<@Nullable Object, Call> binder;
    private final Exchange exchange;
    private final Inserts inserts;
    private final TargetTables tables;
    private final boolean upserts;
    private final boolean sent;
    private final Map<List<?>, Shape> shapes = new HashMap<>();

    /** {@code upserts}: whether there is an {@code upsertUri}. */
    StatementRows(UserSql endpoint, Exchange exchange, Inserts inserts, TargetTables tables, boolean upserts) {
        this.binder = endpoint.binder(exchange);
        this.exchange = exchange;
        this.inserts = inserts;
        this.tables = tables;
        this.upserts = upserts;
        this.sent = endpoint.takesStatements();
    }

    /** The call that a row carries. A value that the source did not send is {@link Row#ABSENT}. */
    static Call call(Row row) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int at = row.shape().indexOf(SQL + 0); at >= 0; at = row.shape().indexOf(SQL + values.size())) {
            values.add(row.value(at));
        }
        return new Call(String.valueOf(row.get(SQL)), values);
    }

    static boolean carriesCall(@Nullable Row row) {
        return row != null && row.containsKey(SQL);
    }

    /** Leaves out the columns that carry a call. */
    @Override
    public Shape columns(Shape shape) {
        int call = shape.indexOf(SQL);
        return call < 0
                ? shape
                : new Shape(shape.schema(), shape.table(), shape.columns().subList(0, call), shape.key());
    }

    /** The source's own row of a change, whether or not it was made from a call. */
    static Map<String, Object> fields(Change change) {
        if (!carriesCall(change.after())) {
            return change.row();
        }
        Map<String, Object> fields = new LinkedHashMap<>();
        change.row().forEach((name, value) -> {
            if (name.startsWith(FIELD)) {
                fields.put(name.substring(FIELD.length()), value);
            }
        });
        return fields;
    }

    /** The column that each value of a statement goes into; null where the table has none. */
    static List<@Nullable TableColumn> columns(Insert insert, Table table) {
        List<@Nullable TableColumn> columns = new ArrayList<>();
        for (int i = 0; i < insert.values().size(); i++) {
            int position = insert.columns().isEmpty()
                    ? i
                    : i < insert.columns().size()
                            ? table.indexOf(insert.columns().get(i))
                            : -1;
            columns.add(
                    position >= 0 && position < table.columns().size()
                            ? table.columns().get(position)
                            : null);
        }
        return columns;
    }

    /** One for each row of the statement that the item makes. */
    @Override
    public List<Change> inserts(@Nullable Object item, Transaction transaction) {
        if (Cells.isEmptyRow(item) && exchange.getIn().getBody() instanceof Collection) {
            return List.of();
        }
        Call call = binder.apply(item);
        List<Insert> rows = read(call);
        Shape entity = rows.isEmpty() || !tables.options().defaults().table().contains("${")
                ? MapRows.entity(tables)
                : new Shape("", rows.get(0).table(), List.of(), List.of());
        if (rows.isEmpty()) {
            return List.of(Change.insert(row(entity, call, null, item, true), transaction));
        }
        List<Change> changes = new ArrayList<>();
        for (Insert insert : rows) {
            List<@Nullable Object> own = call.values().subList(insert.offset(), insert.offset() + insert.parameters());
            changes.add(Change.insert(row(entity, new Call(insert.sql(), own), insert, item, true), transaction));
        }
        return changes;
    }

    private List<Insert> read(Call call) {
        List<Insert> rows = inserts.read(call.sql());
        if (sent) {
            SentStatements.requireOneInsert(call.sql(), rows);
        }
        return rows;
    }

    /** Each image of the row becomes what the statement would write. */
    @Override
    public Change adapt(Change change) {
        Row before = change.before() == null ? null : adapt(change.before(), false);
        Row after = change.after() == null ? null : adapt(change.after(), change.operation() == Operation.INSERT);
        Shape shape = after != null
                ? after.shape()
                : before != null
                        ? before.shape()
                        : new Shape(change.shape().schema(), change.shape().table(), keyColumns(change), List.of());
        return new Change(shape, change.operation(), before, after, change.transaction());
    }

    /** A truncate has no row, and only needs a shape that its table fits. */
    private List<Column> keyColumns(Change truncate) {
        return tables.key(truncate.shape()).stream()
                .map(name -> new Column(name, Values.typeOf(null)))
                .toList();
    }

    private Row adapt(Row source, boolean inserting) {
        Map<String, @Nullable Object> item = new LinkedHashMap<>();
        for (Column column : source.shape().columns()) {
            item.put(column.name(), source.containsKey(column.name()) ? source.get(column.name()) : UnsentValue.VALUE);
        }
        Call call = binder.apply(item);
        List<Insert> rows = read(call);
        if (rows.size() > 1) {
            throw new ConfigurationException("The statement inserts several rows for one change. Make it insert one.");
        }
        return row(source.shape(), call, rows.isEmpty() ? null : rows.get(0), source, inserting);
    }

    private Row row(Shape entity, Call given, @Nullable Insert insert, @Nullable Object item, boolean inserting) {
        boolean stored = item instanceof Row;
        Table table = tables.require(entity);
        Call call = insert == null
                ? given
                : withCells(
                        insert,
                        given,
                        table,
                        tables.options().of(entity.entity()).mapping(),
                        stored);
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        if (insert != null) {
            shown(insert, call, table, stored, values);
        } else {
            named(entity, item, table, stored, values);
        }
        List<String> filled = List.copyOf(values.keySet());
        List<String> key = tables.key(entity, filled::contains);
        if (insert != null) {
            refuseComputedKey(insert, table, key);
        }
        boolean computes = insert == null
                ? !Inserts.passesParameters(call.sql())
                : insert.values().stream()
                        .anyMatch(value -> value.source() == Source.COMPUTED
                                && !call.values()
                                        .subList(value.from(), value.to())
                                        .contains(UnsentValue.VALUE));
        if (!key.isEmpty() && (computes || (upserts && inserting))) {
            fillOneMore(table, key, values);
        }
        values.put(SQL, call.sql());
        for (int i = 0; i < call.values().size(); i++) {
            Object value = call.values().get(i);
            values.put(SQL + i, value instanceof UnsentValue ? Row.ABSENT : stored ? Values.normalize(value) : value);
        }
        if (upserts && item instanceof Row source) {
            source.forEach((name, value) -> values.put(FIELD + name, value));
        }
        List<String> names = List.copyOf(values.keySet());
        Shape shape = shapes.computeIfAbsent(
                List.of(entity.entity(), names),
                unused -> new Shape(
                        entity.schema(),
                        entity.table(),
                        names.stream().map(name -> column(table, name)).toList(),
                        key));
        return Row.of(shape, values.values().toArray());
    }

    /**
     * Reads the text that goes straight into a column: an empty cell is NULL, a date is as {@code dateFormat} says, and
     * a number is bound as the number that its key is looked up by. All else is left to the user's statement.
     */
    private static Call withCells(Insert insert, Call call, Table table, MappingOptions options, boolean stored) {
        List<@Nullable Object> parameters = new ArrayList<>(call.values());
        List<@Nullable TableColumn> columns = columns(insert, table);
        for (int i = 0; i < columns.size(); i++) {
            Insert.Value value = insert.values().get(i);
            TableColumn column = columns.get(i);
            if (column == null
                    || value.source() != Source.PARAMETER
                    || !(parameters.get(value.from()) instanceof String text)) {
                continue;
            }
            if (!stored && Cells.isNull(text, column)) {
                parameters.set(value.from(), null);
            } else if (!stored
                    && options.dateFormat() != null
                    && DatePattern.appliesTo(column.type().kind())) {
                parameters.set(value.from(), Cells.read(text, column, options));
            } else if (TargetTables.typed(text.strip(), column) instanceof Number number) {
                parameters.set(value.from(), value.text().equals("?") ? number : text.strip());
            }
        }
        return new Call(call.sql(), parameters);
    }

    /** The value of such a key is not known before the row is written, so no duplicate could be looked up. */
    private static void refuseComputedKey(Insert insert, Table table, List<String> key) {
        List<@Nullable TableColumn> columns = columns(insert, table);
        List<String> sought = !key.isEmpty()
                ? key
                : table.uniqueIndexes().stream()
                        .filter(UniqueIndex::plain)
                        .flatMap(index -> index.columns().stream())
                        .toList();
        for (String name : sought) {
            int at = table.indexOf(name) < 0
                    ? -1
                    : columns.indexOf(table.columns().get(table.indexOf(name)));
            Insert.Value value = at < 0 ? null : insert.values().get(at);
            if (value != null && value.source() == Source.COMPUTED && value.to() > value.from()) {
                throw new ConfigurationException(
                        Values.oneLine(
                                "The statement computes the key column " + name + " of "
                                        + table.id() + ", as " + value.text()
                                        + ", so its duplicates cannot be looked up. Compute the"
                                        + " value in the route and pass it as a plain parameter, or set keyColumns to other unique columns."));
            }
        }
    }

    /** Refuses a statement whose table or columns are not there, or whose key cannot be looked up. */
    static void check(Insert insert, TargetTables tables, Shape entity, Table table) {
        requireSameTable(insert, tables, table, false);
        List<@Nullable TableColumn> columns = columns(insert, table);
        List<String> plain = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            TableColumn column = columns.get(i);
            Source source = insert.values().get(i).source();
            if (column == null && i < insert.columns().size()) {
                String name = insert.columns().get(i);
                throw new ConfigurationException("The statement names the column " + name + ", which " + table.id()
                        + " lacks."
                        + Spelling.suggestion(
                                name,
                                table.columns().stream().map(TableColumn::name).toList()));
            } else if (column != null && (source == Source.PARAMETER || source == Source.LITERAL)) {
                plain.add(column.name());
            }
        }
        refuseComputedKey(insert, table, tables.key(entity, plain::contains));
    }

    private static Column column(Table table, String name) {
        int position = table.indexOf(name);
        return new Column(
                name,
                position < 0
                        ? Values.typeOf(null)
                        : table.columns().get(position).type());
    }

    private void shown(Insert insert, Call call, Table table, boolean stored, Map<String, @Nullable Object> values) {
        requireSameTable(insert, tables, table, sent);
        List<@Nullable TableColumn> columns = columns(insert, table);
        for (int i = 0; i < columns.size(); i++) {
            Insert.Value value = insert.values().get(i);
            TableColumn column = columns.get(i);
            if (column != null && value.source() == Source.PARAMETER) {
                values.put(column.name(), seen(call.values().get(value.from()), column, stored));
            } else if (column != null && value.source() == Source.LITERAL) {
                values.put(column.name(), seen(value.literal(), column, stored));
            }
        }
    }

    /** The route's own statement may insert into a view, whose table the option names. */
    private static void requireSameTable(Insert insert, TargetTables tables, Table table, boolean sent) {
        Optional<Table> own = tables.describer().apply(insert.table(), TargetTables.named(insert.table()));
        boolean same = own.filter(found -> found.id().equals(table.id())).isPresent();
        if (!same
                && (sent
                        || own.filter(found -> !found.uniqueIndexes().isEmpty()).isPresent())) {
            throw new ConfigurationException(Values.oneLine("The statement inserts into "
                    + own.map(Table::id).orElse(insert.table()) + ", but the option table names " + table.id()
                    + ". Correct it, or leave it out."));
        }
    }

    /** A statement of another form shows nothing, so the body's fields are taken to be named as the columns are. */
    private void named(
            Shape entity, @Nullable Object item, Table table, boolean stored, Map<String, @Nullable Object> values) {
        Map<?, ?> fields = item instanceof Map<?, ?> map ? map : Collections.emptyMap();
        fields.forEach((name, value) -> {
            int position = table.indexOf(Cells.name(name));
            if (position >= 0) {
                TableColumn column = table.columns().get(position);
                values.put(column.name(), seen(value, column, stored));
            }
        });
        for (String name : tables.key(entity)) {
            int position = table.indexOf(name);
            Object header = exchange.getIn().getHeader(name);
            if (position >= 0 && header != null) {
                TableColumn column = table.columns().get(position);
                values.putIfAbsent(column.name(), seen(header, column, stored));
            }
        }
    }

    /** An overwrite that sets no column would not be written, although the statement has more to set than it shows. */
    private static void fillOneMore(Table table, List<String> key, Map<String, @Nullable Object> values) {
        List<Integer> keyed = key.stream().map(table::indexOf).toList();
        if (values.keySet().stream().allMatch(name -> keyed.contains(table.indexOf(name)))) {
            IntStream.range(0, table.columns().size())
                    .filter(position -> !keyed.contains(position))
                    .mapToObj(table.columns()::get)
                    .filter(column -> column.access() == TableColumn.Access.WRITABLE)
                    .min(Comparator.comparing(column -> table.uniqueIndexes().stream()
                            .anyMatch(index -> index.columns().contains(column.name()))))
                    .ifPresent(column -> values.put(column.name(), null));
        }
    }

    /** What a parameter will be in its column. A driver takes a time without a zone to be in the JVM's. */
    private static @Nullable Object seen(@Nullable Object value, TableColumn column, boolean atUtc) {
        try {
            Object plain = value == null ? null : Untyped.plain(value);
            if (!atUtc && column.type().kind() == ColumnType.Kind.INSTANT) {
                Object time = plain instanceof String text ? Values.parse(text, ColumnType.Kind.TIMESTAMP) : plain;
                plain = value instanceof java.sql.Timestamp exact
                        ? Values.normalize(exact.toInstant())
                        : time instanceof LocalDateTime wall
                                ? Values.normalize(wall.atZone(ZoneId.systemDefault()))
                                : plain;
            } else if (value != null && value.getClass() == java.util.Date.class) {
                plain = LocalDateTime.ofInstant(((java.util.Date) value).toInstant(), ZoneId.systemDefault());
            }
            return TargetTables.typed(plain, column);
        } catch (IllegalArgumentException onlyTheDriverKnowsIt) {
            return Row.ABSENT;
        }
    }
}
