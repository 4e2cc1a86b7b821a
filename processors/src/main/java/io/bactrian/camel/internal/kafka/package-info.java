/** Reads a stock Kafka endpoint for the Kafka source and target. */
package io.bactrian.camel.internal.kafka;
