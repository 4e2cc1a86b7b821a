package io.bactrian.catalog;

import io.bactrian.catalog.CatalogEntry.Evidence;
import io.bactrian.catalog.CatalogEntry.Support;
import java.util.List;

/** The targets that never refuse a duplicate, and have no provider of their own. */
final class NoDuplicates {
    private static final String APPENDS = "A write appends a message, whatever its key.";
    private static final String REPLACES_OBJECT = "A write replaces the object of the same name.";
    private static final String OVERWRITES_ROW = "An INSERT overwrites the row of the same key.";

    static final List<CatalogEntry> ENTRIES = List.of(
            entry("aerospike", "Aerospike", "A write creates the record, or overwrites it.", ""),
            entry(
                    "azure-datalake",
                    "Azure Data Lake",
                    "Rows go into files, which have no key.",
                    "azure-storage-datalake"),
            entry("bigquery", "BigQuery", "Keys can be declared, but are not enforced.", "google-bigquery"),
            entry("cassandra", "Cassandra", OVERWRITES_ROW, "cql", Evidence.REAL_SERVER),
            entry("dynamodb", "DynamoDB", "PutItem replaces the item of the same key.", "aws2-ddb", Evidence.EMULATOR),
            entry("ftp", "FTP", "A write replaces the file of the same name.", "ftp", Evidence.REAL_SERVER),
            entry("gcs", "Google Cloud Storage", REPLACES_OBJECT, "google-storage"),
            entry("kafka", "Kafka", APPENDS, "kafka", Evidence.REAL_SERVER),
            entry("pubsub", "Pub/Sub", APPENDS, "google-pubsub"),
            entry("ravendb", "RavenDB", "The last write of a document wins.", ""),
            entry(
                    "redis",
                    "Redis",
                    "A write overwrites the fields of the same key.",
                    "spring-redis",
                    Evidence.REAL_SERVER),
            entry("s3", "Amazon S3", REPLACES_OBJECT, "aws2-s3", Evidence.EMULATOR),
            entry("scylladb", "ScyllaDB", OVERWRITES_ROW, "cql", Evidence.EMULATOR),
            entry("solace", "Solace", APPENDS, "jms", Evidence.EMULATOR));

    private NoDuplicates() {}

    private static CatalogEntry entry(String id, String name, String reason, String scheme) {
        return entry(id, name, reason, scheme, Evidence.DOCUMENTATION);
    }

    private static CatalogEntry entry(String id, String name, String reason, String scheme, Evidence evidence) {
        return new CatalogEntry(id, name, Support.NOT_APPLICABLE, reason, false, scheme, "", evidence);
    }
}
