package io.bactrian.camel;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options that say where a target's state is kept, and how a store without SQL is written. */
@UriParams
abstract class TargetSettings {
    @UriParam(
            label = "producer",
            description =
                    "Where the pipeline's state is kept: the name of a DataSource, embedded, or file: and a folder. By default in the target where it can be, and otherwise embedded in the folder .bactrian.")
    private @Nullable String stateStore;

    @UriParam(
            label = "producer,advanced",
            enums = "ID,FIELDS",
            defaultValue = "ID",
            description = "MongoDB: whether a row's key makes up its document's _id, or is only kept in fields.")
    private @Nullable String documentKey;

    @UriParam(
            label = "producer,advanced",
            enums = "EXACT,MILLIS",
            defaultValue = "EXACT",
            description =
                    "MongoDB and Cassandra, whose dates hold milliseconds: whether a finer timestamp is cut to fit.")
    private @Nullable String timestamps;

    @UriParam(
            label = "producer,advanced",
            defaultValue = "32",
            description =
                    "Couchbase, Cosmos DB, Cassandra and DynamoDB: how many requests each thread may have under way. Those of one key never overlap.")
    private @Nullable String writesInFlight;

    @UriParam(
            label = "producer,advanced",
            defaultValue = "11210",
            description =
                    "Couchbase: the port of the data service, where it is not the usual one. The endpoint's own port is the cluster manager's.")
    private @Nullable String kvPort;

    private final Map<String, String> settings = new LinkedHashMap<>();

    /** The options that say how the target is reached, which the core does not read. */
    Map<String, String> settings() {
        return settings;
    }

    public @Nullable String getStateStore() {
        return settings.getOrDefault("stateStore", stateStore);
    }

    public void setStateStore(@Nullable String stateStore) {
        this.stateStore = stateStore;
        settings.compute("stateStore", (name, old) -> stateStore);
    }

    public @Nullable String getDocumentKey() {
        return settings.getOrDefault("documentKey", documentKey);
    }

    public void setDocumentKey(@Nullable String documentKey) {
        this.documentKey = documentKey;
        settings.compute("documentKey", (name, old) -> documentKey);
    }

    public @Nullable String getTimestamps() {
        return settings.getOrDefault("timestamps", timestamps);
    }

    public void setTimestamps(@Nullable String timestamps) {
        this.timestamps = timestamps;
        settings.compute("timestamps", (name, old) -> timestamps);
    }

    public @Nullable String getWritesInFlight() {
        return settings.getOrDefault("writesInFlight", writesInFlight);
    }

    public void setWritesInFlight(@Nullable String writesInFlight) {
        this.writesInFlight = writesInFlight;
        settings.compute("writesInFlight", (name, old) -> writesInFlight);
    }

    public @Nullable String getKvPort() {
        return settings.getOrDefault("kvPort", kvPort);
    }

    public void setKvPort(@Nullable String kvPort) {
        this.kvPort = kvPort;
        settings.compute("kvPort", (name, old) -> kvPort);
    }
}
