package io.bactrian.catalog.internal.split;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.Operation;
import io.bactrian.catalog.internal.connection.Digests;
import io.bactrian.internal.Values;
import io.bactrian.internal.log.Input;
import io.bactrian.internal.log.Output;
import io.bactrian.internal.log.ValueCodec;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells afterwards whether a transaction was committed, by a few rows that it changed. It can only vouch for one that
 * changed such a row in a table with a key; any other counts as not committed, and is written again.
 */
final class CommitProbe {
    private static final int TABLES = 4;
    private static final int ROWS = 25;

    private final Session session;
    private final Set<String> written = new HashSet<>();
    private final List<Sample> samples = new ArrayList<>();
    /** Whether a trigger or a cascade may have written to any table. */
    private boolean sideEffects;

    /** {@code before} is of the committed rows, since nothing was written to their table yet. */
    private record Sample(
            Table table, List<TableColumn> by, List<Object[]> keys, List<TableColumn> select, List<Long> before) {}

    CommitProbe(Session session) {
        this.session = session;
    }

    /** Looks at some rows of the first batch for a table, before it is written. */
    void before(RowBatch batch) {
        Table table = batch.table();
        boolean inserts = batch.operation() == Operation.INSERT;
        boolean untouched = written.add(table.id()) && !sideEffects;
        sideEffects |= table.triggers() || (!inserts && !table.foreignKeys().isEmpty());
        if (!untouched || samples.size() >= TABLES) {
            return;
        }
        List<TableColumn> by =
                inserts ? uniqueKey(batch) : batch.match() == RowBatch.Match.KEY ? batch.where() : List.of();
        List<Object[]> keys = new ArrayList<>();
        int count = by.isEmpty() ? 0 : batch.rows().size();
        for (int i = 0; i < count; i += 1 + count / ROWS) {
            @Nullable Object[] row = batch.rows().get(i);
            Object[] key = by.stream()
                    .map(column -> row[
                            inserts ? batch.set().indexOf(column) : batch.set().size() + by.indexOf(column)])
                    .filter(Objects::nonNull)
                    .toArray();
            if (key.length == by.size()) {
                keys.add(key);
            }
        }
        if (!keys.isEmpty()) {
            List<TableColumn> select =
                    batch.operation() == Operation.UPDATE && !batch.set().isEmpty() ? batch.set() : by;
            samples.add(new Sample(table, by, keys, select, digests(table, by, keys, select)));
        }
    }

    private static List<TableColumn> uniqueKey(RowBatch batch) {
        List<String> set = batch.set().stream().map(TableColumn::name).toList();
        return batch.table().uniqueIndexes().stream()
                .filter(index -> index.plain() && set.containsAll(index.columns()))
                .findFirst()
                .map(index -> index.columns().stream()
                        .map(name -> batch.set().get(set.indexOf(name)))
                        .toList())
                .orElse(List.of());
    }

    /** The evidence of the open transaction; nothing if none of the rows that were looked at has changed. */
    Optional<byte[]> after() {
        Output out = new Output();
        boolean any = false;
        for (Sample sample : samples) {
            List<Long> after = digests(sample.table, sample.by, sample.keys, sample.select);
            int[] changed = IntStream.range(0, after.size())
                    .filter(i -> !after.get(i).equals(sample.before.get(i)))
                    .toArray();
            if (changed.length > 0) {
                any = true;
                out.text(sample.table.id());
                writeColumns(out, sample.by);
                writeColumns(out, sample.select);
                out.number(changed.length);
                for (int i : changed) {
                    Stream.of(sample.keys.get(i)).forEach(value -> ValueCodec.write(out, value));
                    out.number(sample.before.get(i)).number(after.get(i));
                }
            }
        }
        return any ? Optional.of(out.toBytes()) : Optional.empty();
    }

    /** Whether more of the evidence's rows are as the transaction left them than as it found them. */
    boolean confirms(byte[] evidence) {
        int votes = 0;
        for (Input in = new Input(evidence); in.hasMore(); ) {
            String name = in.text();
            List<Column> by = readColumns(in);
            List<Column> select = readColumns(in);
            session.expect(
                    name,
                    Stream.concat(by.stream(), select.stream()).distinct().toList(),
                    by.stream().map(Column::name).toList());
            Table table = session.describe(name)
                    .filter(found -> Stream.concat(by.stream(), select.stream())
                            .allMatch(column -> found.indexOf(column.name()) >= 0))
                    .orElse(null);
            for (int left = in.count(); left > 0; left--) {
                Object[] key = by.stream().map(column -> ValueCodec.read(in)).toArray();
                long before = in.number();
                long after = in.number();
                if (table != null) {
                    long now = digests(table, within(table, by), List.<Object[]>of(key), within(table, select))
                            .get(0);
                    votes += now == after ? 1 : now == before ? -1 : 0;
                }
            }
        }
        return votes > 0;
    }

    void clear() {
        written.clear();
        samples.clear();
        sideEffects = false;
    }

    private List<Long> digests(Table table, List<TableColumn> by, List<Object[]> keys, List<TableColumn> select) {
        return session.find(table, by, keys, select).stream()
                .map(row -> row == null
                        ? 0
                        : Digests.number(Stream.of(row)
                                .map(value -> value == null ? "" : "=" + Values.text(value))
                                .toArray(String[]::new)))
                .toList();
    }

    private static List<TableColumn> within(Table table, List<Column> columns) {
        return columns.stream()
                .map(column -> table.columns().get(table.indexOf(column.name())))
                .toList();
    }

    private static void writeColumns(Output out, List<TableColumn> columns) {
        out.number(columns.size());
        columns.forEach(column -> out.text(column.name())
                .text(column.type().kind().name())
                .text(column.type().origin())
                .text(column.type().declaration()));
    }

    private static List<Column> readColumns(Input in) {
        return IntStream.range(0, in.count())
                .mapToObj(i -> new Column(
                        in.text(),
                        new ColumnType(
                                ColumnType.Kind.valueOf(in.text()),
                                ColumnType.UNLIMITED,
                                ColumnType.UNLIMITED,
                                in.text(),
                                in.text())))
                .toList();
    }
}
