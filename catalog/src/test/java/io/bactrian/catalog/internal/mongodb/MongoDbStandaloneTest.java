package io.bactrian.catalog.internal.mongodb;

import io.bactrian.catalog.contract.DocumentContract;
import io.bactrian.catalog.contract.Subject.Gap;
import io.bactrian.spi.Target;
import io.bactrian.testkit.MongoServer;
import java.util.Set;

/** A server without transactions, with the key as fields. */
class MongoDbStandaloneTest extends DocumentContract {
    @Override
    protected Target target() {
        return MongoDbTest.target(
                MongoServer.standalone(), MongoServer.standalone().newDatabase(), true);
    }

    @Override
    protected Set<Gap> gaps() {
        return Set.of(Gap.TRANSACTIONS);
    }
}
