/** Writes changes as Debezium's JSON: as files, as messages, or as BigQuery's rows. */
package io.bactrian.catalog.internal.changelog;
