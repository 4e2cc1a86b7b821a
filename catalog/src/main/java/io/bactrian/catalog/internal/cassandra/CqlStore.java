package io.bactrian.catalog.internal.cassandra;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.InvalidKeyspaceException;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.catalog.internal.connection.ClientErrors;
import io.bactrian.catalog.internal.documents.InFlight;
import io.bactrian.catalog.internal.keyed.KeyedStore;
import io.bactrian.spi.Delivery;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.UndeliverableException;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of a keyspace in Cassandra or ScyllaDB. */
public final class CqlStore implements KeyedStore<TableMetadata, Object> {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private final String name;
    private final CqlSession session;
    private final boolean owned;
    private final CqlIdentifier keyspace;
    private final ConsistencyLevel consistency;
    private final CqlValues values;
    private final int inFlight;
    private final Map<List<Object>, PreparedStatement> prepared = new HashMap<>();

    /**
     * Writes through a session that is connected.
     *
     * @param name what messages call the target
     * @param owned whether the session is closed with this store
     * @param millis whether a timestamp is cut to fit the type {@code timestamp}
     */
    public CqlStore(
            String name,
            CqlSession session,
            boolean owned,
            CqlIdentifier keyspace,
            ConsistencyLevel consistency,
            boolean millis,
            int inFlight) {
        this.name = name;
        this.session = session;
        this.owned = owned;
        this.keyspace = keyspace;
        this.consistency = consistency;
        this.values = new CqlValues(millis);
        this.inFlight = inFlight;
    }

    /** What it means that no session could be made. */
    public static RuntimeException unreachable(String name, RuntimeException error) {
        String message = "Cannot connect to \"" + name + "\": " + ClientErrors.text(error.getMessage());
        return error instanceof DriverException
                        && !(error instanceof InvalidKeyspaceException)
                        && !message.contains("Authentication")
                ? new OutageException(message, error)
                : new ConfigurationException(
                        message + ". Check the hosts, the keyspace, the username and the password.", error);
    }

    @Override
    public TableMetadata table(Delivery delivery) {
        String table = delivery.destination();
        Shape shape = delivery.change().shape();
        List<Column> columns = Stream.concat(
                        shape.columns().stream(),
                        delivery.constants().keySet().stream()
                                .filter(constant -> shape.indexOf(constant) < 0)
                                .map(constant -> new Column(constant, ColumnType.of(Kind.TEXT))))
                .toList();
        prepared.clear();
        if (find(table, true).isEmpty()) {
            if (!delivery.create()) {
                throw RefusalException.other(
                        "the table " + table + " does not exist, and createTables is false", null, null);
            }
            execute("create table if not exists " + keyspace.asCql(false) + "." + quote(table) + " ("
                    + columns.stream().map(this::declare).collect(Collectors.joining(", ")) + ", primary key (("
                    + delivery.key().stream().map(CqlStore::quote).collect(Collectors.joining(", ")) + ")))");
        }
        TableMetadata found = existing(table);
        List<String> own = found.getPrimaryKey().stream()
                .map(column -> column.getName().asInternal())
                .toList();
        if (own.size() != delivery.key().size()
                || !delivery.key().stream()
                        .allMatch(key -> column(found, key)
                                .filter(found.getPrimaryKey()::contains)
                                .isPresent())) {
            throw RefusalException.other(
                    "the primary key of " + table + " is " + own + ", and the entity's key is " + delivery.key()
                            + ". Set keyColumns to the former",
                    null,
                    null);
        }
        columns.stream()
                .filter(column -> column(found, column.name()).isEmpty())
                .forEach(column -> execute("alter table " + name(found) + " add " + declare(column)));
        return existing(table);
    }

    private TableMetadata existing(String table) {
        return find(table, false)
                .orElseThrow(() ->
                        new OutageException("The table " + table + " cannot be seen on \"" + name + "\" yet.", null));
    }

    /** By its exact spelling, and failing that as CQL folds it. */
    private Optional<TableMetadata> find(String table, boolean unsure) {
        Function<Metadata, Optional<TableMetadata>> search =
                metadata -> metadata.getKeyspace(keyspace).flatMap(space -> spelled(table, space::getTable));
        return search.apply(session.getMetadata())
                .or(() -> unsure ? search.apply(call(session::refreshSchema)) : Optional.empty());
    }

    private static Optional<ColumnMetadata> column(TableMetadata table, String column) {
        return spelled(column, table::getColumn);
    }

    private static <T> Optional<T> spelled(String name, Function<CqlIdentifier, Optional<T>> search) {
        return search.apply(CqlIdentifier.fromInternal(name))
                .or(() -> search.apply(CqlIdentifier.fromInternal(name.toLowerCase(Locale.ROOT))));
    }

    private String declare(Column column) {
        return quote(column.name()) + " " + values.declare(column.type());
    }

    private static String quote(String name) {
        return CqlIdentifier.fromInternal(name).asCql(false);
    }

    private static String name(TableMetadata table) {
        return table.getKeyspace().asCql(false) + "." + table.getName().asCql(false);
    }

    private static String names(TableMetadata table, Collection<String> columns, String suffix, String separator) {
        return columns.stream()
                .map(column -> column(table, column).orElseThrow().getName().asCql(false) + suffix)
                .collect(Collectors.joining(separator));
    }

    @Override
    public Object encode(TableMetadata table, Column column, Object value) {
        return encode(table, column.name(), value);
    }

    private Object encode(TableMetadata table, String column, Object value) {
        return values.encode(
                column,
                column(table, column)
                        .orElseThrow(() -> RefusalException.other("the table lacks the column " + column, null, null))
                        .getType(),
                value);
    }

    private Object[] encode(TableMetadata table, Map<String, Object> key) {
        return key.entrySet().stream()
                .map(part -> encode(table, part.getKey(), part.getValue()))
                .toArray();
    }

    @Override
    public void write(List<Write<TableMetadata, Object>> writes) {
        InFlight.run(
                writes,
                inFlight,
                write -> session.executeAsync(statement(write)),
                (write, error) -> translate(error) instanceof RefusalException refusal
                        ? new UndeliverableException(write.delivery(), refusal)
                        : translate(error));
    }

    private BoundStatement statement(Write<TableMetadata, Object> write) {
        TableMetadata table = write.table();
        Map<String, @Nullable Object> row = write.values();
        if (row == null) {
            return delete(table, write.key().keySet()).bind(encode(table, write.key()));
        }
        return prepare(
                        List.of("insert", table.getName(), List.copyOf(row.keySet())),
                        () -> "insert into " + name(table) + " (" + names(table, row.keySet(), "", ", ") + ") values ("
                                + String.join(", ", Collections.nCopies(row.size(), "?")) + ")")
                .bind(row.values().toArray());
    }

    private PreparedStatement delete(TableMetadata table, Collection<String> key) {
        return prepare(
                List.of("delete", table.getName(), List.copyOf(key)),
                () -> "delete from " + name(table) + " where " + names(table, key, " = ?", " and "));
    }

    private PreparedStatement prepare(List<Object> form, Supplier<String> cql) {
        return prepared.computeIfAbsent(
                form, unused -> session.prepare(simple(cql.get()).setIdempotent(true)));
    }

    @Override
    public Optional<Map<String, @Nullable Object>> read(
            TableMetadata table, Map<String, Object> key, List<String> columns) {
        String cql = "select " + names(table, columns, "", ", ") + " from " + name(table) + " where "
                + names(table, key.keySet(), " = ?", " and ");
        return call(() -> Optional.ofNullable(
                        session.execute(prepare(List.of(cql), () -> cql).bind(encode(table, key)))
                                .one()))
                .map(found -> {
                    Map<String, @Nullable Object> row = new LinkedHashMap<>();
                    columns.forEach(column -> row.put(column, found.getObject(row.size())));
                    return row;
                });
    }

    @Override
    public void truncate(TableMetadata table, Delivery delivery) {
        if (delivery.constants().isEmpty()) {
            execute("truncate " + name(table));
            return;
        }
        Map<String, Object> constants = new LinkedHashMap<>(delivery.constants());
        String cql = "select " + names(table, delivery.key(), "", ", ") + " from " + name(table) + " where "
                + names(table, constants.keySet(), " = ?", " and ") + " allow filtering";
        call(() -> {
            for (Row row : session.execute(prepare(List.of(cql), () -> cql).bind(encode(table, constants)))) {
                session.execute(delete(table, delivery.key())
                        .bind(IntStream.range(0, row.size())
                                .mapToObj(row::getObject)
                                .toArray()));
            }
            return true;
        });
    }

    private SimpleStatement simple(String cql) {
        return SimpleStatement.newInstance(cql).setConsistencyLevel(consistency).setTimeout(TIMEOUT);
    }

    private void execute(String cql) {
        call(() -> session.execute(simple(cql)));
    }

    private <T> T call(Supplier<T> work) {
        try {
            return work.get();
        } catch (DriverException e) {
            throw translate(e);
        }
    }

    private RuntimeException translate(Throwable error) {
        if (error instanceof RefusalException refusal) {
            return refusal;
        }
        String text =
                ClientErrors.text(error.getMessage()) + " (" + error.getClass().getSimpleName() + ")";
        return error instanceof QueryValidationException || error instanceof IllegalArgumentException
                ? RefusalException.other(text, error, null)
                : new OutageException("\"" + name + "\" is not available: " + text, error);
    }

    @Override
    public void close() {

        if (owned) {
            session.close();
        }
    }
}
