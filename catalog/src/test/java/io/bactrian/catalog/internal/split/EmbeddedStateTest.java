package io.bactrian.catalog.internal.split;

import io.bactrian.catalog.contract.StateContract;
import io.bactrian.catalog.contract.Subject;
import io.bactrian.catalog.embedded.IsolatedH2;
import io.bactrian.spi.Target;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** The state's contract on the embedded database. */
class EmbeddedStateTest extends StateContract {
    @TempDir
    static Path folder;

    @Override
    protected Subject subject() {
        return Subject.shared("h2", IsolatedH2.at("jdbc:h2:file:" + folder.resolve("shop")));
    }

    @Override
    protected Target target() {
        return StateStores.in("state", subject.dataSource()).of("shop");
    }
}
