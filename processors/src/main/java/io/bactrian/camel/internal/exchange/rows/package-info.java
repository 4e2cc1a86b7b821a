/** Makes rows of message bodies. */
package io.bactrian.camel.internal.exchange.rows;
