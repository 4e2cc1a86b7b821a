/** Debezium's options and its task. */
package io.bactrian.sources.internal.debezium;
