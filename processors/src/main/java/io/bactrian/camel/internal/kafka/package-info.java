/** Kafka as a target, and as a source that several processes share. */
package io.bactrian.camel.internal.kafka;
