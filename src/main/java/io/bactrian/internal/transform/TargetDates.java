package io.bactrian.internal.transform;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Row;
import io.bactrian.internal.Values;
import io.bactrian.spi.Foresight;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The dates that a kind of target has. It does not depend on any table, so the answer is the same before and after a
 * table is created.
 */
public final class TargetDates {
    /** Any day of the calendar, and nothing that is only text, such as {@code infinity}. */
    public static final TargetDates CALENDAR = new TargetDates((kind, value) -> !(value instanceof String));

    private static final Set<Kind> DATES = Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT);

    /** MySQL's {@code 0000-00-00}, {@code 2020-00-15} and {@code 2020-02-30}, once they have failed to parse. */
    private static final Pattern NO_SUCH_DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d( [\\d:.]+)?");

    private final BiPredicate<Kind, Object> holds;

    /** {@code holds} is only asked about {@code infinity} and the like, and about years outside 1 to 9999. */
    public TargetDates(BiPredicate<Kind, Object> holds) {
        this.holds = holds;
    }

    /** Those that pass the checks of a write. */
    public static TargetDates of(Foresight foresight) {
        if (foresight.equals(Foresight.NONE)) {
            return CALENDAR;
        }
        return new TargetDates((kind, value) -> {
            TableColumn column = new TableColumn("date", ColumnType.of(kind), TableColumn.Access.WRITABLE, true);
            Table table = new Table("", "dates", List.of(column), List.of(), List.of(), false, false);
            return foresight.misfit(table, column, value).isEmpty();
        });
    }

    public static boolean isDate(Column column) {
        return DATES.contains(column.type().kind());
    }

    public boolean holds(Kind kind, Object value) {
        return holds.test(kind, value);
    }

    /** The row with NULL for each invalid date. A key stays as it is, since NULL would identify no row. */
    Row nullInvalid(Row row, Consumer<String> nulled) {
        Row result = row;
        List<Column> columns = row.shape().columns();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            if (isDate(column)
                    && isInvalid(column.type().kind(), row.value(i))
                    && !row.shape().key().contains(column.name())) {
                result = result.with(column, null);
                nulled.accept(column.name());
            }
        }
        return result;
    }

    private boolean isInvalid(Kind kind, @Nullable Object value) {
        if (value instanceof String text) {
            return Values.parse(text, kind) instanceof String
                    && Values.parse(text, Kind.TIMESTAMP) instanceof String
                    && Values.parse(text, Kind.DATE) instanceof String
                    && (NO_SUCH_DAY.matcher(text).matches() || !holds(kind, text));
        } else if (value instanceof Temporal time && time.isSupported(ChronoField.YEAR)) {
            int year = time.get(ChronoField.YEAR);
            return (year < 1 || year > 9999) && !holds(kind, value);
        }
        return false;
    }
}
