package io.bactrian.catalog.internal.gridgain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.Operation;
import io.bactrian.catalog.Catalog;
import io.bactrian.catalog.Verdict;
import io.bactrian.catalog.contract.Bench;
import io.bactrian.catalog.contract.Contract;
import io.bactrian.catalog.contract.Subject;
import io.bactrian.catalog.contract.Subject.Gap;
import io.bactrian.spi.BacklogRecord;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.StateStore;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On Apache Ignite, which GridGain 8 is built from. */
class GridGainTest extends Contract {
    @Override
    protected Subject subject() {
        return Subject.shared("gridgain", IgniteServer.DATA_SOURCE)
                .without(
                        Gap.TRANSACTIONS,
                        Gap.SAVEPOINTS,
                        Gap.UNIQUE,
                        Gap.FOREIGN_KEYS,
                        Gap.KEYLESS_TABLES,
                        Gap.LOADER,
                        Gap.TWO_PHASE,
                        Gap.LOCKS);
    }

    @Nested
    class WithoutTransactions extends Bench {
        @Override
        protected Subject subject() {
            return GridGainTest.this.subject();
        }

        @Test
        void aStatementOfSeveralRowsReportsItsDuplicateInWords() {
            Table table = people(row(1, "a"));
            assertThatThrownBy(() -> sql("insert into " + table.name() + " values (1, 'b'), (2, 'c')"))
                    .satisfies(error -> assertThat(Catalog.load().classify("gridgain", error))
                            .isEqualTo(Verdict.DUPLICATE_KEY));
        }

        @Test
        void aValueThatIsTooLongSharesTheStateOfADuplicateAndIsNone() {
            Table table = table("id int primary key, name varchar(1)");
            assertThatThrownBy(() -> sql("insert into " + table.name() + " values (1, 'ab')"))
                    .satisfies(error -> assertThat(Catalog.load().classify("gridgain", error))
                            .isEqualTo(Verdict.REFUSAL));
        }

        @ParameterizedTest
        @CsvSource({
            "tinyint, 1",
            "smallint, 1",
            "int, 1",
            "'decimal(5, 2)', 1.5",
            "real, 1.5",
            "uuid, 00000000-0000-4000-8000-00000000000a"
        })
        void aKeyOfAnyTypeIsFoundByEveryStatement(String type, String key) {
            Table table = table("id " + type + " primary key, name varchar");
            session.write(insert(table, row(key, "a")));
            assertThat(session.write(update(table, true, row("b", key)))).isTrue();
            assertThat(find(table, key)).containsExactly("b");
            session.rollback();
            assertThat(rows(table)).isEmpty();
        }

        @Test
        void aTableOfKeyColumnsAloneGetsAFiller() {
            assertThat(created(List.of("id", "name"), ID, NAME).columns()).hasSize(3);
        }

        @Test
        void aKeyChangeKeepsTheOtherColumnsAndYieldsToATakenKey() {
            Table table = people(row(1, "a"), row(2, "b"));
            List<TableColumn> id = columns(table, "id");
            Function<Object[], RowBatch> move = keys -> new RowBatch(
                    table, Operation.UPDATE, id, List.of(), id, RowBatch.Match.KEY, true, List.<Object[]>of(keys));
            assertThat(refusal(move.apply(row(2, 1))).isDuplicate()).isTrue();
            session.write(move.apply(row(3, 1)));
            session.commit();
            assertThat(rows(table)).containsExactly("2|b", "3|a");
        }

        @Test
        void stateThatACrashLeftIsWrittenAgain() {
            StateStore store = session.state(unique("crashed"));
            store.install();
            store.append(List.of(new BacklogRecord(1, 0, "a", new byte[] {1})));
            session.commit();
            store.append(List.of(new BacklogRecord(1, 0, "a", new byte[] {2})));
            assertThat(store.backlog(Set.of("a"), 0, 0, 9))
                    .singleElement()
                    .extracting(BacklogRecord::payload)
                    .isEqualTo(new byte[] {2});
        }

        @Test
        void theProductsOwnTypesAreWrittenAndRead() {
            Table table = table("id int primary key, u uuid, d date, t time, at timestamp, n decimal");
            Object[] row = row(
                    1,
                    UUID.randomUUID(),
                    LocalDate.of(1969, 12, 31),
                    LocalTime.NOON,
                    LocalDateTime.parse("2025-07-01T02:30:00.000001"),
                    new BigDecimal("1.5"));
            session.write(insert(table, row));
            assertThat(session.find(table, columns(table, "id"), List.<Object[]>of(row(1)), table.columns()))
                    .containsExactly(row);
        }
    }
}
