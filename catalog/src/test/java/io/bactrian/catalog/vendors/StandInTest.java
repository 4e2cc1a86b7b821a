package io.bactrian.catalog.vendors;

import io.bactrian.catalog.contract.Contract;
import io.bactrian.catalog.contract.Subject;
import io.bactrian.catalog.contract.Subject.Gap;
import io.bactrian.testkit.Server;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The dialects of forks, on the product that they fork. This is no evidence about the forks themselves. */
@Tag("slow")
class StandInTest {
    @Nested
    class YugabyteDbOnPostgreSql extends Contract {
        @Override
        protected Subject subject() {
            return Subject.standIn("yugabytedb", Server.postgres()).plain().without(Gap.ONE_OF_EQUAL_ROWS);
        }
    }

    /** But for the change of one row, which it spells as MySQL does. */
    @Nested
    class CockroachDbOnPostgreSql extends Contract {
        @Override
        protected Subject subject() {
            return Subject.standIn("cockroachdb", Server.postgres()).plain().without(Gap.KEYLESS_TABLES);
        }
    }

    @Nested
    class SingleStoreOnMariaDb extends Contract {
        @Override
        protected Subject subject() {
            return Subject.standIn("singlestore", Server.mariadb())
                    .plain()
                    .without(Gap.SAVEPOINTS, Gap.FOREIGN_KEYS, Gap.ONE_OF_EQUAL_ROWS, Gap.EXACT_TEXT);
        }
    }
}
