/** Reads Debezium's change events as changes. */
package io.bactrian.catalog.internal.envelope;
