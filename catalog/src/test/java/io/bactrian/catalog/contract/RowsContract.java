package io.bactrian.catalog.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Operation;
import io.bactrian.catalog.contract.Subject.Gap;
import io.bactrian.spi.LoaderException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.RowBatch.Match;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding and writing rows. */
abstract class RowsContract extends Bench {
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 2500})
    void insertsUpdatesFindsAndDeletes(int count) {
        assumeTrue(count < 1000 || subject.has(Gap.SPEED), "the emulator is too slow");
        Table table = people(rows(count, i -> row(i, "a" + i)));
        assertThat(session.write(update(table, false, rows(count, i -> row(i % 2 == 0 ? "b" + i : null, i)))))
                .isTrue();
        assertThat(find(table, IntStream.rangeClosed(0, count).boxed().toArray()))
                .isEqualTo(IntStream.rangeClosed(0, count)
                        .mapToObj(i -> i == count ? "none" : i % 2 == 0 ? "b" + i : null)
                        .toList());
        assertThat(session.write(delete(table, Match.KEY, columns(table, "id"), rows(count, i -> row(i)))))
                .isTrue();
        session.commit();
        assertThat(rows(table)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void tellsAMissingRowFromAnUnchangedOne(boolean ordered) {
        Table table = people(row(1, "a"), row(2, "b"));
        assertThat(session.write(update(table, ordered, row("a", 1)))).isTrue();
        assertThat(session.write(update(table, ordered, row("a", 1), row("b", 2))))
                .isTrue();
        assertThat(session.write(update(table, ordered, row("x", 3), row("c", 2))))
                .isFalse();
        assertThat(session.write(delete(table, Match.KEY, columns(table, "id"), row(1), row(3))))
                .isFalse();
        assertThat(session.write(delete(table, Match.ALL, columns(table, "id"), row(3), row(2))))
                .isFalse();
        session.commit();
        assertThat(rows(table)).isEmpty();
    }

    @Test
    void orderedUpdatesSeeEachOtherAndMayChangeAKey() {
        Table table = people(row(1, "a"));
        assertThat(session.write(new RowBatch(
                        table,
                        Operation.UPDATE,
                        table.columns(),
                        List.of(),
                        columns(table, "id"),
                        Match.KEY,
                        true,
                        List.of(row(2, "b", 1), row(3, "c", 2), row(3, "d", 3)))))
                .isTrue();
        session.commit();
        assertThat(rows(table)).containsExactly("3|d");
    }

    @Test
    void anUpdateThatSetsNothingStillFindsItsRow() {
        Table table = people(row(1, "a"));
        Function<Object[][], RowBatch> touch = keys -> new RowBatch(
                table, Operation.UPDATE, List.of(), List.of(), columns(table, "id"), Match.KEY, false, List.of(keys));
        assertThat(session.write(touch.apply(rows(1, i -> row(1))))).isTrue();
        assertThat(session.write(touch.apply(rows(2, i -> row(i))))).isFalse();
    }

    @Test
    void aCompositeKeyOfTextIsFoundAndChanged() {
        Table table = created(List.of("name", "id"), NAME, ID, new Column("note", ColumnType.of(Kind.TEXT)));
        session.write(insert(table, rows(600, i -> row("k'\\\"{,}" + i % 7, i, "old"))));
        List<TableColumn> key = columns(table, "name", "id");
        assertThat(session.write(new RowBatch(
                        table,
                        Operation.UPDATE,
                        columns(table, "note"),
                        List.of(),
                        key,
                        Match.KEY,
                        false,
                        List.of(rows(600, i -> row("new" + i, "k'\\\"{,}" + i % 7, i))))))
                .isTrue();
        List<Object[]> sought =
                List.of(row("k'\\\"{,}1", 8), row("x".repeat(41), 8), row("k'\\\"{,}1", 9), row("k'\\\"{,}1", 8));
        assertThat(session.find(table, key, sought, columns(table, "note")))
                .containsExactly(row("new8"), null, null, row("new8"));
    }

    @Test
    void resetsAColumnToItsDefault() {
        Table table = table("id int not null primary key, name varchar(9) default 'unset'");
        session.write(insert(table, row(1, "a"), row(2, "b"), row(3, "c")));
        session.write(new RowBatch(
                table,
                Operation.UPDATE,
                List.of(),
                columns(table, "name"),
                columns(table, "id"),
                Match.KEY,
                false,
                List.of(row(1), row(3))));
        session.commit();
        assertThat(rows(table)).containsExactly("1|unset", "2|b", "3|unset");
    }

    @Test
    void aDeleteWithNoColumnsEmptiesTheTableUntilItIsRolledBack() {
        Table table = people(row(1, "a"), row(2, "b"));
        if (!subject.has(Gap.SCANS)) {
            assertThat(refusal(delete(table, Match.ALL, List.of(), new Object[][] {{}})))
                    .hasMessageContaining("onTruncate");
            return;
        }
        session.write(delete(table, Match.ALL, List.of(), new Object[][] {{}}));
        assertThat(find(table, 1, 2)).containsExactly("none", "none");
        session.rollback();
        assertThat(rows(table)).hasSize(2);
    }

    @Test
    void changesJustOneOfEqualRows() {
        if (!subject.has(Gap.KEYLESS_TABLES)) {
            assumeTrue(!subject.standIn(), "it is another product");
            assertThatThrownBy(() -> created(List.of(), ID, NAME)).isInstanceOf(RefusalException.class);
            return;
        }
        Table table = created(List.of(), ID, NAME);
        session.write(insert(table, row(7, null), row(7, null), row(7, null), row(8, "a")));
        RowBatch delete = delete(table, Match.ONE, table.columns(), row(7, null), row(8, "a"));
        if (!subject.has(Gap.ONE_OF_EQUAL_ROWS)) {
            assertThat(refusal(delete)).hasMessageContaining("Give the table a key");
            return;
        }
        assertThat(session.write(delete)).isTrue();
        assertThat(session.write(new RowBatch(
                        table,
                        Operation.UPDATE,
                        columns(table, "id"),
                        List.of(),
                        table.columns(),
                        Match.ONE,
                        true,
                        List.<Object[]>of(row(9, 7, null)))))
                .isTrue();
        session.commit();
        assertThat(rows(table)).containsExactly("7|NULL", "9|NULL");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 100})
    void aDuplicateKeyIsADuplicate(int count) {
        Table table = people(row(count / 2, "kept"));
        RefusalException refusal = refusal(insert(table, rows(count, i -> row(i, "new"))));
        assertThat(refusal.isDuplicate()).isTrue();
        assertThat(refusal.table().orElse(table.id())).isEqualTo(table.id());
        assertThat(rows(table)).containsExactly(count / 2 + "|kept");
        assertThat(session.duplicateError(table, table.uniqueIndexes().get(0))).containsPattern("\\d");
    }

    @Test
    void aDuplicateOnAnotherIndexIsADuplicateToo() {
        assumeTrue(subject.has(Gap.UNIQUE), "the product has no unique constraints");
        Table table = table("id int not null primary key, name varchar(9) not null unique");
        RefusalException refusal = refusal(insert(table, row(1, "a"), row(2, "a")));
        assertThat(refusal.isDuplicate()).isTrue();
        UniqueIndex index = table.uniqueIndexes().stream()
                .filter(each -> table.indexOf(each.columns().get(0)) == 1)
                .findFirst()
                .orElseThrow();
        assertThat(refusal.index().orElse(index.name())).isEqualTo(index.name());
    }

    @Test
    void aNullInARequiredColumnIsNoDuplicate() {
        Table table = table("id int not null primary key, name varchar(9) not null");
        assertThat(refusal(insert(table, row(1, null))).isDuplicate()).isFalse();
    }

    @Test
    void aMissingParentIsNoDuplicate() {
        assumeTrue(subject.has(Gap.FOREIGN_KEYS), "the product has no foreign keys");
        Table parent = table("id int not null primary key");
        Table child =
                table("id int not null primary key, up int, foreign key (up) references " + parent.name() + " (id)");
        assertThat(refusal(insert(child, row(1, 9))).isDuplicate()).isFalse();
    }

    @Test
    void aStatementShowsNoValue() {
        Table table = people();
        assertThat(session.statement(update(table, true, row("secret", 1))))
                .startsWith("update ")
                .contains("= ?")
                .doesNotContain("secret");
    }

    @Test
    void theLoaderInsertsUpdatesAndDeletes() {
        Table table = people();
        RowBatch insert = insert(table, rows(100, i -> row(i, i == 0 ? null : "a\t\\N\n" + i)));
        if (!subject.has(Gap.LOADER)) {
            assertThatThrownBy(() -> session.load(insert)).isInstanceOf(LoaderException.class);
            return;
        }
        assertThat(session.load(insert)).isTrue();
        assertThat(session.load(update(table, false, row("b", 1), row(null, 0))))
                .isTrue();
        assertThat(session.load(update(table, false, row("c", 2), row("x", 100))))
                .isFalse();
        assertThat(session.load(delete(table, Match.KEY, columns(table, "id"), rows(96, i -> row(i + 4)))))
                .isTrue();
        session.commit();
        assertThat(rows(table)).containsExactly("0|NULL", "1|b", "2|c", "3|a\t\\N\n3");

        assertThatThrownBy(() -> session.load(insert))
                .isInstanceOfSatisfying(
                        RefusalException.class, e -> assertThat(e.isDuplicate()).isTrue());
        session.rollback();
        assertThat(session.load(insert(table, row(50, "again")))).isTrue();
        session.rollback();
        assertThat(rows(table)).hasSize(4);
    }
}
