package io.bactrian.sources.internal.mysql;

import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.bactrian.Shape;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The captured tables as they are at the binlog reader's position. It follows the statements that alter them. */
final class BinlogTables {
    /** What these do to rows is not logged. */
    private static final Pattern UNLOGGED = Pattern.compile(
            "\\b(drop|truncate|exchange|discard|import|convert)\\s+(partition|tablespace|table\\s)|^alter\\s+ignore\\b",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern DROPS_DATABASE =
            Pattern.compile("drop\\s+(database|schema)\\b", Pattern.CASE_INSENSITIVE);

    /** The pipeline's entities, as far as the binlog's reader has to do with them. */
    interface Entities {
        /** For a reader that wants only the positions. */
        Entities NONE = new Entities() {
            @Override
            public boolean follows(String entity) {
                return false;
            }

            @Override
            public void doubt(String entity, String reason) {}
        };

        /** Whether a table's changes are wanted: it is an entity, and its snapshot has begun. */
        boolean follows(String entity);

        /** Changes of an entity may be missing from the binlog, or may not have taken effect. */
        void doubt(String entity, String reason);

        /** A new column has values in an entity's old rows, which the binlog does not list. */
        default void filled(String entity, String column) {}

        /** Whether this is the pipeline's own reader, and none beside it. */
        default boolean isPipeline() {
            return false;
        }
    }

    private final MySqlSql sql;
    private final DebeziumOptions options;
    private final MySqlCatalog catalog;
    private final SchemaHistory history;
    private final Entities entities;
    private final boolean ignoreCase;
    private final boolean mariaDb;
    private final Map<String, MySqlTable> tables;

    /** By the bytes of a table map, which every statement repeats. */
    private final Map<ByteBuffer, Optional<RowsEvent>> readers = new HashMap<>();

    private String version;

    BinlogTables(MySqlSql sql, DebeziumOptions options, SchemaHistory history, String version, Entities entities) {
        this.sql = sql;
        this.options = options;
        this.catalog = new MySqlCatalog(sql, options);
        this.history = history;
        this.entities = entities;
        this.version = version;
        this.mariaDb = sql.isMariaDb();
        this.ignoreCase = sql.test("select @@lower_case_table_names <> 0");
        this.tables = ignoreCase ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new HashMap<>();
        tables.putAll(history.tablesAt(version));
        // Their changes are passed over from here on, so they need a new snapshot if they are selected again.
        change(
                List.of(),
                tables.values().stream()
                        .filter(table -> !options.selects(table.schema(), table.name()))
                        .map(MySqlTable::entity)
                        .toList());
    }

    String version() {
        return version;
    }

    Cascades cascades() {
        return new Cascades(catalog.cascades(tables.values()));
    }

    /** What reads the rows that a table map announces; nothing if they are not wanted. */
    Optional<RowsEvent> reader(byte[] tableMap) throws IOException {
        Optional<RowsEvent> known = readers.get(ByteBuffer.wrap(tableMap));
        if (known != null) {
            return known;
        }
        ByteArrayInputStream in = new ByteArrayInputStream(tableMap);
        in.read(8);
        String schema = name(in);
        String name = name(in);
        Optional<RowsEvent> reader = Optional.empty();
        String entity = schema + "." + name;
        byte[] types = in.read(in.readPackedInteger());
        MySqlTable table = options.selects(schema, name) ? find(entity, types).orElse(null) : null;
        if (table != null && table.obstacle(options).isPresent()) {
            entities.doubt(entity, "The binlog holds rows of it that Bactrian cannot read.");
        } else if (table != null) {
            // The optional metadata at the end is not needed, and the client cannot read all of MariaDB's.
            in.read(in.readPackedInteger() + (types.length + 7) / 8);
            byte[] needed = Arrays.copyOf(tableMap, tableMap.length - in.available());
            TableMapEventData map = new TableMapEventDataDeserializer().deserialize(new ByteArrayInputStream(needed));
            Charsets.learn(sql, table.selected(options));
            reader = Optional.of(new RowsEvent(map, table, table.shape(options), new HiddenLabels(sql, table)));
        }
        if (readers.size() > 10_000) {
            readers.clear();
        }
        readers.put(ByteBuffer.wrap(tableMap), reader);
        return reader;
    }

    private static String name(ByteArrayInputStream in) throws IOException {
        String name = new String(in.read(in.readInteger(1)), StandardCharsets.UTF_8);
        in.read(1);
        return name;
    }

    /** A table that the history does not explain is read as it is today, if that fits, and is copied anew either way. */
    private Optional<MySqlTable> find(String entity, byte[] types) {
        Optional<MySqlTable> known = Optional.ofNullable(tables.get(entity)).filter(table -> fits(table, types));
        if (known.isPresent() || !entities.follows(entity)) {
            return known;
        }
        entities.doubt(entity, "The binlog holds rows of it whose definition is not in the schema history.");
        return Optional.ofNullable(catalog.tables().get(entity))
                .map(MySqlCatalog.Entry::table)
                .filter(table -> fits(table, types));
    }

    /** MariaDB logs a hidden column for each long unique index, after the others. */
    private static boolean fits(MySqlTable table, byte[] types) {
        int count = table.columns().size();
        return types.length >= count
                && IntStream.range(0, types.length)
                        .allMatch(i -> i < count ? stores(table.columns().get(i), types[i] & 0xFF) : types[i] == 8);
    }

    /** Whether a column is logged with this code of a type. */
    private static boolean stores(MySqlColumn column, int code) {
        return switch (code) {
            case 1 -> column.type().equals("tinyint");
            case 2 -> column.type().equals("smallint");
            case 3 -> column.type().equals("int");
            case 4 -> column.type().equals("float");
            case 5 -> column.type().equals("double");
            case 8 -> column.type().equals("bigint");
            case 9 -> column.type().equals("mediumint");
            case 10 -> column.type().equals("date");
            case 13 -> column.type().equals("year");
            case 16 -> column.type().equals("bit");
            case 17 -> column.type().equals("timestamp");
            case 18 -> column.type().equals("datetime");
            case 19 -> column.type().equals("time");
            case 245 -> column.type().equals("json");
            case 246 -> column.type().equals("decimal");
            default ->
                switch (column.kind()) {
                    case CHAR, TEXT, BINARY, UUID, OTHER -> true;
                    default -> false;
                };
        };
    }

    /** The captured tables whose names a statement holds. */
    List<MySqlTable> namedIn(String statement, String database) {
        String text = statement.toLowerCase(Locale.ROOT);
        return tables.values().stream()
                .filter(table -> holds(text, table.name())
                        && (table.schema().equalsIgnoreCase(database) || holds(text, table.schema())))
                .toList();
    }

    private static boolean holds(String text, String name) {
        String word = name.toLowerCase(Locale.ROOT).replace("`", "``");
        return text.contains(word)
                && Pattern.compile("(?<![\\w$])" + Pattern.quote(word) + "(?![\\w$])")
                        .matcher(text)
                        .find();
    }

    /** Follows a statement about tables, and returns those that it has emptied. */
    List<Shape> follow(String statement, String database) {
        Ddl ddl = read(statement, database);
        ddl.gone()
                .forEach(entity -> entities.doubt(
                        entity,
                        "Its table was dropped, renamed or replaced at the source, or altered in a way"
                                + " that Bactrian cannot follow. It is copied anew once a table has that name."));
        if (statement.regionMatches(true, 0, "alter", 0, 5)
                && UNLOGGED.matcher(statement).find()) {
            namedIn(statement, database)
                    .forEach(table -> entities.doubt(
                            table.entity(),
                            "An ALTER TABLE has added or removed rows, which the binlog does not list."));
        }
        ddl.filled()
                .forEach((table, columns) -> columns.forEach(column -> {
                    if (options.selects(table.schema(), table.name(), column)) {
                        entities.filled(table.entity(), column);
                    }
                }));
        change(ddl.altered(), ddl.gone());
        return ddl.truncated().stream().map(table -> table.shape(options)).toList();
    }

    private Ddl read(String statement, String database) {
        Ddl nothing = new Ddl();
        if (DROPS_DATABASE.matcher(statement).lookingAt()) {
            String text = statement.toLowerCase(Locale.ROOT);
            tables.values().stream()
                    .filter(table -> holds(text, table.schema()))
                    .forEach(table -> nothing.gone().add(table.entity()));
            return nothing;
        }
        List<MySqlTable> named = namedIn(statement, database);
        return named.isEmpty() ? nothing : Ddl.parse(statement, database, named, ignoreCase, mariaDb);
    }

    /** Doubts those of the catalog's entities that have no definition here. */
    void doubtUnknown(Collection<String> catalogued) {
        catalogued.stream()
                .filter(entity -> !tables.containsKey(entity))
                .forEach(entity -> entities.doubt(
                        entity, "Its changes were not followed for a while, or the table was created anew."));
    }

    /** Takes the catalog's word for each table. The reader must be where the catalog was read. */
    void compare(Collection<MySqlCatalog.Entry> catalogued) {
        List<MySqlTable> differing = new ArrayList<>();
        for (MySqlCatalog.Entry entry : catalogued) {
            MySqlTable table = entry.table();
            MySqlTable known = tables.get(table.entity());
            if (known == null) {
                continue;
            }
            if (!known.readsLike(table)) {
                entities.doubt(table.entity(), "Its table was altered in a way that the binlog does not tell.");
                differing.add(table);
            } else if (!known.shape(options).equals(table.shape(options))
                    || !known.charset().equals(table.charset())) {
                differing.add(table);
            }
        }
        change(differing, List.of());
    }

    private void change(List<MySqlTable> altered, List<String> gone) {
        if (!altered.isEmpty() || !gone.isEmpty()) {
            version = history.add(new SchemaHistory.Version(version, altered, gone));
            gone.forEach(tables::remove);
            altered.forEach(table -> tables.put(table.entity(), table));
        }
        readers.clear();
    }
}
