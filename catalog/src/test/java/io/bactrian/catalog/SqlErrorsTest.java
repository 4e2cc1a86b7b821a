package io.bactrian.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.catalog.jdbc.Dialect;
import java.io.IOException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class SqlErrorsTest {
    private static final Catalog CATALOG = Catalog.load();

    @ParameterizedTest
    @CsvFileSource(resources = "/sql-errors.csv", delimiter = '|', numLinesToSkip = 0)
    void classifiesAnErrorOfAWriteToOrders(
            String target, Verdict verdict, String state, int code, String index, String text) {
        SQLException error = new SQLException(text, state, code);
        ErrorClassifier errors = CATALOG.errors(target);
        assertThat(errors.classify(new IllegalStateException(error), "orders")).isEqualTo(verdict);
        if (index != null) {
            assertThat(errors.index(error)).contains(index);
        }
    }

    @Test
    void aBatchIsJudgedByTheErrorThatItCarries() {
        BatchUpdateException batch = new BatchUpdateException("Batch failure.", null, -4229, new int[0]);
        assertThat(CATALOG.classify("db2", batch)).isEqualTo(Verdict.REFUSAL);
        batch.setNextException(new SQLException("SQLERRMC=1;SHOP.ORDERS, DRIVER=4", "23505", -803));
        assertThat(CATALOG.classify("db2", batch)).isEqualTo(Verdict.DUPLICATE_KEY);
    }

    @Test
    void informixSaysWhyAWriteFailedInItsIsamError() {
        assertThat(CATALOG.classify("informix", withIsam(-346, -100))).isEqualTo(Verdict.DUPLICATE_KEY);
        assertThat(CATALOG.classify("informix", withIsam(-271, -143))).isEqualTo(Verdict.OUTAGE);
        assertThat(CATALOG.classify("informix", withIsam(-371, -100))).isEqualTo(Verdict.REFUSAL);
    }

    private static SQLException withIsam(int code, int isam) {
        return new SQLException("failed", "IX000", code, new SQLException("ISAM error", "IX000", isam));
    }

    @Test
    void anEarlierDuplicateInTheCauseIsNotThisError() {
        SQLException aborted =
                new SQLException("current transaction is aborted", "25P02", new SQLException("duplicate", "23505"));
        assertThat(CATALOG.classify("postgresql", aborted)).isEqualTo(Verdict.REFUSAL);
    }

    @Test
    void aLostConnectionIsAnOutageEverywhereAndAnotherErrorIsNone() {
        for (Dialect dialect : CATALOG.dialects()) {
            assertThat(dialect.errors().classify(new SQLException("lost", new IOException())))
                    .isEqualTo(Verdict.OUTAGE);
            assertThat(dialect.errors().classify(new SQLException("lost", "08S01")))
                    .isEqualTo(Verdict.OUTAGE);
            assertThat(dialect.errors().classify(new IllegalStateException("Duplicate entry")))
                    .isEqualTo(Verdict.REFUSAL);
        }
    }
}
