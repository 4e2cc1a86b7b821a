/** Writes changes as Debezium's JSON, to message endpoints and to files. */
package io.bactrian.camel.internal.changelog;
