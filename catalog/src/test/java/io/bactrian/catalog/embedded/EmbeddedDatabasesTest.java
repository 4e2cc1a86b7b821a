package io.bactrian.catalog.embedded;

import io.bactrian.catalog.contract.Contract;
import io.bactrian.catalog.contract.Subject;
import io.bactrian.catalog.contract.Subject.Gap;
import io.bactrian.testkit.UrlDataSource;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** The databases that run inside the JVM, as users' tests have them. */
class EmbeddedDatabasesTest {
    @TempDir
    static Path folder;

    private static String name() {
        return "t" + UUID.randomUUID().toString().replace("-", "");
    }

    private static Subject open(String id, String url) {
        return Subject.shared(id, new UrlDataSource(url, "sa", ""));
    }

    @Nested
    class OnH2 extends Contract {
        @Override
        protected Subject subject() {
            return Subject.shared("h2", IsolatedH2.at("jdbc:h2:mem:" + name() + ";DB_CLOSE_DELAY=-1"))
                    .without(Gap.LOADER, Gap.TWO_PHASE);
        }
    }

    @Nested
    class OnHsqlDb extends Contract {
        @Override
        protected Subject subject() {
            return open("hsqldb", "jdbc:hsqldb:mem:" + name() + ";hsqldb.tx=mvcc")
                    .plain()
                    .without(Gap.EXACT_TEXT);
        }
    }

    @Nested
    class OnDerby extends Contract {
        @Override
        protected Subject subject() {
            System.setProperty("derby.stream.error.file", "target/derby.log");
            return open("derby", "jdbc:derby:memory:" + name() + ";create=true")
                    .plain()
                    .without(Gap.SAVEPOINTS, Gap.EXACT_TEXT, Gap.ONE_OF_EQUAL_ROWS);
        }
    }

    @Nested
    class OnSqlite extends Contract {
        @Override
        protected Subject subject() {
            return open("sqlite", "jdbc:sqlite:" + folder.resolve(name()) + "?foreign_keys=on&journal_mode=wal")
                    .plain()
                    .without(Gap.OVERLAPPING_TRANSACTIONS);
        }
    }
}
