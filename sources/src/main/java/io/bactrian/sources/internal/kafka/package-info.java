/** Topics of Debezium's JSON as a source, which several processes can share. */
package io.bactrian.sources.internal.kafka;
