/** Turns a stock Camel endpoint into a client or a configuration. */
package io.bactrian.camel.internal.endpoints;
