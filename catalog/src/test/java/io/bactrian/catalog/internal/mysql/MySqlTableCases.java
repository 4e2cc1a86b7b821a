package io.bactrian.catalog.internal.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Operation;
import io.bactrian.catalog.contract.Bench;
import io.bactrian.spi.LoaderException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.RowBatch.Match;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The kinds of table that only MySQL and MariaDB have. */
abstract class MySqlTableCases extends Bench {
    @Test
    void aTableWithoutTransactionsIsRefusedWithTheRemedy() {
        sql("create table old (id int) engine = MyISAM");
        assertThatThrownBy(() -> session.describe("old"))
                .isInstanceOf(RefusalException.class)
                .hasMessageContaining("ENGINE = InnoDB");
    }

    @ParameterizedTest
    @ValueSource(strings = {"latin1_swedish_ci", "utf8mb4_unicode_ci"})
    void aKeyIsFoundByItsCollationAndOneRowByItsBytes(String collation) {
        Table table = table("name varchar(9) collate " + collation + " primary key, id int");
        assertThat(table.columns()).extracting(TableColumn::exact).containsExactly(false, true);
        session.write(insert(table, row("Oak", 1), row("é", 2)));
        assertThat(find(table, "OAK ", "É", "elm")).containsExactly(1L, 2L, "none");
        assertThat(session.write(update(table, false, row(3, "Oak"), row(4, "é"))))
                .isTrue();
        assertThat(session.write(delete(table, Match.ONE, table.columns(), row("OAK", 3))))
                .isFalse();
        assertThat(session.write(delete(table, Match.ONE, table.columns(), row("é", 4))))
                .isTrue();
    }

    @Test
    void keysOfEveryKindAreFoundInBatches() {
        Table table = table(
                "a datetime(6), b decimal(30, 2), c varbinary(4), d bit(9), e bigint unsigned, f enum('x', 'y'), g float, primary key (a, b, c, d, e, f, g)");
        Object[][] rows = rows(
                3,
                i -> row(
                        LocalDateTime.of(2020, 1, 1, 0, 0, 0, 1000 * i),
                        new BigDecimal("1234567890123456789012345.0" + i),
                        new byte[] {-1, (byte) i},
                        "00000001" + i % 2,
                        new BigDecimal("1844674407370955161" + i),
                        "y",
                        0.1f));
        session.write(insert(table, rows[0], rows[1]));
        assertThat(session.find(table, table.columns(), List.of(rows), table.columns()))
                .containsExactly(rows[0], rows[1], null);
        assertThat(session.write(delete(table, Match.KEY, table.columns(), rows[0], rows[1])))
                .isTrue();
    }

    @Test
    void anAutoIncrementColumnTakesZeroAndMakesNothingUp() {
        Table table = table("id int auto_increment primary key, name varchar(9)");
        assertThat(refusal(insert(table, row(null, "a")))).hasMessageContaining("column id");
        session.write(insert(table, row(0, "a")));
        session.commit();
        assertThat(rows(table)).containsExactly("0|a");
    }

    @Test
    void describesPrefixesGeneratedColumnsAndTriggers() {
        sql(
                "create table audit (id int primary key)",
                "create table watched (id int primary key, name text, twice int as (2 * id), at timestamp default current_timestamp, unique prefix (name(3)))",
                "create trigger note after insert on watched for each row insert into audit values (1)");
        Table table = describe("watched");
        assertThat(table.triggers()).isTrue();
        assertThat(table.uniqueIndexes()).extracting(UniqueIndex::plain).containsExactly(true, false);
        assertThat(table.columns())
                .filteredOn(column -> column.access() == TableColumn.Access.GENERATED)
                .isEqualTo(columns(table, "twice"));
        RefusalException refusal = refusal(new RowBatch(
                table,
                Operation.INSERT,
                columns(table, "id"),
                List.of(),
                List.of(),
                Match.KEY,
                false,
                List.of(row(1), row(2))));
        assertThat(refusal.isDuplicate()).isTrue();
        assertThat(refusal.index()).as("it is the audit table's").isEmpty();
    }

    @Test
    void aDuplicateNamesItsIndexAndACheckIsNone() {
        Table table = table("id int primary key, name varchar(40), unique by_name (name), check (id > 0)");
        assertThat(refusal(insert(table, row(1, "x' for key 'PRIMARY"), row(2, "x' for key 'PRIMARY")))
                        .index())
                .contains("by_name");
        assertThat(refusal(insert(table, row(-1, "a"))).isDuplicate()).isFalse();
    }

    @Test
    void aWideTableWithALongKeyCanBeCreated() {
        Column[] columns = IntStream.range(0, 40)
                .mapToObj(i -> new Column(
                        "c" + i, ColumnType.of(Kind.TEXT, i < 3 ? ColumnType.UNLIMITED : 5000, ColumnType.UNLIMITED)))
                .toArray(Column[]::new);
        Table table = created(List.of("c0", "c1", "c2"), columns);
        session.write(insert(
                table,
                IntStream.range(0, 40)
                        .mapToObj(i -> "🐫".repeat(i < 3 ? 250 : 5000))
                        .toArray()));
        assertThat(table.columns()).allMatch(TableColumn::exact);
    }

    @Test
    void aRowThatNoPacketHoldsIsRefusedAndNoOutage() {
        Table table = table("id int primary key, body longtext");
        int limit = Integer.parseInt(rows("select @@max_allowed_packet").get(0));
        assertThat(refusal(insert(table, row(1, "x".repeat(limit)))))
                .hasMessageContainingAll("column body", "max_allowed_packet");
    }

    @Test
    void aLoadInABranchWorksOrSaysThatItCannot() {
        Table table = people();
        session.twoPhase().begin("bulk");
        session.savepoint();
        try {
            session.load(insert(table, row(1, "a")));
        } catch (LoaderException e) {
            session.rollbackToSavepoint();
            session.write(insert(table, row(1, "a")));
        }
        session.twoPhase().prepare();
        session.twoPhase().finish("bulk", true);
        assertThat(rows(table)).containsExactly("1|a");
    }
}
