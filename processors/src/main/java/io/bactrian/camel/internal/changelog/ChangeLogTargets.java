package io.bactrian.camel.internal.changelog;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.endpoints.TargetFactory;
import io.bactrian.camel.internal.endpoints.TargetRequest;
import io.bactrian.catalog.Catalog;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.internal.changelog.BigQuerySink;
import io.bactrian.catalog.internal.changelog.Encoder;
import io.bactrian.catalog.internal.changelog.FileSink;
import io.bactrian.catalog.internal.changelog.MessageSink;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.ChangeSink;
import io.bactrian.spi.Target;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Every endpoint that no other factory takes gets the change log: as files, as BigQuery's rows, or as messages. Each is
 * driven by its headers alone, so no SDK is needed to load this.
 */
public final class ChangeLogTargets implements TargetFactory {
    /** The option that says whether each message carries its schema. */
    public static final String SCHEMAS = "includeSchemas";

    private static final String JSON_LINES = "application/x-ndjson";

    private static final Map<String, String> IDS = Map.of(
            "aws2-s3", "s3",
            "google-storage", "gcs",
            "azure-storage-datalake", "azure-datalake",
            "ftp", "ftp",
            "ftps", "ftp",
            "sftp", "ftp",
            "google-pubsub", "pubsub",
            "google-bigquery", "bigquery");

    @Override
    public Set<String> schemes() {
        return Set.of();
    }

    @Override
    public Set<String> settings() {
        return Set.of(SCHEMAS);
    }

    @Override
    public void check(String scheme, TargetOptions options) {
        refuseThreads(scheme + ":", options, "");
    }

    /** Refuses the options that would write a log out of order. {@code remedy} may add a way to go faster. */
    public static void refuseThreads(String target, TargetOptions options, String remedy) {
        String option = options.applyThreads() > 1
                ? "applyThreads=" + options.applyThreads()
                : options.subtasks() > 1
                        ? "subtasks=" + options.subtasks()
                        : options.commitScope() == TargetOptions.CommitScope.GLOBAL ? "commitScope=GLOBAL" : "";
        if (!option.isEmpty()) {
            throw new ConfigurationException("Cannot use " + option + " with " + target
                    + ", which gets the changes in commit order, from one thread and with no two-phase commit."
                    + " Remove that option." + remedy);
        }
    }

    /** What a route says of {@link #SCHEMAS}. */
    public static boolean wantsSchemas(TargetRequest request, boolean byDefault) {
        String given = request.settings().getOrDefault(SCHEMAS, String.valueOf(byDefault));
        if (!given.matches("(?i)true|false")) {
            throw new ConfigurationException("Cannot read \"" + given + "\" for " + SCHEMAS + ". Use true or false.");
        }
        return Boolean.parseBoolean(given);
    }

    @Override
    public Target open(TargetRequest given) {
        boolean schemas = wantsSchemas(given, false);
        String scheme = given.scheme();
        TargetRequest request = new TargetRequest(
                given.context(), given.uri(), options(given), given.settings(), given.product(), given.state());
        EndpointSender.endpoint(request); // refuses a wrong option now
        return request.sink(
                entry(request), () -> sink(request, scheme, new EndpointSender(request), new Encoder(schemas)));
    }

    private static ChangeSink sink(TargetRequest request, String scheme, EndpointSender sender, Encoder encoder) {
        BiFunction<String, Long, Map<String, Object>> file = fileHeaders(scheme);
        if (file != null) {
            return new FileSink(sender, encoder, file);
        } else if (scheme.equals("google-bigquery")) {
            return new BigQuerySink(sender, encoder, request.uri().split(":", -1).length > 3);
        }
        boolean ordersByKey =
                "true".equalsIgnoreCase(String.valueOf(request.options().get("messageOrderingEnabled")));
        return new MessageSink(sender, encoder, scheme, ordersByKey);
    }

    private static @Nullable BiFunction<String, Long, Map<String, Object>> fileHeaders(String scheme) {
        return switch (scheme) {
            case "file", "ftp", "ftps", "sftp", "smb", "azure-files" -> (name, size) -> Map.of("CamelFileName", name);
            case "aws2-s3" -> object("CamelAwsS3", "Key");
            case "google-storage" -> object("CamelGoogleCloudStorage", "ObjectName");
            case "minio" -> object("CamelMinio", "ObjectName");
            case "azure-storage-datalake" -> (name, size) -> Map.of("CamelAzureStorageDataLakeFileName", name);
            case "azure-storage-blob" -> (name, size) -> Map.of("CamelAzureStorageBlobBlobName", name);
            default -> null;
        };
    }

    private static BiFunction<String, Long, Map<String, Object>> object(String prefix, String nameHeader) {
        return (name, size) ->
                Map.of(prefix + nameHeader, name, prefix + "ContentLength", size, prefix + "ContentType", JSON_LINES);
    }

    /** The stock endpoint's options, with those that a change log needs. */
    private static Map<String, Object> options(TargetRequest request) {
        Map<String, Object> options = new LinkedHashMap<>(request.options());
        switch (request.scheme()) {
            case "file", "ftp", "ftps", "sftp", "smb", "azure-files" -> {
                own(request, "fileName", "fileExist", "flatten", "charset", "binary");
                if (request.scheme().contains("ftp")) {
                    options.put("binary", "true");
                }
                // No reader sees half a file.
                if (!options.containsKey("tempPrefix") && !request.scheme().equals("azure-files")) {
                    options.putIfAbsent("tempFileName", ".${file:onlyname}.part");
                    options.putIfAbsent("eagerDeleteTargetFile", "false");
                }
            }
            case "aws2-s3" -> own(request, "keyName", "operation", "streamingUploadMode", "conditionalWritesEnabled");
            case "google-storage" -> own(request, "objectName", "operation");
            case "minio" -> own(request, "keyName", "objectName", "operation");
            case "azure-storage-datalake", "azure-storage-blob" -> {
                own(request, "fileName", "blobName", "operation");
                options.put("operation", request.scheme().endsWith("blob") ? "uploadBlockBlob" : "upload");
            }
            case "google-bigquery" -> {
                own(request, "useAsInsertId");
                options.put("useAsInsertId", BigQuerySink.INSERT_ID);
            }
            case "google-pubsub" -> options.putIfAbsent("messageOrderingEnabled", "true");
            default -> {}
        }
        return options;
    }

    private static void own(TargetRequest request, String... names) {
        for (String name : List.of(names)) {
            if (request.options().containsKey(name)) {
                throw new ConfigurationException("Cannot use the option " + name + " with bactrian:" + request.scheme()
                        + ":, since Bactrian names and writes the change log so that a replay does no harm."
                        + " Remove it. The option table says where an entity's changes go.");
            }
        }
    }

    private static CatalogEntry entry(TargetRequest request) {
        String id = request.product() != null ? request.product() : IDS.get(request.scheme());
        return id != null
                ? Catalog.load().entry(id)
                : new CatalogEntry(
                        request.scheme(),
                        "The endpoint " + request.scheme() + ":",
                        CatalogEntry.Support.NOT_APPLICABLE,
                        "It gets a log of the changes, which has no key.",
                        false,
                        request.scheme(),
                        "",
                        CatalogEntry.Evidence.DOCUMENTATION);
    }
}
