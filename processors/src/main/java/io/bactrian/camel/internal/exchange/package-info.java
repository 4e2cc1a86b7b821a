/** Writes one exchange in a route that has no {@code bactrian:} source. */
package io.bactrian.camel.internal.exchange;
