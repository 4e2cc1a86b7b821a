package io.bactrian.catalog.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.bactrian.ConfigurationException;
import io.bactrian.Operation;
import io.bactrian.catalog.contract.Subject.Gap;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.RowBatch.Match;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.TwoPhase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Commits, rollbacks, savepoints and branches. */
abstract class TransactionsContract extends Bench {
    @Test
    void aRollbackUndoesEveryKindOfWrite() {
        Table table = people(row(1, "a"), row(2, "b"), row(3, "c"));
        session.write(insert(table, row(4, "d")));
        session.write(update(table, true, row("x", 1), row("y", 1), row("z", 4)));
        session.write(new RowBatch(
                table,
                Operation.UPDATE,
                columns(table, "id"),
                List.of(),
                columns(table, "id"),
                Match.KEY,
                true,
                List.<Object[]>of(row(9, 3))));
        session.write(delete(table, Match.KEY, columns(table, "id"), row(2)));
        assertThat(session.transactional()).isEqualTo(subject.has(Gap.TRANSACTIONS));
        session.rollback();
        assertThat(rows(table)).containsExactly("1|a", "2|b", "3|c");
    }

    @Test
    void closingRollsBack() {
        Table table = people();
        session.write(insert(table, row(1, "a")));
        session.close();
        assertThat(rows(table)).isEmpty();
    }

    @Test
    void aTransactionSeesWhatOthersCommit() {
        Table table = people();
        assertThat(find(table, 1)).containsExactly("none");
        sql("insert into " + table.name() + " (id, name) values (1, 'a')");
        if (!subject.has(Gap.OVERLAPPING_TRANSACTIONS)) {
            assertThatThrownBy(() -> session.write(insert(table, row(1, "b")))).isInstanceOf(OutageException.class);
            session.rollback();
        }
        assertThat(find(table, 1)).containsExactly("a");
    }

    @Test
    void aRefusalIsUndoneBackToTheLatestSavepoint() {
        assertThat(session.savepoints()).isEqualTo(subject.has(Gap.SAVEPOINTS));
        if (!session.savepoints()) {
            return;
        }
        Table table = people();
        for (int id = 1; id <= 3; id++) {
            session.savepoint();
            for (int attempt = 0; attempt < 2; attempt++) {
                session.write(insert(table, row(9, "gone")));
                assertThatThrownBy(() -> session.write(insert(table, row(8, "gone"), row(9, "again"))))
                        .isInstanceOf(RefusalException.class);
                session.rollbackToSavepoint();
            }
            session.write(insert(table, row(id, "kept")));
        }
        session.commit();
        assertThat(rows(table)).containsExactly("1|kept", "2|kept", "3|kept");
    }

    @Test
    void aFailedTransactionIsNeverCommitted() {
        Table table = people(row(1, "a"));
        assertThatThrownBy(() -> session.write(insert(table, row(1, "b")))).isInstanceOf(RefusalException.class);
        assertThatThrownBy(session::commit).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aPreparedBranchOutlivesItsSession() {
        if (!subject.has(Gap.TWO_PHASE)) {
            assertThatThrownBy(session::twoPhase)
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContaining("commitScope");
            return;
        }
        Table table = people();
        for (int id = 1; id <= 2; id++) {
            try (Session other = target.open()) {
                other.twoPhase().begin("left_" + id);
                other.write(insert(table, row(id, "left")));
                other.twoPhase().prepare();
            }
        }
        assertThat(session.twoPhase().inDoubt("left_")).containsExactly("left_1", "left_2");
        assertThat(session.twoPhase().inDoubt("other")).isEmpty();
        await().ignoreExceptionsInstanceOf(OutageException.class).untilAsserted(() -> {
            session.twoPhase().finish("left_1", true);
            session.twoPhase().finish("left_2", false);
        });
        assertThat(session.twoPhase().inDoubt("")).isEmpty();
        assertThat(rows(table)).containsExactly("1|left");
    }

    @Test
    void aSessionRunsOneBranchAfterAnother() {
        org.junit.jupiter.api.Assumptions.assumeTrue(subject.has(Gap.TWO_PHASE), "the product has no two-phase commit");
        Table table = people();
        TwoPhase twoPhase = session.twoPhase();
        twoPhase.begin("one");
        session.write(insert(table, row(1, "undone")));
        session.rollback();

        twoPhase.begin("one");
        session.savepoint();
        assertThatThrownBy(() -> session.write(insert(table, row(2, "a"), row(2, "b"))))
                .isInstanceOf(RefusalException.class);
        session.rollbackToSavepoint();
        session.write(insert(table, row(2, "kept")));
        twoPhase.prepare();
        assertThat(rows(table)).isEmpty();
        twoPhase.finish("one", true);

        twoPhase.begin("empty");
        twoPhase.prepare();
        twoPhase.finish("empty", true);

        session.write(insert(table, row(3, "undone")));
        session.rollback();
        assertThat(rows(table)).containsExactly("2|kept");
    }
}
