package io.bactrian.sources.internal.mysql;

import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import java.io.IOException;
import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the row images of one table. Dates and times are read here: the binlog client would make NULL of a zero date,
 * and 1900 of the year 0000. One that Java cannot express is the text that the server shows for it.
 */
final class RowsEvent extends AbstractRowsEventDataDeserializer<EventData> {
    private final TableMapEventData map;
    private final MySqlTable table;
    private final Shape shape;
    private final int[] positions;
    private final HiddenLabels labels;
    private final BitSet hiding = new BitSet();

    RowsEvent(TableMapEventData map, MySqlTable table, Shape shape, HiddenLabels labels) {
        super(Map.of(map.getTableId(), map));
        this.map = map;
        this.table = table;
        this.shape = shape;
        this.labels = labels;
        IntStream.range(0, table.columns().size())
                .filter(i -> HiddenLabels.mayHide(table.columns().get(i)))
                .forEach(hiding::set);
        this.positions = table.columns().stream()
                .mapToInt(column -> shape.indexOf(column.name()))
                .toArray();
    }

    Shape shape() {
        return shape;
    }

    /**
     * Reads the changes of an event, from its flags on.
     *
     * @return false if it lacks values that have changed: of an inserted row, or of a generated column
     */
    boolean read(
            BinlogEvent event,
            ByteArrayInputStream start,
            Operation operation,
            Transaction transaction,
            Consumer<Change> changes)
            throws IOException {
        if (event.hasExtraData()) {
            start.read(start.readInteger(2) - 2);
        }
        int count = start.readPackedInteger();
        BitSet first = start.readBitSet(count, true);
        BitSet second = operation == Operation.UPDATE ? start.readBitSet(count, true) : first;
        ByteArrayInputStream in = event.rest(start);
        while (in.available() > 0) {
            Row row = row(first, in);
            changes.accept(
                    switch (operation) {
                        case INSERT -> Change.insert(row, transaction);
                        case UPDATE -> Change.update(row, withKey(row(second, in), row), transaction);
                        default -> Change.delete(row, transaction);
                    });
        }
        return operation == Operation.DELETE
                || IntStream.range(0, positions.length)
                        .filter(i -> positions[i] >= 0 && !second.get(i))
                        .noneMatch(i -> operation == Operation.INSERT
                                || table.columns().get(i).generated());
    }

    /** A session may set binlog_row_image for itself. Its updates then leave out what they do not change. */
    private Row withKey(Row after, Row before) {
        Row whole = after;
        for (String column : shape.key()) {
            whole = whole.containsKey(column) ? whole : whole.with(column, before.get(column));
        }
        return whole;
    }

    private Row row(BitSet included, ByteArrayInputStream in) throws IOException {
        Serializable[] cells = deserializeRow(map.getTableId(), included, in);
        @Nullable Object[] values = new Object[shape.columns().size()];
        for (int i = 0, next = 0; i < positions.length; i++) {
            Object cell = included.get(i) ? cells[next++] : Row.ABSENT;
            if (positions[i] >= 0) {
                values[positions[i]] = cell == null || cell == Row.ABSENT ? cell : value(cell, i);
            }
        }
        return Row.of(shape, values);
    }

    private Object value(Object cell, int position) {
        MySqlColumn column = table.columns().get(position);
        Object value = MySqlValues.fromLog(cell, column);
        return hiding.get(position) ? labels.reveal(column, ((Number) cell).longValue(), (String) value) : value;
    }

    @Override
    public EventData deserialize(ByteArrayInputStream in) {
        throw new UnsupportedOperationException("rows are read with their operation");
    }

    @Override
    protected Serializable deserializeCell(ColumnType type, int meta, int length, ByteArrayInputStream in)
            throws IOException {
        return switch (type) {
            case STRING -> in.read(in.readInteger(length < 256 ? 1 : 2));
            case VARCHAR, VAR_STRING -> in.read(in.readInteger(meta < 256 ? 1 : 2));
            case VECTOR -> in.read(in.readInteger(meta));
            case BIT -> in.read((meta >> 8) + ((meta & 0xFF) > 0 ? 1 : 0));
            case YEAR -> year(in.readInteger(1));
            case DATE -> date(in.readInteger(3));
            case DATETIME_V2 -> datetime(bigEndian(in, 5), micros(in, meta), meta);
            case TIMESTAMP_V2 -> timestamp(bigEndian(in, 4), micros(in, meta), meta);
            case TIME_V2 -> time(in, meta);
            default -> super.deserializeCell(type, meta, length, in);
        };
    }

    private static long year(int stored) {
        return stored == 0 ? 0 : 1900L + stored;
    }

    private static Serializable date(int packed) {
        return date(packed >> 9, packed >> 5 & 15, packed & 31);
    }

    private static Serializable date(int year, int month, int day) {
        try {
            return LocalDate.of(year, month, day);
        } catch (DateTimeException zeroOrInvalid) {
            return String.format(Locale.ROOT, "%04d-%02d-%02d", year, month, day);
        }
    }

    private static Serializable datetime(long packed, int micros, int digits) {
        int months = (int) (packed >> 22 & 0x1FFFF);
        Serializable date = date(months / 13, months % 13, (int) (packed >> 17 & 31));
        int clock = (int) (packed & 0x1FFFF);
        return date instanceof LocalDate day
                ? day.atTime(clock(clock, micros))
                : date + " " + clockText(clock, micros, digits);
    }

    private static Serializable timestamp(long seconds, int micros, int digits) {
        return seconds == 0 && micros == 0
                ? "0000-00-00 " + clockText(0, 0, digits)
                : Instant.ofEpochSecond(seconds, micros * 1000L).atOffset(ZoneOffset.UTC);
    }

    /** A time is one signed number, stored with its top bit flipped, whose last bytes are the fraction. */
    private static Serializable time(ByteArrayInputStream in, int digits) throws IOException {
        int bytes = (digits + 1) / 2;
        long signed = bigEndian(in, 3 + bytes) - (1L << (23 + 8 * bytes));
        int clock = (int) (Math.abs(signed) >> (8 * bytes));
        int micros = scaled(Math.abs(signed) & ((1L << (8 * bytes)) - 1), bytes);
        return signed >= 0 && clock >> 12 < 24
                ? clock(clock, micros)
                : (signed < 0 ? "-" : "") + clockText(clock, micros, digits);
    }

    private static LocalTime clock(int packed, int micros) {
        return LocalTime.of(packed >> 12, packed >> 6 & 63, packed & 63, micros * 1000);
    }

    private static String clockText(int packed, int micros, int digits) {
        String text =
                String.format(Locale.ROOT, "%02d:%02d:%02d.%06d", packed >> 12, packed >> 6 & 63, packed & 63, micros);
        return text.substring(0, text.length() - (digits == 0 ? 7 : 6 - digits));
    }

    private static int micros(ByteArrayInputStream in, int digits) throws IOException {
        int bytes = (digits + 1) / 2;
        return scaled(bigEndian(in, bytes), bytes);
    }

    private static int scaled(long fraction, int bytes) {
        return (int) fraction * (bytes == 1 ? 10_000 : bytes == 2 ? 100 : 1);
    }

    private static long bigEndian(ByteArrayInputStream in, int bytes) throws IOException {
        long number = 0;
        for (int i = 0; i < bytes; i++) {
            number = number << 8 | in.read();
        }
        return number;
    }
}
