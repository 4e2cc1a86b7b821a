package io.bactrian.catalog.contract;

import io.bactrian.catalog.contract.Subject.Gap;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.Target;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Nested;

/** The contract of rows and transactions, for a target without SQL. */
public abstract class DocumentContract {
    private static final int HIGHEST_ID = 100;

    /** A target in which the contract's tables do not exist yet. */
    protected abstract Target target();

    /** What it lacks, besides what every database of documents does. */
    protected abstract Set<Gap> gaps();

    private Subject subject() {
        return new Subject("", null, () -> {}, false, gaps()).without(Gap.SAVEPOINTS, Gap.FOREIGN_KEYS, Gap.TWO_PHASE);
    }

    private static List<String> committed(Target target, Table table) {
        try (Session other = target.open()) {
            return other
                    .find(
                            table,
                            table.columns().subList(0, 1),
                            List.of(Bench.rows(HIGHEST_ID + 1, id -> Bench.row(id))),
                            table.columns())
                    .stream()
                    .filter(Objects::nonNull)
                    .map(row -> row[0] + "|" + Objects.toString(row[1], "NULL"))
                    .toList();
        }
    }

    @Nested
    class Rows extends RowsContract {
        @Override
        protected Subject subject() {
            return DocumentContract.this.subject();
        }

        @Override
        protected Target target() {
            return DocumentContract.this.target();
        }

        @Override
        protected List<String> rows(Table table) {
            return committed(target, table);
        }

        @Override
        protected void sql(String... statements) {
            Assumptions.abort("the case is about SQL");
        }
    }

    @Nested
    class Transactions extends TransactionsContract {
        @Override
        protected Subject subject() {
            return DocumentContract.this.subject();
        }

        @Override
        protected Target target() {
            return DocumentContract.this.target();
        }

        @Override
        protected List<String> rows(Table table) {
            return committed(target, table);
        }

        @Override
        protected void sql(String... statements) {
            Assumptions.abort("the case is about SQL");
        }
    }
}
