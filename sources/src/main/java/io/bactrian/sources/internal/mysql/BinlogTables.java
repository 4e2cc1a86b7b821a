package io.bactrian.sources.internal.mysql;

import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.bactrian.Change;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The captured tables as they are at the binlog reader's position. It follows the statements that alter them. */
final class BinlogTables {
    /** The pipeline's entities, as far as the binlog's reader has to do with them. */
    interface Entities {
        /** For a reader that wants only the positions. */
        Entities NONE = new Entities() {
            @Override
            public boolean follows(String entity) {
                return false;
            }

            @Override
            public void reload(String entity, String reason) {}
        };

        /** Whether a table's changes are wanted: it is an entity, and its snapshot has begun. */
        boolean follows(String entity);

        /** Changes of an entity may be missing from the binlog, or may not have taken effect. */
        void reload(String entity, String reason);

        /** Nothing shows that an entity has changed unseen, and nothing rules it out. */
        default void doubt(String entity, String reason) {}

        /** A change of an entity cannot be read, and is left out. */
        default void undecodable(String entity, String reason) {
            reload(entity, reason);
        }

        /** Whether an entity's snapshot is to go on after some key. */
        default boolean isHalfCopied(String entity) {
            return false;
        }

        /** A statement about tables starts at this position. */
        default void altering(LoggedStatement statement, BinlogPosition position) {}

        /** A row of any table was deleted or updated with foreign keys on. {@code change} is null if it is not captured. */
        default void mayCascade(String table, boolean delete, @Nullable Change change) {}

        /** Whether this is the pipeline's own reader, and none beside it. */
        default boolean isPipeline() {
            return false;
        }
    }

    /** The table that a table map announces, and what reads its rows if they are wanted. */
    record Mapped(String entity, @Nullable RowsEvent rows) {}

    private final MySqlSql sql;
    private final DebeziumOptions options;
    private final MySqlCatalog catalog;
    private final SchemaHistory history;
    private final Entities entities;

    /** The server's lower_case_table_names: 1 stores names in lower case, and 2 only compares them so. */
    private final int lowerCase;

    private final Map<String, MySqlTable> tables;

    /** By the bytes of a table map, which every statement repeats. */
    private final Map<ByteBuffer, Mapped> readers = new HashMap<>();

    /** What has changed since the last version. */
    private final Set<String> unsaved = new TreeSet<>();

    /** The entities that statements have changed since the catalog was read. */
    private final Set<String> moving = new HashSet<>();

    private String version;

    BinlogTables(MySqlSql sql, DebeziumOptions options, SchemaHistory history, String version, Entities entities) {
        this.sql = sql;
        this.options = options;
        this.catalog = new MySqlCatalog(sql, options);
        this.history = history;
        this.entities = entities;
        this.version = version;
        this.lowerCase = Integer.parseInt(sql.value("select @@lower_case_table_names"));
        this.tables = lowerCase != 0 ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new HashMap<>();
        tables.putAll(history.tablesAt(version));
        // Their changes are passed over from here on, so they need a new snapshot if they are selected again.
        List.copyOf(tables.values()).stream()
                .map(MySqlTable::tableName)
                .filter(name -> !tracks(name))
                .forEach(this::forget);
    }

    /** The id of the definitions as they are now. They are stored if they have changed. */
    String version() {
        if (!unsaved.isEmpty()) {
            version = history.add(new SchemaHistory.Version(
                    version,
                    unsaved.stream().map(tables::get).filter(Objects::nonNull).toList(),
                    unsaved.stream()
                            .filter(entity -> !tables.containsKey(entity))
                            .toList()));
            unsaved.clear();
        }
        return version;
    }

    Cascades cascades() {
        return new Cascades(catalog.cascades(all()));
    }

    /** The tables that exist. */
    List<MySqlTable> all() {
        return tables.values().stream().filter(table -> !table.gone()).toList();
    }

    /** The last definition under a name, also if that table is gone. */
    Optional<MySqlTable> last(TableName name) {
        return Optional.ofNullable(tables.get(name.entity()));
    }

    /** A name in a statement, as the catalog has it. */
    TableName spelled(TableName name) {
        return last(name).map(MySqlTable::tableName).orElse(lowerCase == 1 ? name.inLowerCase() : name);
    }

    /** Whether a table's definition is kept: it is captured, or may soon take the place of one that is. */
    boolean tracks(TableName name) {
        return options.selects(name.schema(), name.name())
                || (!entities.follows(name.entity())
                        && name.workedOn()
                                .filter(table -> last(table).isPresent())
                                .isPresent());
    }

    String defaultCharset(String database) {
        return catalog.defaultCharset(database);
    }

    void define(MySqlTable table) {
        moving.add(table.entity());
        if (!table.equals(tables.put(table.entity(), table))) {
            unsaved.add(table.entity());
            readers.clear();
        }
    }

    void forget(TableName name) {
        MySqlTable known = tables.remove(name.entity());
        if (known != null) {
            moving.add(known.entity());
            unsaved.add(known.entity());
        }
        readers.clear();
    }

    Mapped map(byte[] tableMap) throws IOException {
        Mapped known = readers.get(ByteBuffer.wrap(tableMap));
        if (known != null) {
            return known;
        }
        ByteArrayInputStream in = new ByteArrayInputStream(tableMap);
        in.read(8);
        TableName name = new TableName(name(in), name(in));
        String entity = name.entity();
        byte[] types = in.read(in.readPackedInteger());
        RowsEvent rows = null;
        MySqlTable table = options.selects(name.schema(), name.name()) && entities.follows(entity)
                ? find(entity, types).orElse(null)
                : null;
        if (table != null && table.obstacle(options).isPresent()) {
            entities.reload(entity, "The binlog holds rows of it that Bactrian cannot read.");
        } else if (table != null) {
            // The optional metadata at the end is not needed, and the client cannot read all of MariaDB's.
            in.read(in.readPackedInteger() + (types.length + 7) / 8);
            byte[] needed = Arrays.copyOf(tableMap, tableMap.length - in.available());
            TableMapEventData map = new TableMapEventDataDeserializer().deserialize(new ByteArrayInputStream(needed));
            Charsets.learn(sql, table.selected(options));
            rows = new RowsEvent(
                    map,
                    table,
                    table.shape(options),
                    new HiddenLabels(
                            sql,
                            table,
                            () -> entities.reload(
                                    entity, "The catalog no longer tells a label of one of its columns.")));
        }
        if (readers.size() > 10_000) {
            readers.clear();
        }
        Mapped mapped = new Mapped(entity, rows);
        readers.put(ByteBuffer.wrap(tableMap), mapped);
        return mapped;
    }

    private static String name(ByteArrayInputStream in) throws IOException {
        String name = new String(in.read(in.readInteger(1)), StandardCharsets.UTF_8);
        in.read(1);
        return name;
    }

    /** A table that the history does not explain is read as it is today, if that fits, and is copied anew either way. */
    private Optional<MySqlTable> find(String entity, byte[] types) {
        Optional<MySqlTable> known =
                Optional.ofNullable(tables.get(entity)).filter(table -> !table.gone() && fits(table, types));
        if (known.isPresent()) {
            return known;
        }
        entities.reload(entity, "The binlog holds rows of it whose definition is not in the schema history.");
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

    /** The catalog is about to be read. It says nothing of the tables that statements change from here on. */
    void awaitCatalog() {
        moving.clear();
    }

    /** Takes the catalog's word for each table. The reader must have come as far as where the catalog was read. */
    void compare(Collection<MySqlCatalog.Entry> catalogued) {
        for (MySqlCatalog.Entry entry : catalogued) {
            MySqlTable table = entry.table();
            MySqlTable known = tables.get(table.entity());
            if (moving.contains(table.entity())) {
                continue;
            }
            if (known == null || known.gone()) {
                entities.reload(
                        table.entity(), "Its changes were not followed for a while, or it was made anew unlogged.");
            } else {
                if (!known.readsLike(table)) {
                    entities.reload(table.entity(), "Its table was altered in a way that the binlog does not tell.");
                }
                define(table.succeeding(known));
            }
        }
    }
}
