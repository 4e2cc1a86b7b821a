package io.bactrian.sources.internal.postgres;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.sources.internal.capture.SecondReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a temporary copy of the pipeline's slot. Only the connection that made the copy can, so the messages of pgoutput's
 * protocol 1 are fetched by SQL and decoded here.
 */
final class PostgresTrail implements SecondReader {
    /** For each column of the log's rows, its position in the shape or -1, and whether it identifies a row. */
    private record Relation(Shape shape, List<Integer> positions, BitSet identity) {}

    private final PostgresConnection sql;
    private final String publication;
    private final String copy = "bactrian_" + UUID.randomUUID().toString().replace("-", "");
    private final Map<Long, Shape> shapes = new HashMap<>();
    private final Map<Long, Relation> relations = new HashMap<>();

    PostgresTrail(PostgresConnection sql, PostgresConnector connector, List<PostgresTable> tables) {
        this.sql = sql;
        this.publication = connector.publication;
        tables.forEach(table -> shapes.put(table.oid(), table.shape()));
        sql.value(
                "select slot_name from pg_copy_logical_replication_slot(?::name, ?::name, true)", connector.slot, copy);
        sql.timeOutAfter(Duration.ZERO); // a long log takes long to decode
    }

    @Override
    public void read(String position, Consumer<Change> changes) {
        Supplier<byte @Nullable []> lines =
                sql.copy("copy (select encode(data, 'hex') from pg_logical_slot_get_binary_changes("
                        + PostgresConnection.literal(copy)
                        + ", null, null, 'proto_version', '1', 'publication_names', "
                        + PostgresConnection.literal(publication)
                        + ")) to stdout");
        Transaction transaction = null;
        for (byte[] line = lines.get(); line != null; line = lines.get()) {
            ByteBuffer message = ByteBuffer.wrap(
                    HexFormat.of().parseHex(new String(line, 0, line.length - 1, StandardCharsets.US_ASCII)));
            byte type = message.get();
            if (type == 'R') {
                relation(message);
            } else if (type == 'B') {
                // This is where its commit record begins, and a position is where one ends.
                boolean applied = message.getLong(1) < PostgresDatabase.lsn(position);
                transaction = applied
                        ? null
                        : new Transaction(
                                Integer.toUnsignedString(message.getInt(17)), "", System.currentTimeMillis(), false);
            } else if (transaction != null && type == 'T') {
                truncates(message, transaction, changes);
            } else if (transaction != null && (type == 'I' || type == 'U' || type == 'D')) {
                change(type, message, transaction).ifPresent(changes);
            }
        }
    }

    private void relation(ByteBuffer message) {
        long oid = Integer.toUnsignedLong(message.getInt());
        Shape shape = shapes.get(oid);
        if (shape != null) {
            name(message); // the schema
            name(message); // the table
            message.get(); // the kind of replica identity
            Relation relation = new Relation(shape, new ArrayList<>(), new BitSet());
            for (int column = 0, count = message.getShort(); column < count; column++) {
                relation.identity.set(column, (message.get() & 1) != 0);
                relation.positions.add(shape.indexOf(name(message)));
                message.getLong(); // the type and its modifier
            }
            relations.put(oid, relation);
        }
    }

    private void truncates(ByteBuffer message, Transaction transaction, Consumer<Change> changes) {
        int count = message.getInt();
        message.get(); // the options
        for (int i = 0; i < count; i++) {
            Shape shape = shapes.get(Integer.toUnsignedLong(message.getInt()));
            if (shape != null) {
                changes.accept(Change.truncate(shape, transaction));
            }
        }
    }

    private Optional<Change> change(byte type, ByteBuffer message, Transaction transaction) {
        Relation relation = relations.get(Integer.toUnsignedLong(message.getInt()));
        if (relation == null) {
            return Optional.empty();
        }
        Row first = row(relation, message);
        if (type == 'U') {
            return Optional.of(
                    message.hasRemaining()
                            ? Change.update(first, row(relation, message), transaction)
                            : Change.update(null, first, transaction));
        }
        return Optional.of(type == 'I' ? Change.insert(first, transaction) : Change.delete(first, transaction));
    }

    private static Row row(Relation relation, ByteBuffer message) {
        boolean keyOnly = message.get() == 'K';
        Object[] values = new Object[relation.shape.columns().size()];
        Arrays.fill(values, Row.ABSENT);
        for (int column = 0, count = message.getShort(); column < count; column++) {
            byte form = message.get();
            String text = form == 't' ? text(message, message.getInt()) : null;
            int position = relation.positions.get(column);
            if (position >= 0 && form != 'u' && (!keyOnly || relation.identity.get(column))) {
                values[position] = text == null
                        ? null
                        : PostgresTypes.parse(
                                text,
                                relation.shape.columns().get(position).type().kind());
            }
        }
        return Row.of(relation.shape, values);
    }

    private static String name(ByteBuffer message) {
        int length = 0;
        while (message.get(message.position() + length) != 0) {
            length++;
        }
        return text(message, length + 1).replace("\0", "");
    }

    private static String text(ByteBuffer message, int length) {
        byte[] bytes = new byte[length];
        message.get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
