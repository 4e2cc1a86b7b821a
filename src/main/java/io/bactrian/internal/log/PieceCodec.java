package io.bactrian.internal.log;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ConfigurationException;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The stored form of a piece. Each holds its own shapes, so that it can be read after the source's tables changed. */
public final class PieceCodec {
    private static final int FORMAT = 1;
    private static final int NO_ROW = -1;
    private static final int SNAPSHOT = 1;
    private static final int HAS_ORIGINS = 2;
    private static final List<Operation> OPERATIONS =
            List.of(Operation.INSERT, Operation.UPDATE, Operation.DELETE, Operation.TRUNCATE);

    private final Map<Shape, byte[]> encoded = new HashMap<>();
    private final Map<ByteBuffer, Shape> decoded = new HashMap<>();

    public byte[] encode(Piece piece) {
        Transaction transaction = piece.transaction();
        Output out = new Output()
                .number(FORMAT)
                .number(piece.sequence())
                .text(transaction.id())
                .text(transaction.position())
                .number(transaction.committedAt())
                .number((transaction.snapshot() ? SNAPSHOT : 0)
                        | (transaction.origins().isEmpty() ? 0 : HAS_ORIGINS));
        if (!transaction.origins().isEmpty()) {
            out.text(String.join(",", transaction.origins()));
        }
        List<Shape> shapes = new ArrayList<>();
        for (Change change : piece.changes()) {
            out.number(OPERATIONS.indexOf(change.operation()) + (change.foreignKeysOff() ? OPERATIONS.size() : 0));
            write(out, change.shape(), shapes);
            write(out, change.before(), shapes);
            write(out, change.after(), shapes);
        }
        return out.toBytes();
    }

    public Piece decode(byte[] bytes) {
        Input in = new Input(bytes);
        if (in.count() != FORMAT) {
            throw new ConfigurationException("The backlog was written by a newer Bactrian. Run that version again.");
        }
        long sequence = in.number();
        Transaction transaction = readTransaction(in);
        List<Shape> shapes = new ArrayList<>();
        List<Change> changes = new ArrayList<>();
        while (in.hasMore()) {
            int operation = in.count();
            changes.add(new Change(
                    readShape(in, in.count(), shapes),
                    OPERATIONS.get(operation % OPERATIONS.size()),
                    readRow(in, shapes),
                    readRow(in, shapes),
                    transaction,
                    operation >= OPERATIONS.size()));
        }
        return new Piece(sequence, transaction, changes);
    }

    private static Transaction readTransaction(Input in) {
        String id = in.text();
        String position = in.text();
        long committedAt = in.number();
        int flags = in.count();
        List<String> origins =
                (flags & HAS_ORIGINS) == 0 ? List.of() : List.of(in.text().split(",", -1));
        return new Transaction(id, position, committedAt, (flags & SNAPSHOT) != 0, origins);
    }

    private void write(Output out, Shape shape, List<Shape> shapes) {
        int known = shapes.indexOf(shape);
        if (known >= 0) {
            out.number(known);
        } else {
            out.number(shapes.size()).bytes(encoded.computeIfAbsent(shape, PieceCodec::encodeShape));
            shapes.add(shape);
        }
    }

    private void write(Output out, @Nullable Row row, List<Shape> shapes) {
        if (row == null) {
            out.number(NO_ROW);
            return;
        }
        write(out, row.shape(), shapes);
        for (int i = 0; i < row.shape().columns().size(); i++) {
            ValueCodec.write(out, row.value(i));
        }
    }

    private Shape readShape(Input in, int index, List<Shape> shapes) {
        if (index == shapes.size()) {
            byte[] bytes = in.bytes();
            shapes.add(decoded.computeIfAbsent(ByteBuffer.wrap(bytes), unused -> decodeShape(bytes)));
        }
        return shapes.get(index);
    }

    private @Nullable Row readRow(Input in, List<Shape> shapes) {
        int index = in.count();
        if (index == NO_ROW) {
            return null;
        }
        Shape shape = readShape(in, index, shapes);
        Object[] values = new Object[shape.columns().size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = ValueCodec.read(in);
        }
        return Row.of(shape, values);
    }

    public static byte[] encodeShape(Shape shape) {
        Output out = new Output()
                .text(shape.schema())
                .text(shape.table())
                .number(shape.columns().size());
        for (Column column : shape.columns()) {
            ColumnType type = column.type();
            out.text(column.name())
                    .text(type.kind().name())
                    .number(type.size())
                    .number(type.scale())
                    .text(type.origin())
                    .text(type.declaration());
        }
        shape.key().forEach(out::text);
        return out.toBytes();
    }

    public static Shape decodeShape(byte[] bytes) {
        Input in = new Input(bytes);
        String schema = in.text();
        String table = in.text();
        List<Column> columns = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            columns.add(new Column(
                    in.text(),
                    new ColumnType(ColumnType.Kind.valueOf(in.text()), in.count(), in.count(), in.text(), in.text())));
        }
        List<String> key = new ArrayList<>();
        while (in.hasMore()) {
            key.add(in.text());
        }
        return new Shape(schema, table, columns, key);
    }
}
