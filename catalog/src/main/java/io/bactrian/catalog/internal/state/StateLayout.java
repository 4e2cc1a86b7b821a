package io.bactrian.catalog.internal.state;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.spi.ExceptionRecord;
import java.util.List;
import java.util.Locale;

/**
 * The tables of the state. A column named {@code *_id} holds a {@code Digests#number} of a name, but for the
 * transaction's.
 */
public enum StateLayout {
    PIPELINES(
            1,
            number("pipeline_id"),
            text("pipeline"),
            number("epoch"),
            number("beat"),
            number("writes"),
            text("owner"),
            text("checkpoint")),
    ENTITIES(
            2,
            number("pipeline_id"),
            number("entity_id"),
            text("entity"),
            word("state", 16),
            text("error"),
            number("backlog"),
            text("details")),
    BACKLOG(3, number("pipeline_id"), number("txn"), number("part"), number("entity_id"), bytes("payload")),
    EXCEPTIONS(
            2,
            word("pipeline", StateLayout.MAX_PIPELINE),
            number("id"),
            text("entity"),
            time("occurred_at"),
            word("kind", 16),
            word("resolution", 16),
            text("row_key"),
            text("incoming_row"),
            text("existing_row"),
            text("statement"),
            text("error"),
            text("transaction_id"),
            text("source_position"),
            word("key_hash", 48)),
    NOTIFICATIONS(
            2,
            number("pipeline_id"),
            number("id"),
            time("occurred_at"),
            word("severity", 16),
            text("entity"),
            text("title"),
            text("message")),
    JOURNAL(4, number("pipeline_id"), number("journal_id"), number("id"), number("part"), bytes("payload")),
    /** Comes last, so that its row says that all are there. */
    FORMAT(1, number("version"));

    static final int MAX_PIPELINE = 80;

    private final int keyColumns;

    @SuppressWarnings("ImmutableEnumChecker") // List.of, of records
    private final List<Column> columns;

    StateLayout(int keyColumns, Column... columns) {
        this.keyColumns = keyColumns;
        this.columns = List.of(columns);
    }

    /** Whether a record of this kind has a {@code key_hash}: it does if the target had a row that a decision is about. */
    public static boolean hasKeyHash(ExceptionRecord.Kind kind) {
        return kind != ExceptionRecord.Kind.UPDATE_MISSING
                && kind != ExceptionRecord.Kind.DELETE_MISSING
                && kind != ExceptionRecord.Kind.ERROR;
    }

    String table() {
        return "bactrian_" + name().toLowerCase(Locale.ROOT);
    }

    public List<Column> columns() {
        return columns;
    }

    public List<String> key() {
        return columns.subList(0, keyColumns).stream().map(Column::name).toList();
    }

    private static Column number(String name) {
        return new Column(name, ColumnType.of(Kind.BIGINT));
    }

    private static Column word(String name, int length) {
        return new Column(name, ColumnType.of(Kind.TEXT, length, ColumnType.UNLIMITED));
    }

    private static Column text(String name) {
        return word(name, ColumnType.UNLIMITED);
    }

    private static Column bytes(String name) {
        return new Column(name, ColumnType.of(Kind.BINARY));
    }

    private static Column time(String name) {
        return new Column(name, ColumnType.of(Kind.INSTANT, ColumnType.UNLIMITED, 6));
    }
}
