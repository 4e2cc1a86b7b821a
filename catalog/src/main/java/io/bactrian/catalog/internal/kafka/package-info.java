/** Kafka as a target, and the clients that the Kafka source shares with it. */
package io.bactrian.catalog.internal.kafka;
