/** Writes rows through the user's own {@code sql:} or {@code jdbc:} statement. */
package io.bactrian.camel.internal.exchange.sql;
