/** Reads message bodies, from plain maps to Debezium's events, as changes. */
package io.bactrian.camel.internal.events;
