package io.bactrian;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.bactrian.ColumnType.Kind;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RowTest {
    private static final Transaction TRANSACTION = new Transaction("1", "1", 0, false);
    private static final Shape PEOPLE = new Shape(
            "public",
            "people",
            List.of(
                    new Column("Id", ColumnType.of(Kind.INTEGER)),
                    new Column("ssn", ColumnType.of(Kind.TEXT, 11, -1)),
                    new Column("photo", ColumnType.of(Kind.BINARY))),
            List.of("Id"));

    @Test
    void aValueTakesTheClassOfItsKindAndTheCallersArrayStays() {
        Integer[] given = {7, null, null};
        assertThat(Row.of(PEOPLE, (Object[]) given).get("Id")).isEqualTo(7L);
        assertThat(given[0]).isEqualTo(7);
    }

    @Test
    void bytesAreComparedByContent() {
        Row row = Row.of(PEOPLE, 7, Row.ABSENT, new byte[] {1, 2});
        assertThat((Object) row)
                .isEqualTo(Row.of(PEOPLE, 7L, Row.ABSENT, new byte[] {1, 2}))
                .hasSameHashCodeAs(Row.of(PEOPLE, 7L, Row.ABSENT, new byte[] {1, 2}))
                .isNotEqualTo(Row.of(PEOPLE, 7L, Row.ABSENT, new byte[] {1, 3}))
                .isNotEqualTo(Row.of(PEOPLE, 7L, null, new byte[] {1, 2}));
        assertThat((Object) row.without("photo")).isEqualTo(Map.of("Id", 7L)).hasSameHashCodeAs(Map.of("Id", 7L));
    }

    @Test
    void aRenamedColumnKeepsItsTypePositionAndKey() {
        Row row = Row.of(PEOPLE, 7L, Row.ABSENT, null).rename("Id", "id").rename("ssn", "tax_id");
        assertThat(row.shape().key()).containsExactly("id");
        assertThat(row.shape().columns())
                .startsWith(
                        new Column("id", ColumnType.of(Kind.INTEGER)),
                        new Column("tax_id", ColumnType.of(Kind.TEXT, 11, -1)));
        assertThat(row).containsOnlyKeys("id", "photo");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> row.rename("id", "photo"))
                .withMessageContaining("two columns named photo");
    }

    @Test
    void aTruncateLosesTheColumnsThatRowsLose() {
        Change truncate = Change.truncate(PEOPLE, TRANSACTION);
        assertThat(truncate.mapRows(row -> row.without("ssn")).shape().columns())
                .extracting(Column::name)
                .containsExactly("Id", "photo");
        assertThat(truncate.mapRows(row ->
                                row.with("next", (Long) row.get("Id") + 1).without("ssn"))
                        .shape()
                        .columns())
                .isEmpty();
    }

    @Test
    void mappingKeepsWhetherForeignKeysWereOff() {
        Change change = Change.delete(Row.of(PEOPLE, 7L, null, null), TRANSACTION);
        assertThat(change.mapRows(row -> row).foreignKeysOff()).isFalse();
        assertThat(change.withForeignKeysOff().mapRows(row -> row).foreignKeysOff())
                .isTrue();
    }
}
