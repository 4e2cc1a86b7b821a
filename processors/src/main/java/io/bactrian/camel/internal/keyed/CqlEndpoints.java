package io.bactrian.camel.internal.keyed;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import io.bactrian.camel.internal.endpoints.TargetRequest;
import io.bactrian.catalog.internal.cassandra.CqlStore;
import io.bactrian.catalog.internal.keyed.KeyedSink;
import io.bactrian.spi.ChangeSink;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.camel.component.cassandra.CassandraEndpoint;

/** Makes a session of a stock {@code cql:} endpoint. */
final class CqlEndpoints {
    private CqlEndpoints() {}

    static Supplier<ChangeSink> opener(TargetRequest request) {
        request.endpoint(); // refuses a wrong option now
        boolean millis = request.choice("timestamps", "EXACT", "MILLIS").equals("MILLIS");
        int inFlight = request.writesInFlight();
        return () -> {
            CassandraEndpoint endpoint = (CassandraEndpoint) request.endpoint();
            boolean owned = endpoint.getHosts() != null && !request.options().containsKey("session");
            try {
                endpoint.start();
            } catch (RuntimeException e) {
                throw CqlStore.unreachable(request.name(), e);
            }
            CqlSession session = endpoint.getSession();
            Optional<CqlIdentifier> keyspace = session.getKeyspace()
                    .or(() -> Optional.ofNullable(endpoint.getKeyspace()).map(CqlIdentifier::fromCql));
            if (keyspace.isEmpty()) {
                if (owned) {
                    session.close();
                }
                throw request.mistake("it names no keyspace. Write cql:host:port/keyspace.");
            }
            ConsistencyLevel consistency =
                    Objects.requireNonNullElse(endpoint.getConsistencyLevel(), ConsistencyLevel.LOCAL_QUORUM);
            return new KeyedSink<>(
                    new CqlStore(request.name(), session, owned, keyspace.get(), consistency, millis, inFlight));
        };
    }
}
