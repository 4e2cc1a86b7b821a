/** Writes rows as the user's {@code mongodb:} insert would. */
package io.bactrian.camel.internal.exchange.mongodb;
