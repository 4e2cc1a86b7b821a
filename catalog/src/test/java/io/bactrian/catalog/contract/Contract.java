package io.bactrian.catalog.contract;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** What every SQL target does. A product's subclass supplies the database. */
public abstract class Contract {
    /** A new, empty database. */
    protected abstract Subject subject();

    @Nested
    class Rows extends RowsContract {
        @Override
        protected Subject subject() {
            return Contract.this.subject();
        }
    }

    @Nested
    class Tables extends TablesContract {
        @Override
        protected Subject subject() {
            return Contract.this.subject();
        }
    }

    @Nested
    class Transactions extends TransactionsContract {
        @Override
        protected Subject subject() {
            return Contract.this.subject();
        }
    }

    @Nested
    class Strategies extends StrategiesContract {
        @Override
        protected Subject subject() {
            return Contract.this.subject();
        }
    }

    @Nested
    class State extends StateContract {
        @Test
        @Override
        protected void theTablesGoWithTheLastPipelineAndComeBackInARace() {
            assumeTrue(subject.has(Subject.Gap.OVERLAPPING_TRANSACTIONS), "the losers of a race have an outage");
            super.theTablesGoWithTheLastPipelineAndComeBackInARace();
        }

        @Override
        protected Subject subject() {
            return Contract.this.subject();
        }
    }
}
