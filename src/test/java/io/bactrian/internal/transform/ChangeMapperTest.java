package io.bactrian.internal.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.ConfigurationException;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.options.ColumnExpression;
import io.bactrian.internal.options.ExpressionCompiler;
import io.bactrian.internal.options.TargetOptions;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** The cases that a topic can hold, and that no database of the pipeline tests sends. */
class ChangeMapperTest {
    private static final Transaction TRANSACTION = new Transaction("1", "1", 0, false);
    private static final List<Column> COLUMNS =
            List.of(new Column("Day", ColumnType.of(Kind.DATE)), new Column("Zone", ColumnType.of(Kind.TEXT)));
    private static final Shape KEYLESS = new Shape("", "t", COLUMNS, List.of());

    private static ChangeMapper mapper(Map<String, String> options) {
        return new ChangeMapper(TargetOptions.parse(options, new ExpressionCompiler() {
            @Override
            public ColumnExpression.Evaluator expression(String text) {
                return change -> text;
            }

            @Override
            public Predicate<Map<String, Object>> predicate(String zone) {
                return row -> row.get("Zone").equals(zone);
            }
        }));
    }

    @Test
    void aRowThatLeavesWithoutItsOldImageIsDeletedByKeyColumnsOrRefused() {
        List<Change> leaving = List.of(Change.update(null, Row.of(KEYLESS, "2026-01-02", "US"), TRANSACTION));
        assertThat(mapper(Map.of("where", "EU", "names", "LOWER", "keyColumns", "day"))
                        .map(leaving))
                .singleElement()
                .satisfies(change -> {
                    assertThat(change.operation()).isEqualTo(Operation.DELETE);
                    assertThat(change.row()).containsOnlyKeys("day");
                });
        assertThatExceptionOfType(ConfigurationException.class)
                .as("a delete with no values would match any row")
                .isThrownBy(() -> mapper(Map.of("where", "EU")).map(leaving))
                .withMessageContaining("neither a key nor the old row");
    }

    @Test
    void anInvalidDateBecomesNullInBothImagesButNeverInAKey() {
        ChangeMapper mapper = mapper(Map.of("invalidDates", "NULL"));
        Change update =
                Change.update(Row.of(KEYLESS, "0000-00-00", "a"), Row.of(KEYLESS, "infinity", "b"), TRANSACTION);
        assertThat(mapper.map(List.of(update)))
                .containsExactly(Change.update(Row.of(KEYLESS, null, "a"), Row.of(KEYLESS, null, "b"), TRANSACTION));
        Change keyed =
                Change.insert(Row.of(new Shape("", "t", COLUMNS, List.of("Day")), "0000-00-00", "a"), TRANSACTION);
        assertThat(mapper.map(List.of(keyed))).containsExactly(keyed);
    }
}
