package io.bactrian.sources.internal.debezium;

import static java.util.Objects.requireNonNull;

import io.bactrian.ConfigurationException;
import io.bactrian.Operation;
import io.bactrian.Shape;
import io.bactrian.internal.options.Spelling;
import io.debezium.config.Configuration;
import io.debezium.config.Field;
import io.debezium.function.Predicates;
import io.debezium.relational.RelationalDatabaseConnectorConfig;
import io.debezium.relational.TableId;
import io.debezium.relational.mapping.ColumnMappers;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The configuration of a stock {@code debezium-*} endpoint, with what Bactrian supplies and what it reads itself. */
public final class DebeziumOptions {
    /** Bactrian's own option among the stock endpoint's. */
    public static final String START_POSITION = "startPosition";

    private static final Map<String, String> SECRETS = Map.of(
            "databasePassword",
            "database.password",
            "databaseSslpassword",
            "database.sslpassword",
            "mongodbPassword",
            "mongodb.password",
            "mongodbConnectionString",
            "mongodb.connection.string");

    /** Large batches for throughput, a short poll for latency, and a queue bounded in bytes for a small heap. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "max.batch.size",
            "4096",
            "poll.interval.ms",
            "15",
            "max.queue.size.in.bytes",
            "25165824",
            "heartbeat.interval.ms",
            "200",
            "extended.headers.enabled",
            "false",
            "skipped.operations",
            "none");

    /** Bactrian starts a failed task itself, from the last commit: Debezium's own restart would repeat half a transaction. */
    private static final Map<String, String> FIXED = Map.of(
            "provide.transaction.metadata",
            "true",
            "tombstones.on.delete",
            "false",
            "errors.max.retries",
            "0",
            "skipped.operations",
            "none",
            "snapshot.mode",
            "no_data",
            "event.processing.failure.handling.mode",
            "fail");

    private static final Map<String, Operation> OPERATIONS =
            Map.of("c", Operation.INSERT, "u", Operation.UPDATE, "d", Operation.DELETE, "t", Operation.TRUNCATE);

    /** The values of {@code snapshotMode} that a pipeline can keep its promises under. */
    public enum SnapshotMode {
        INITIAL,
        NO_DATA,
        NEVER,
        WHEN_NEEDED,
        ALWAYS
    }

    private final Configuration config;
    private final Set<String> given;
    private final SnapshotMode snapshotMode;
    private final Set<Operation> skipped = EnumSet.noneOf(Operation.class);
    private final @Nullable RelationalDatabaseConnectorConfig parsed;

    private DebeziumOptions(
            Configuration config, Set<String> given, @Nullable RelationalDatabaseConnectorConfig parsed) {
        this.config = config;
        this.given = given;
        this.parsed = parsed;
        this.snapshotMode =
                Spelling.choice("snapshotMode", config.getString("snapshot.mode", "initial"), SnapshotMode.class);
        Pattern.compile(",")
                .splitAsStream(config.getString("skipped.operations"))
                .map(letter -> Spelling.choice("skippedOperations", letter, List.of("c", "u", "d", "t", "none")))
                .filter(OPERATIONS::containsKey)
                .forEach(letter -> skipped.add(OPERATIONS.get(letter)));
    }

    /**
     * Reads a route's options.
     *
     * @param known the names of the stock endpoint's options
     * @param endpoint makes Debezium's properties of options, as the stock endpoint does
     */
    public static DebeziumOptions of(
            String uri,
            Map<String, Object> options,
            Set<String> known,
            Function<Map<String, Object>, Configuration> endpoint) {
        options.keySet().forEach(option -> OwnedOptions.refuse(uri, option));
        Map<String, Object> stock =
                new LinkedHashMap<>(Map.of("topicPrefix", "bactrian", "offsetStorageFileName", "unused"));
        options.forEach((name, value) -> stock.put(name, value instanceof String text ? text.strip() : value));
        stock.keySet()
                .removeIf(name ->
                        SECRETS.containsKey(name) && (known.contains(name) || name.equals("databaseSslpassword")));
        stock.remove(START_POSITION);
        stock.put(known.contains("mongodbPassword") ? "mongodbPassword" : "databasePassword", "set below");
        Configuration.Builder config = endpoint.apply(stock).edit();
        config.with("database.password", "").without("mongodb.password");
        SECRETS.forEach((option, property) ->
                Optional.ofNullable(options.get(option)).ifPresent(secret -> config.with(property, secret.toString())));
        Optional.ofNullable(options.get(START_POSITION))
                .ifPresent(
                        start -> config.with("start.position", start.toString().strip()));
        Set<String> given = options.keySet().stream().map(OwnedOptions::plain).collect(Collectors.toSet());
        DEFAULTS.forEach((property, value) -> {
            if (!given.contains(OwnedOptions.plain(property))) {
                config.with(property, value);
            }
        });
        if (!given.contains("maxqueuesize")) {
            // Each collection copies what waits in the queue, and two batches keep the writer busy.
            config.with("max.queue.size", 2 * config.build().getInteger("max.batch.size"));
        }
        // The stock endpoint lets its own defaults win over these.
        options.forEach((name, value) -> {
            if (name.startsWith("additionalProperties.")) {
                config.with(name.substring(name.indexOf('.') + 1), value.toString());
            }
        });
        return new DebeziumOptions(config.build(), given, null);
    }

    /** These options as one connector reads them, which tells what tables and columns they select. */
    public DebeziumOptions parsedBy(
            Function<Configuration, RelationalDatabaseConnectorConfig> connector, Field.Set fields) {
        List<String> problems = new ArrayList<>();
        Configuration checked = config.edit().with("snapshot.mode", "no_data").build();
        checked.validate(fields, (field, value, problem) -> problems.add(camelCase(field.name()) + ": " + problem));
        if (!problems.isEmpty()) {
            throw new ConfigurationException("The source's options are wrong. "
                    + String.join(". ", problems).replaceFirst("\\.?$", "."));
        }
        try {
            return new DebeziumOptions(config, given, connector.apply(checked));
        } catch (PatternSyntaxException e) {
            throw new ConfigurationException(
                    "An include or exclude list of the source holds " + e.getPattern()
                            + ", which is not a regular expression: " + e.getDescription(),
                    e);
        }
    }

    /** These options with a value for a property that Debezium requires and the route does not set. */
    public DebeziumOptions withDefault(String property, String value) {
        return given(property).isPresent()
                ? this
                : new DebeziumOptions(config.edit().with(property, value).build(), given, parsed);
    }

    private static String camelCase(String property) {
        return Pattern.compile("\\.(.)")
                .matcher(property)
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
    }

    private RelationalDatabaseConnectorConfig parsed() {
        return requireNonNull(parsed, "parsedBy comes first");
    }

    public Configuration config() {
        return config;
    }

    /** The value of a property that the route sets; nothing where the endpoint's default would apply. */
    public Optional<String> given(String property) {
        return given.contains(OwnedOptions.plain(property))
                ? Optional.ofNullable(config.getString(property))
                : Optional.empty();
    }

    /** The driver's properties, the password among them. */
    public Properties driverProperties() {
        return parsed().getJdbcConfig()
                .withoutKnownFields()
                .edit()
                .with("user", config.getString("database.user"))
                .with("password", config.getString("database.password"))
                .build()
                .asProperties();
    }

    /** The properties for Debezium's task. Columns are selected and masked after it, the same way as the snapshot's. */
    public Map<String, String> taskProperties(String topicPrefix) {
        Map<String, String> properties = new HashMap<>(config.asMap());
        properties.keySet().removeIf(name -> name.startsWith("column."));
        properties.putAll(FIXED);
        properties.put("topic.prefix", given("topic.prefix").orElse(topicPrefix));
        return properties;
    }

    public SnapshotMode snapshotMode() {
        return snapshotMode;
    }

    /** Whether the rows that a table holds at the first start are copied. */
    public boolean snapshots(Shape shape) {
        String list = config.getString("snapshot.include.collection.list");
        return snapshotMode != SnapshotMode.NO_DATA
                && snapshotMode != SnapshotMode.NEVER
                && (list == null || Predicates.includes(list).test(shape.entity()));
    }

    public int snapshotBatchSize() {
        int size = config.getInteger("snapshot.fetch.size", 0);
        return size > 0 ? size : 20_000;
    }

    /** The query that stands in for a table in the snapshot, if the route gives one. */
    public Optional<String> snapshotOverride(String entity) {
        return Optional.ofNullable(config.getString("snapshot.select.statement.overrides." + entity));
    }

    public Set<Operation> skippedOperations() {
        return skipped;
    }

    /** Null for a source that has no columns. */
    @Nullable
    public ColumnMappers columnMappers() {
        return parsed == null ? null : ColumnMappers.create(parsed);
    }

    public TableId tableId(String schema, String table) {
        // What MySQL calls a database is a catalog to Debezium.
        return config.getString("connector.class", "").endsWith("MySqlConnector")
                ? new TableId(schema, null, table)
                : new TableId(null, schema, table);
    }

    /** Whether a table is captured. Bactrian's own never are. */
    public boolean selects(String schema, String table) {
        return !table.startsWith("bactrian_")
                && parsed().getTableFilters().dataCollectionFilter().isIncluded(tableId(schema, table));
    }

    public boolean selects(String schema, String table, String column) {
        return parsed().getColumnFilter().matches(null, schema, table, column);
    }
}
