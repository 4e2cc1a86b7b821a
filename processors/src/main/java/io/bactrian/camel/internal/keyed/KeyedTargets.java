package io.bactrian.camel.internal.keyed;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.changelog.ChangeLogTargets;
import io.bactrian.camel.internal.endpoints.TargetFactory;
import io.bactrian.camel.internal.endpoints.TargetRequest;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.Target;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The endpoints of stores that are put into by key. Each store's classes are only loaded for its own scheme. */
public abstract class KeyedTargets implements TargetFactory {
    private final String scheme;
    private final Set<String> settings;

    private KeyedTargets(String scheme, String... settings) {
        this.scheme = scheme;
        this.settings = Set.of(settings);
    }

    @Override
    public final Set<String> schemes() {
        return Set.of(scheme);
    }

    @Override
    public final Set<String> settings() {
        return settings;
    }

    @Override
    public final void check(String given, TargetOptions options) {
        ChangeLogTargets.refuseThreads(
                scheme + ":",
                options,
                settings.contains("writesInFlight") ? " To write faster, raise writesInFlight." : "");
        for (EntityOptions each : Stream.concat(Stream.of(options.defaults()), options.entities().values().stream())
                .toList()) {
            String option = each.updateMissingStrategy() != EntityOptions.UpdateMissing.INSERT
                    ? "updateMissingStrategy=" + each.updateMissingStrategy()
                    : each.deleteMissingStrategy() != EntityOptions.DeleteMissing.IGNORE
                            ? "deleteMissingStrategy=" + each.deleteMissingStrategy()
                            : each.schemaEvolution() != EntityOptions.SchemaEvolution.ADD_COLUMNS
                                    ? "schemaEvolution=" + each.schemaEvolution()
                                    : "";
            if (!option.isEmpty()) {
                throw new ConfigurationException("Cannot use " + option + " with " + scheme
                        + ":, into which each row is put as it comes, with no look-up. Remove that option.");
            }
        }
    }

    /** Cassandra and ScyllaDB. */
    public static final class Cql extends KeyedTargets {
        public Cql() {
            super("cql", "writesInFlight", "timestamps");
        }

        @Override
        public Target open(TargetRequest request) {
            return request.sink("cassandra", CqlEndpoints.opener(request));
        }
    }

    /** DynamoDB. */
    public static final class Dynamo extends KeyedTargets {
        public Dynamo() {
            super("aws2-ddb", "writesInFlight");
        }

        @Override
        public Optional<String> table(String uri, Map<String, Object> options) {
            return Optional.of(uri.replaceFirst("^[^:]*:(//)?", ""));
        }

        @Override
        public Target open(TargetRequest request) {
            return request.sink("dynamodb", DynamoEndpoints.opener(request));
        }
    }

    /** Redis. */
    public static final class Redis extends KeyedTargets {
        public Redis() {
            super("spring-redis");
        }

        @Override
        public Target open(TargetRequest request) {
            return request.sink("redis", RedisEndpoints.opener(request));
        }
    }

    /** Refuses a target whose maker's client is not installed. */
    private static void requireClient(TargetRequest request, String resource, String artifact) {
        if (KeyedTargets.class.getResource(resource) == null) {
            throw request.mistake("its client is not on the class path. Add " + artifact + ". On the command line, run"
                    + " 'bactrian add " + request.scheme() + "'.");
        }
    }

    /** Aerospike, which has no Camel component. */
    public static final class Aerospike extends KeyedTargets {
        public Aerospike() {
            super("aerospike", "writesInFlight", "durableDeletes");
        }

        @Override
        public Optional<Set<String>> optionsWithoutComponent() {
            return Optional.of(Set.of("username", "password", "client"));
        }

        @Override
        public Target open(TargetRequest request) {
            requireClient(request, "/com/aerospike/client/Key.class", "com.aerospike:aerospike-client-jdk8");
            return request.sink("aerospike", AerospikeEndpoints.opener(request));
        }
    }

    /** RavenDB, which has no Camel component. */
    public static final class Raven extends KeyedTargets {
        public Raven() {
            super("ravendb");
        }

        @Override
        public Optional<Set<String>> optionsWithoutComponent() {
            return Optional.of(Set.of("client"));
        }

        @Override
        public Target open(TargetRequest request) {
            requireClient(request, "/net/ravendb/client/documents/DocumentStore.class", "net.ravendb:ravendb");
            return request.sink("ravendb", RavenEndpoints.opener(request));
        }
    }
}
