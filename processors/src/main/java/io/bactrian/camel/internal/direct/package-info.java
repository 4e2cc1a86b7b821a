/** The target in a route that has no {@code bactrian:} source: plain bodies, the user's own statements, and stock Debezium. */
package io.bactrian.camel.internal.direct;
