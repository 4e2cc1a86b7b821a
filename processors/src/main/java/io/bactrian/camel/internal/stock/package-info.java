/** Runs a pipeline behind a stock {@code debezium-*} consumer. */
package io.bactrian.camel.internal.stock;
